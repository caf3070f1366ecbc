"""Features of single words: one that stands in another's place in a title, and those of a stub's source."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.coref.cues import FILLER, PLAIN
from citedb.coref.matching import EXACT, INDEX, NEAR, Marks, common_prefix, extent
from citedb.coref.overlap import Values, damped
from citedb.coref.profiles import REST, STUB, TITLE, VENUE, Bounds, Letters, Words, int64
from citedb.jit import kernel

Own: TypeAlias = tuple[int, int, int]

_MOST_SWAPPED = 2
_FULL_WORD = 6
"""A longer word of a source says no more than an abbreviation of it would."""


@kernel
def _odd_stem(words: Words, stems: NDArray[np.uint8], marks: Marks, row: int, field: int) -> int:
    """Of a word of this field that the other mention lacks; else -1."""
    word = words[marks[row, INDEX]]
    if word["field"] != field or word["cue"] != PLAIN or word["length"] < 3 or marks[row, EXACT] != 0:
        return -1
    return int64(stems[word["hash"] & (len(stems) - 1)])


@kernel
def _own_words(words: Words, stems: NDArray[np.uint8], marks: Marks, start: int, end: int, low: int, high: int) -> Own:
    """Of rows start:end: the title's words that rows low:high lack, those that they lack in any form, and the last."""
    odd = own = last = 0
    for row in range(start, end):
        stem = _odd_stem(words, stems, marks, row, int64(TITLE))
        is_own = stem > 0
        for other in range(low, high if is_own else low):
            is_own = is_own and _odd_stem(words, stems, marks, other, int64(TITLE)) != stem
        odd, own, last = odd + (stem >= 0), own + is_own, row if is_own else last
    return odd, own, last


@kernel
def _has_stray_word(words: Words, stems: NDArray[np.uint8], marks: Marks, start: int, end: int) -> bool:
    """One real word outside the fields, among others that are shared: the title may have been cut before it."""
    stray = shared = 0
    for row in range(start, end):
        stem = _odd_stem(words, stems, marks, row, int64(REST))
        stray += 2 * (stem == 0) + (stem > 0)
        shared += words[marks[row, INDEX]]["field"] == REST and marks[row, EXACT] != 0
    return stray == 1 and shared > 0


@kernel
def swapped_words(words: Words, stems: NDArray[np.uint8], marks: Marks, middle: int, end: int) -> Values:
    """Whether each title has a real word that the other lacks in any form, and whether they differ in nothing else.

    "Niger" and "Nigeria" are nearer than many a word and its misspelling, so here their marks are taken back.
    """
    top = end - end
    a_odd, a_own, a_last = _own_words(words, stems, marks, top, middle, middle, end)
    b_odd, b_own, b_last = _own_words(words, stems, marks, middle, end, top, middle)
    if a_own and b_own:
        marks[a_last, NEAR] = marks[b_last, NEAR] = 0
        return 1.0, 1.0 * (a_own == a_odd and b_own == b_odd and max(a_own, b_own) <= _MOST_SWAPPED)
    if a_own + b_own == a_odd + b_odd == 1:
        is_cut = _has_stray_word(words, stems, marks, middle if a_own else top, end if a_own else middle)
        return 1.0 * is_cut, 1.0 * is_cut
    return 0.0, 0.0


@kernel
def of_source(
    letters: Letters, words: Words, bounds: Bounds, sorts: NDArray[np.uint8], a: int, b: int, marks: Marks, middle: int
) -> Values:
    """How much of a stub's source, or the shorter of two, the other has anywhere, in its title and in its venue."""
    if sorts[a] != STUB and sorts[b] != STUB:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    a_start, a_length = extent(words, bounds, a, int64(VENUE))
    b_start, b_length = extent(words, bounds, b, int64(VENUE))
    same = common_prefix(letters, a_start, b_start, min(a_length, b_length))
    is_less = a_length < b_length or (same < a_length == b_length and letters[a_start + same] < letters[b_start + same])
    is_first = sorts[b] != STUB or (sorts[a] == STUB and is_less)
    stub, other, shift = (a, b, 0) if is_first else (b, a, middle)
    total = found = titled = placed = count = missed = 0
    opening = 0.0
    for at in range(bounds[stub, VENUE], bounds[stub, VENUE + 1]):
        if words[at]["cue"] == FILLER:
            continue
        size, near = min(int64(words[at]["length"]), _FULL_WORD), marks[at - bounds[stub, 0] + shift, NEAR]
        if count == 0:
            first = bounds[other, TITLE]
            while first < bounds[other, TITLE + 1] and words[first]["cue"] == FILLER:
                first += 1
            if first < bounds[other, TITLE + 1] and near >> TITLE & 1:
                opening = 1.0 * (letters[words[first]["start"]] == letters[words[at]["start"]])
        total, count, missed = total + size, count + 1, missed + (near == 0)
        found += size * (near != 0)
        titled += size * (near >> TITLE & 1)
        placed += size * (near >> VENUE & 1)
    total = max(total, 1)
    return found / total, titled / total, placed / total, damped(count), damped(missed), opening
