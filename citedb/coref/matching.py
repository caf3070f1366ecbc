"""Finds the words of one mention in another, in any field: exactly, split or joined, misspelt or abbreviated."""

import numpy as np
from numpy.typing import NDArray

from citedb.coref.cues import FILLER, NUMBER
from citedb.coref.profiles import FAMILY, GIVEN, REST, SLOTS, SOURCE, TITLE, VENUE, Bounds, Letters, Words, int64
from citedb.jit import kernel

Marks = NDArray[np.int64]
"""(words of both mentions, 3): a word's index in `words`, and bit masks of the other mention's fields that hold it."""

INDEX, EXACT, NEAR = range(3)
LONGEST_TITLE = 256


@kernel
def mark_exact(
    words: Words, marks: Marks, start: int, end: int, low: int, high: int, table: NDArray[np.uint16]
) -> None:
    """Marks rows start:end with the fields in which rows low:high have the same word. `table` is left zero."""
    for row in range(low, high):
        word = words[marks[row, INDEX]]
        table[word["hash"] % SLOTS] |= 1 << word["field"]
    for row in range(start, end):
        marks[row, EXACT] = marks[row, NEAR] = table[words[marks[row, INDEX]]["hash"] % SLOTS]
    for row in range(low, high):
        table[words[marks[row, INDEX]]["hash"] % SLOTS] = 0


@kernel
def extent(words: Words, bounds: Bounds, mention: int, field: int) -> tuple[int, int]:
    """The start and the length of a field in `letters`."""
    start, end = bounds[mention, field], bounds[mention, field + 1]
    if start == end:
        return 0, 0
    first = int64(words[start]["start"])
    return int(first), int(int64(words[end - 1]["start"]) + int64(words[end - 1]["length"]) - first)


@kernel
def common_prefix(letters: Letters, first: int, second: int, most: int) -> int:
    length = 0
    while length < most and letters[first + length] == letters[second + length]:
        length += 1
    return length


@kernel
def differing(letters: Letters, a: int, a_length: int, b: int, b_length: int) -> int:
    """The letters of the longer word that lie between what the two share at the start and at the end."""
    shorter = min(a_length, b_length)
    same, tail = common_prefix(letters, a, b, shorter), 1
    while same < shorter and letters[a + a_length - tail] == letters[b + b_length - tail]:
        same, tail = same + 1, tail + 1
    return max(a_length, b_length) - same


@kernel
def _is_contraction(letters: Letters, short: int, short_length: int, long: int, long_length: int) -> bool:
    """As "natl" is of "national"."""
    found = 0
    for at in range(long, long + long_length):
        if found < short_length and letters[at] == letters[short + found]:
            found += 1
    return bool(found == short_length and letters[short + found - 1] == letters[long + long_length - 1])


@kernel
def _run_spelling(letters: Letters, words: Words, marks: Marks, row: int, other: int, high: int) -> int:
    """The end of the rows from `other` that spell the word of `row`: in full, by initials, or as "NeurIPS" is spelt."""
    word, begin = words[marks[row, INDEX]], words[marks[other, INDEX]]
    start, length = int64(word["start"]), int64(word["length"])
    spelt, end = 0, other
    while end < high and spelt < length:
        spelt, end = spelt + words[marks[end, INDEX]]["length"], end + 1
    if spelt == length and common_prefix(letters, start, int64(begin["start"]), length) == length:
        return end
    if word["field"] < VENUE or begin["field"] < VENUE or length > 8:
        return other
    for most in (1, 5):
        spelt, end = 0, other
        while end < high and spelt < length:
            part = words[marks[end, INDEX]]
            room = min(most, length - spelt, int64(part["length"]))
            taken = common_prefix(letters, int64(part["start"]), start + spelt, room)
            if taken == 0 and part["cue"] != FILLER:
                break
            spelt, end = spelt + taken, end + 1
        if spelt == length:
            return end
    return other


@kernel
def mark_near(
    letters: Letters, words: Words, marks: Marks, start: int, end: int, low: int, high: int, is_stub: bool
) -> None:
    """Marks the words of rows start:end that the same field lacks, and their longer or broken-up counterparts.

    Only the words of a venue are abbreviated, but a stub's may stand for those of a title.
    """
    for row in range(start, end):
        word = words[marks[row, INDEX]]
        field, a, a_length = word["field"], int64(word["start"]), int64(word["length"])
        if marks[row, EXACT] >> field & 1 or word["cue"] == NUMBER or SOURCE < field < REST:
            continue
        if a_length == 1 and field != VENUE:
            continue
        for other in range(low, high):
            rival = words[marks[other, INDEX]]
            b, b_length = int64(rival["start"]), int64(rival["length"])
            same_start = letters[a] == letters[b]
            last = other
            if same_start and (a_length > b_length or (a_length > 1 and field >= VENUE)):
                last = _run_spelling(letters, words, marks, row, other, high)
            if last == other and a_length <= b_length and not marks[other, EXACT] >> rival["field"] & 1:
                is_venue = field >= VENUE and (
                    rival["field"] >= VENUE or (is_stub and rival["field"] == TITLE and a_length > 1)
                )
                if same_start and common_prefix(letters, a, b, a_length) == a_length:
                    near = is_venue or (a_length >= 4 and field != GIVEN)
                elif same_start and is_venue and _is_contraction(letters, a, a_length, b, b_length):
                    near = True
                else:
                    allowed = 2 if b_length >= 6 else 1 if b_length >= 4 else 0
                    # Wang, Yang, Chang and Huang are common, and one is seldom a slip for another.
                    allowed *= field != FAMILY or same_start or b_length > 6
                    near = b_length - a_length <= allowed and differing(letters, a, a_length, b, b_length) <= allowed
                last += near and rival["cue"] != NUMBER
            for part in range(other, last):
                marks[row, NEAR] |= 1 << rival["field"]
                marks[part, NEAR] |= 1 << field
                if last - other > 1 and field == TITLE:
                    marks[row, EXACT] |= 1 << rival["field"]
                    marks[part, EXACT] |= 1 << field


@kernel
def common_subsequence(letters: Letters, a: int, a_length: int, b: int, b_length: int, bits: NDArray[np.int64]) -> int:
    """The length of the longest common subsequence, bit-parallel in blocks of 62 letters.

    `bits` is scratch space for 256 letter masks and LONGEST_TITLE carries, and is left zero.
    """
    total = common_prefix(letters, a, b, min(a_length, b_length))
    a, a_length, b, b_length = a + total, a_length - total, b + total, b_length - total
    for block in range(0, a_length, 62):
        width = min(62, a_length - block)
        for at in range(width):
            bits[letters[a + block + at]] |= 1 << at
        unmatched = full = (1 << 62) - 1
        for at in range(b_length):
            hits = unmatched & bits[letters[b + at]]
            added = unmatched + hits + bits[256 + at]
            bits[256 + at] = added >> 62
            unmatched = (added | (unmatched - hits)) & full
        for at in range(width):
            total += 1 - (unmatched >> at & 1)
            bits[letters[a + block + at]] = 0
    for at in range(b_length):
        bits[256 + at] = 0
    return total
