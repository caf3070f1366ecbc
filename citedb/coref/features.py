"""What two mentions agree and disagree on. Each feature is symmetric, and 0 where a field is missing."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.coref import agreement
from citedb.coref.matching import INDEX, LONGEST_TITLE, mark_exact, mark_near
from citedb.coref.overlap import IMPRINT, TALLIES, field_overlap, kinds, overall, share_found, tally, title_changes
from citedb.coref.profiles import FAMILY, FIELDS, MOST_WORDS, SLOTS, TITLE, VENUE, Profiles, int64
from citedb.crf.arrays import Indexes
from citedb.jit import kernel

Features: TypeAlias = NDArray[np.float32]
Named: TypeAlias = dict[str, Features]

_WORDS = "both one found- found+ placed- placed+ lost- lost+ lost_words- lost_words+ shared weight-"
_NUMBER = "same differs one found lost"
_KINDS = "conference journal report thesis preprint pending supplement"
GROUPS = {
    "title": f"{_WORDS} similar contained edits- edits+ prefix suffix words- loose numeral- numeral+ notice in_venue",
    "authors": f"{_WORDS} same_first first_found- first_found+ count- count_gap initial_same initial_differs",
    "venue": f"{_WORDS} same_start",
    "publisher": _WORDS,
    "year": f"{_NUMBER} next gap",
    "volume": _NUMBER,
    "issue": _NUMBER,
    "pages": f"{_NUMBER} close overlap last_same last_differs",
    "kind": " ".join(f"{kind}_both {kind}_one" for kind in _KINDS.split()) + " notice_one bare- bare+",
    "other words": "found- found+ lost- lost+ shared numbers numbers_lost- numbers_lost+ source_lost- source_lost+",
    "DOI": "same cut differs",
}
"""A name that ends in - or + is the lesser or the greater of a measure taken from each side."""
NAMES = [f"{group}.{name}" for group, names in GROUPS.items() for name in names.split()]
COUNT = len(NAMES)
GROUP_OF = np.array([group for group, names in enumerate(GROUPS.values()) for _ in names.split()])

_RISING = (
    "found placed shared similar contained prefix suffix same same_first first_found initial_same same_start numbers "
    "close overlap last_same"
)
_FALLING = (
    "lost lost_words edits numeral notice notice_one in_venue initial_differs differs gap last_differs numbers_lost "
    "source_lost"
)
_SIGNS = dict.fromkeys(_RISING.split(), 1) | dict.fromkeys(_FALLING.split(), -1)
SIGNS = np.array([_SIGNS.get(name.partition(".")[2].rstrip("+-"), 0) for name in NAMES], np.float32)
"""1 for a feature that can only speak for a match, -1 for one that can only speak against."""

_LEAST_OVERLAP = 0.3


def by_name(features: Features) -> Named:
    return dict(zip(NAMES, features.T, strict=True))


def count_of(feature: Features) -> Features:
    """Undoes `overlap.damped`."""
    return np.expm1(2 * feature).round()


@kernel
def pair_features(
    profiles: Profiles, rarity: NDArray[np.uint8], first: Indexes, second: Indexes
) -> tuple[Indexes, Features]:
    """The pairs that share enough words to be worth a closer look, and (those pairs, COUNT) features."""
    letters, words, bounds = profiles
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
        if overlap < _LEAST_OVERLAP and not same_doi and not agreement.titles_begin_alike(letters, words, bounds, a, b):
            continue
        mark_near(letters, words, marks, top, middle, middle, end)
        mark_near(letters, words, marks, middle, end, top, middle)
        tally(words, rarity, marks, middle, end, tallies)
        values = (
            field_overlap(tallies, int64(TITLE))
            + agreement.of_titles(letters, words, bounds, a, b, bits)
            + title_changes(tallies)
            + field_overlap(tallies, int64(FAMILY))
            + agreement.of_names(letters, words, bounds, a, b, marks, middle)
            + field_overlap(tallies, int64(VENUE))
            + (agreement.same_initial(letters, words, bounds, a, b, int64(VENUE)),)
            + field_overlap(tallies, int64(IMPRINT))
            + agreement.of_numbers(letters, words, bounds, a, b, marks, middle)
            + kinds(tallies)
            + overall(tallies)
            + (same_doi, cut_doi, other_doi)
        )
        for at in range(COUNT):
            out[kept, at] = values[at]
        close[kept] = pair
        kept += 1
    return close[:kept], out[:kept]
