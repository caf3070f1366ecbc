"""Features that sum over marked words: how much of each field the other mention has, wherever the parser put it."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.coref import cues
from citedb.coref.matching import EXACT, INDEX, NEAR, Marks
from citedb.coref.profiles import FAMILY, FIELDS, GIVEN, ISSUE, PAGE, REST, SOURCE, TITLE, VENUE, VOLUME, Words, int64
from citedb.jit import kernel

WEIGHT, FOUND, PLACED, WORDS, LOST_WORDS, LOOSE, NUMERALS, NOTICES, IN_VENUE, NUMBERS, LOST_NUMBERS, KINDS = range(12)
ALL, IMPRINT = FIELDS, FIELDS + 1
"""Two more rows of a tally. The imprint is whatever says in words where a thing appeared."""
TALLIES = (2, FIELDS + 2, KINDS + 1)

Tallies: TypeAlias = NDArray[np.int32]
Values: TypeAlias = tuple[float, ...]

_LOCATORS = 1 << VOLUME | 1 << ISSUE | 1 << PAGE
"""The 2 of "Part II" is not the 2 of the other mention's issue."""
_LOG = np.log1p(np.arange(4096)) / 2


@kernel
def damped(count: int) -> float:
    """A count on the scale of the other features."""
    return float(_LOG[min(count, len(_LOG) - 1)])


@kernel
def _ordered(a: float, b: float) -> Values:
    """The lesser and the greater of a measure taken from each side, so that the order of the sides does not count."""
    return min(a, b), max(a, b)


@kernel
def share_found(words: Words, rarity: NDArray[np.uint8], marks: Marks, start: int, end: int) -> float:
    found, total = 0, 1
    for row in range(start, end):
        word = words[marks[row, INDEX]]
        if word["field"] != GIVEN and word["field"] != REST:
            weight = rarity[word["hash"] & (len(rarity) - 1)]
            found, total = found + weight * (marks[row, EXACT] != 0), total + weight
    return found / total if total > 1 else 1.0


@kernel
def tally(words: Words, rarity: NDArray[np.uint8], marks: Marks, middle: int, end: int, sums: Tallies) -> None:
    """Sums the marks of each field of each side. A word weighs as many bits as it is rare."""
    sums.fill(0)
    for row in range(end):
        word, side = words[marks[row, INDEX]], int(row >= middle)
        field, cue, near = word["field"], word["cue"], marks[row, NEAR]
        lost = near == 0
        if field == TITLE:
            alone = cue == cues.PLAIN and word["length"] == 1
            sums[side, TITLE, NUMERALS] += near & ~_LOCATORS == 0 and (alone or cue in (cues.NUMBER, cues.NUMERAL))
            sums[side, TITLE, LOOSE] += not lost and marks[row, EXACT] == 0
        elif field != FAMILY:
            sums[side, ALL, KINDS] |= 1 << cue
        sums[side, field, NOTICES] += lost and cue == cues.NOTICE
        if cue == cues.FILLER or field == GIVEN:
            continue
        weight = rarity[word["hash"] & (len(rarity) - 1)]
        sums[side, field, IN_VENUE] += weight * (near >> VENUE & 1)
        is_imprint = field in (VENUE, SOURCE, REST) and cue != cues.NUMBER
        for which in (int64(field), int64(ALL), int64(IMPRINT)):
            if which != IMPRINT or is_imprint:
                sums[side, which, WEIGHT] += weight
                sums[side, which, FOUND] += weight * (not lost)
                sums[side, which, PLACED] += weight * (near >> field & 1)
                sums[side, which, WORDS] += 1
                sums[side, which, LOST_WORDS] += lost
                sums[side, which, NUMBERS] += cue == cues.NUMBER
                sums[side, which, LOST_NUMBERS] += lost and cue == cues.NUMBER


@kernel
def field_overlap(sums: Tallies, field: int) -> Values:
    """Where only one side has the field, its measures stand for both."""
    a, b = int(sums[0, field, WEIGHT] == 0), int(sums[1, field, WEIGHT] > 0)
    a_weight, b_weight = max(sums[a, field, WEIGHT], 1), max(sums[b, field, WEIGHT], 1)
    a_found, b_found = sums[a, field, FOUND], sums[b, field, FOUND]
    both = 1.0 * (a < b)
    found = _ordered(a_found / a_weight, b_found / b_weight)
    placed = _ordered(sums[a, field, PLACED] / a_weight, sums[b, field, PLACED] / b_weight)
    a_lost, b_lost = sums[a, field, WEIGHT] - a_found, sums[b, field, WEIGHT] - b_found
    lost = _ordered(both * damped(a_lost // 4), both * damped(b_lost // 4))
    a_lost, b_lost = int64(sums[a, field, LOST_WORDS]), int64(sums[b, field, LOST_WORDS])
    lost_words = _ordered(both * damped(a_lost), both * damped(b_lost))
    sizes = damped(min(a_found, b_found) // 4), damped(min(a_weight, b_weight) // 4)
    return (both, 1.0 * (a == b), *found, *placed, *lost, *lost_words, *sizes)


@kernel
def title_changes(sums: Tallies, is_spelt_alike: bool) -> Values:
    """Titles that are spelt alike differ in no numeral, wherever their words are parted, as in "L1(0)" and "L10"."""
    both = 1.0 * (sums[0, TITLE, WORDS] > 0 and sums[1, TITLE, WORDS] > 0)
    differ = both * (not is_spelt_alike)
    a_in_venue = sums[0, TITLE, IN_VENUE] / max(sums[0, TITLE, WEIGHT], 1)
    b_in_venue = sums[1, TITLE, IN_VENUE] / max(sums[1, TITLE, WEIGHT], 1)
    return (
        damped(int64(min(sums[0, TITLE, WORDS], sums[1, TITLE, WORDS]))),
        both * damped(int64(min(sums[0, TITLE, LOOSE], sums[1, TITLE, LOOSE]))),
        differ * (min(sums[0, TITLE, NUMERALS], sums[1, TITLE, NUMERALS]) > 0),
        differ * (max(sums[0, TITLE, NUMERALS], sums[1, TITLE, NUMERALS]) > 0),
        both * (max(sums[0, TITLE, NOTICES], sums[1, TITLE, NOTICES]) > 0),
        both * max(a_in_venue, b_in_venue),
    )


@kernel
def _kind(sums: Tallies, cue: int) -> Values:
    a, b = sums[0, ALL, KINDS] >> cue & 1, sums[1, ALL, KINDS] >> cue & 1
    return 1.0 * (a & b), 1.0 * (a ^ b)


@kernel
def _is_bare(sums: Tallies, side: int) -> float:
    """1 if the mention does not say where it appeared."""
    return 0.0 if sums[side, IMPRINT, WORDS] + sums[side, VOLUME, WORDS] + sums[side, PAGE, WORDS] else 1.0


@kernel
def kinds(sums: Tallies) -> Values:
    notices, first = 0, int64(cues.CONFERENCE)
    for side in range(2):
        notices += sums[side, VENUE, NOTICES] + sums[side, SOURCE, NOTICES] + sums[side, REST, NOTICES]
    a_bare, b_bare = _is_bare(sums, int64(0)), _is_bare(sums, int64(1))
    published = _kind(sums, first) + _kind(sums, first + 1)
    unpublished = _kind(sums, first + 2) + _kind(sums, first + 3) + _kind(sums, first + 4) + _kind(sums, first + 5)
    placed = _kind(sums, first + 6) + _kind(sums, first + 7)
    return published + unpublished + placed + (1.0 * (notices > 0), a_bare * b_bare, max(a_bare, b_bare))


@kernel
def overall(sums: Tallies) -> Values:
    whole = field_overlap(sums, int64(ALL))
    a_lost, b_lost = int64(sums[0, ALL, LOST_NUMBERS]), int64(sums[1, ALL, LOST_NUMBERS])
    numbers = damped(min(sums[0, ALL, NUMBERS] - a_lost, sums[1, ALL, NUMBERS] - b_lost))
    source_lost = _ordered(1.0 * (sums[0, SOURCE, LOST_NUMBERS] > 0), 1.0 * (sums[1, SOURCE, LOST_NUMBERS] > 0))
    found, lost, shared = whole[2:4], whole[6:8], whole[10]
    return (*found, *lost, shared, numbers, *_ordered(damped(a_lost), damped(b_lost)), *source_lost)
