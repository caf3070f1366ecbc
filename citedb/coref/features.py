"""What two mentions agree and disagree on. Each feature is symmetric, and 0 where a field is missing."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.coref import agreement, wording
from citedb.coref.matching import INDEX, LONGEST_TITLE, mark_exact, mark_near
from citedb.coref.overlap import IMPRINT, TALLIES, field_overlap, kinds, overall, share_found, tally, title_changes
from citedb.coref.profiles import FAMILY, FIELDS, MOST_WORDS, SLOTS, STUB, TITLE, VENUE, Profiles, int64
from citedb.crf.arrays import Indexes, Mask
from citedb.jit import kernel

Features: TypeAlias = NDArray[np.float32]
Named: TypeAlias = dict[str, Features]

_WORDS = "both one found- found+ placed- placed+ lost- lost+ lost_words- lost_words+ shared weight-"
_NUMBER = "same differs one found lost"
_KINDS = "conference journal report thesis preprint pending supplement series"
GROUPS = {
    "title": f"{_WORDS} similar contained edits- edits+ prefix suffix words- loose numeral- numeral+ notice in_venue "
    "swapped only_swapped",
    "authors": f"{_WORDS} same_first first_found- first_found+ count- count_gap initial_same initial_differs "
    "first_similar first_exact initials_same initials_differ stub_other",
    "venue": f"{_WORDS} same_start source_found source_titled source_placed source_words source_missed title_start",
    "publisher": _WORDS,
    "year": f"elsewhere {_NUMBER} next gap",
    "volume": _NUMBER,
    "issue": f"{_NUMBER} same_volume",
    "pages": f"{_NUMBER} close overlap last_same last_differs span telling",
    "kind": " ".join(f"{kind}_both {kind}_one" for kind in _KINDS.split())
    + " notice_one bare- bare+ "
    + " ".join(f"{sort}_both {sort}_one" for sort in ("record", "header", "stub")),
    "other words": "found- found+ lost- lost+ shared numbers numbers_lost- numbers_lost+ source_lost- source_lost+",
    "DOI": "same cut differs",
}
"""A name that ends in - or + is the lesser or the greater of a measure taken from each side."""
NAMES = [f"{group}.{name}" for group, names in GROUPS.items() for name in names.split()]
COUNT = len(NAMES)
GROUP_OF = np.array([group for group, names in enumerate(GROUPS.values()) for _ in names.split()])

_RISING = (
    "found placed shared similar contained prefix suffix same same_first first_found initial_same same_start numbers "
    "close overlap last_same first_similar first_exact initials_same source_found source_titled source_placed "
    "title_start span telling same_volume"
)
_FALLING = (
    "lost lost_words edits numeral notice notice_one in_venue initial_differs differs gap last_differs numbers_lost "
    "source_lost swapped only_swapped initials_differ source_missed stub_other elsewhere"
)
_SIGNS = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)
SIGNS = np.array([_SIGNS.get(name.partition(".")[2].rstrip("+-"), 0) for name in NAMES], np.float32)
"""1 for a feature that can only speak for a match, -1 for one that can only speak against."""

_LEAST_OVERLAP = 0.3
_OTHER_YEAR, _SAME_VOLUME, _SAME_PAGE = (
    NAMES.index(name) - NAMES.index("year.same") for name in ("year.differs", "volume.same", "pages.same")
)
_LOST_VENUE = _WORDS.split().index("lost+")


class Vocabulary(NamedTuple):
    """Tables by the low bits of a word's hash. They never depend on the collection at hand."""

    rarity: NDArray[np.uint8]
    """How many bits a word is worth."""
    stems: NDArray[np.uint8]
    """0 for a word that titles do not use, such as a misspelt one, or else a hash that its other forms share."""


def by_name(features: Features) -> Named:
    return dict(zip(NAMES, features.T, strict=True))


def are_in_one_place(features: Features) -> Mask:
    """Under one DOI, or in one volume: on one page or, where a page is missing, under one title."""
    of = by_name(features)
    is_there = (of["pages.same"] > 0) | ((of["title.similar"] > 0.9) & (of["pages.differs"] == 0))
    return np.asarray((of["DOI.same"] > 0) | ((of["volume.same"] > 0) & is_there))


def count_of(feature: Features) -> Features:
    """Undoes `overlap.damped`."""
    return np.expm1(2 * feature).round()


@kernel
def pair_features(
    profiles: Profiles, vocabulary: Vocabulary, first: Indexes, second: Indexes
) -> tuple[Indexes, Features]:
    """The pairs that share enough words to be worth a closer look, and (those pairs, COUNT) features."""
    (letters, words, bounds, sorts), (rarity, stems) = profiles, vocabulary
    out, close = np.empty((len(first), COUNT), np.float32), np.empty(len(first), np.int64)
    marks, tallies = np.empty((2 * MOST_WORDS, 3), np.int64), np.empty(TALLIES, np.int32)
    table, bits = np.zeros(SLOTS, np.uint16), np.zeros(256 + LONGEST_TITLE, np.int64)
    kept = 0
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        middle = int64(bounds[a, FIELDS] - bounds[a, 0])
        end = middle + bounds[b, FIELDS] - bounds[b, 0]
        for row in range(end):
            marks[row, INDEX] = bounds[a, 0] + row if row < middle else bounds[b, 0] + row - middle
        top = end - end
        mark_exact(words, marks, top, middle, middle, end, table)
        mark_exact(words, marks, middle, end, top, middle, table)
        same_doi, cut_doi, other_doi = agreement.of_dois(letters, words, bounds, a, b)
        overlap = max(share_found(words, rarity, marks, top, middle), share_found(words, rarity, marks, middle, end))
        a_is_stub, b_is_stub = sorts[a] == STUB, sorts[b] == STUB
        is_unlike = overlap < _LEAST_OVERLAP and not same_doi and not a_is_stub and not b_is_stub
        if is_unlike and not agreement.begin_alike(letters, words, bounds, a, b):
            continue
        mark_near(letters, words, marks, top, middle, middle, end, a_is_stub)
        mark_near(letters, words, marks, middle, end, top, middle, b_is_stub)
        swapped = wording.swapped_words(words, stems, marks, middle, end)
        tally(words, rarity, marks, middle, end, tallies)
        titles = agreement.of_titles(letters, words, bounds, a, b, bits)
        names = agreement.of_names(letters, words, bounds, a, b, marks, middle)
        venues = field_overlap(tallies, int64(VENUE))
        numbers = agreement.of_numbers(letters, words, bounds, a, b, marks, middle)
        same_place = same_doi + numbers[_SAME_VOLUME] + numbers[_SAME_PAGE]
        is_elsewhere = numbers[_OTHER_YEAR] > 0 and venues[_LOST_VENUE] > 0 and same_place == 0
        values = (
            field_overlap(tallies, int64(TITLE))
            + titles
            + title_changes(tallies, titles[0] == 1)
            + swapped
            + field_overlap(tallies, int64(FAMILY))
            + names
            + agreement.of_first_names(letters, words, bounds, a, b, bits, a_is_stub and b_is_stub)
            + (1.0 * ((a_is_stub or b_is_stub) and names[0] == 0 < names[3]),)
            + venues
            + (agreement.same_initial(letters, words, bounds, a, b, int64(VENUE)),)
            + wording.of_source(letters, words, bounds, sorts, a, b, marks, middle)
            + field_overlap(tallies, int64(IMPRINT))
            + (1.0 * is_elsewhere,)
            + numbers
            + kinds(tallies)
            + agreement.of_sorts(int64(sorts[a]), int64(sorts[b]))
            + overall(tallies)
            + (same_doi, cut_doi, other_doi)
        )
        for at in range(COUNT):
            out[kept, at] = values[at]
        close[kept] = pair
        kept += 1
    return close[:kept], out[:kept]
