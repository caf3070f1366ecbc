"""Features that set a field of mention `a` against the same field of mention `b`."""

import numpy as np
from numpy.typing import NDArray

from citedb.coref.cues import FILLER, NUMBER
from citedb.coref.matching import LONGEST_TITLE, NEAR, Marks, common_prefix, common_subsequence, differing, extent
from citedb.coref.overlap import Values, damped
from citedb.coref.profiles import (
    DOI,
    FAMILY,
    GIVEN,
    HEADER,
    ISSUE,
    PAGE,
    RECORD,
    STUB,
    TITLE,
    VOLUME,
    YEAR,
    Bounds,
    Letters,
    Words,
    int64,
)
from citedb.jit import kernel

_LOOK_ALIKE = np.frombuffer(bytes(range(256)).translate(bytes.maketrans(b"lio", b"110")), np.uint8)


@kernel
def of_titles(letters: Letters, words: Words, bounds: Bounds, a: int, b: int, bits: NDArray[np.int64]) -> Values:
    a_start, a_length = extent(words, bounds, a, int64(TITLE))
    b_start, b_length = extent(words, bounds, b, int64(TITLE))
    a_length, b_length = min(a_length, LONGEST_TITLE), min(b_length, LONGEST_TITLE)
    shorter, longer = min(a_length, b_length), max(a_length, b_length)
    if shorter == 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    common = common_subsequence(letters, a_start, a_length, b_start, b_length, bits)
    prefix = common_prefix(letters, a_start, b_start, shorter)
    suffix = 0
    while suffix < shorter and letters[a_start + a_length - suffix - 1] == letters[b_start + b_length - suffix - 1]:
        suffix += 1
    edits = damped(shorter - common), damped(longer - common)
    return common / longer, common / shorter, edits[0], edits[1], prefix / shorter, suffix / shorter


@kernel
def begin_alike(letters: Letters, words: Words, bounds: Bounds, a: int, b: int) -> bool:
    """In their titles, as where spaces are lost; or in volume and page, as where one is all title and one all names."""
    is_placed_alike = True
    for field in VOLUME, PAGE:
        x, y = bounds[a, field], bounds[b, field]
        are_given = x < bounds[a, field + 1] and y < bounds[b, field + 1]
        is_placed_alike = is_placed_alike and are_given and words[x]["hash"] == words[y]["hash"]
    a_start, a_length = extent(words, bounds, a, int64(TITLE))
    b_start, b_length = extent(words, bounds, b, int64(TITLE))
    return is_placed_alike or common_prefix(letters, a_start, b_start, min(a_length, b_length)) >= 25


@kernel
def same_initial(letters: Letters, words: Words, bounds: Bounds, a: int, b: int, field: int) -> float:
    """1 if the fields begin with the same letter, -1 if not, 0 if one is missing."""
    x, y = bounds[a, field], bounds[b, field]
    x += x + 1 < bounds[a, field + 1] and words[x]["cue"] == FILLER
    y += y + 1 < bounds[b, field + 1] and words[y]["cue"] == FILLER
    if x == bounds[a, field + 1] or y == bounds[b, field + 1]:
        return 0.0
    return 1.0 if letters[words[x]["start"]] == letters[words[y]["start"]] else -1.0


@kernel
def of_names(letters: Letters, words: Words, bounds: Bounds, a: int, b: int, marks: Marks, middle: int) -> Values:
    x, y = bounds[a, FAMILY], bounds[b, FAMILY]
    a_count, b_count = int64(bounds[a, FAMILY + 1] - x), int64(bounds[b, FAMILY + 1] - y)
    a_found = 1.0 * (a_count > 0 and marks[x - bounds[a, 0], NEAR] != 0)
    b_found = 1.0 * (b_count > 0 and marks[y - bounds[b, 0] + middle, NEAR] != 0)
    if a_count == 0 or b_count == 0:
        return 0.0, 0.0, max(a_found, b_found), 0.0, 0.0, 0.0, 0.0
    same = a_found * b_found * (same_initial(letters, words, bounds, a, b, int64(FAMILY)) > 0)
    initial = same * same_initial(letters, words, bounds, a, b, int64(GIVEN))
    counts = damped(min(a_count, b_count)), damped(abs(a_count - b_count))
    return same, a_found * b_found, max(a_found, b_found), counts[0], counts[1], max(initial, 0.0), max(-initial, 0.0)


@kernel
def of_first_names(
    letters: Letters, words: Words, bounds: Bounds, a: int, b: int, bits: NDArray[np.int64], are_alone: bool
) -> Values:
    """Wang is nearly Jang, which matters where little else is given. Only a lone author's second initial is known."""
    x, y = bounds[a, FAMILY], bounds[b, FAMILY]
    if x == bounds[a, FAMILY + 1] or y == bounds[b, FAMILY + 1]:
        return 0.0, 0.0, 0.0, 0.0
    a_length, b_length = int64(words[x]["length"]), int64(words[y]["length"])
    common = common_subsequence(letters, int64(words[x]["start"]), a_length, int64(words[y]["start"]), b_length, bits)
    x, y, longer = bounds[a, GIVEN] + 1, bounds[b, GIVEN] + 1, max(a_length, b_length)
    both = are_alone and x < bounds[a, GIVEN + 1] and y < bounds[b, GIVEN + 1]
    same = both and letters[words[x]["start"]] == letters[words[y]["start"]]
    return common / longer, 1.0 * (common == longer), 1.0 * same, 1.0 * (both and not same)


@kernel
def of_sorts(a: int, b: int) -> Values:
    def each(sort: int) -> Values:
        return 1.0 * (a == sort and b == sort), 1.0 * ((a == sort) != (b == sort))

    return each(RECORD) + each(HEADER) + each(STUB)


@kernel
def _number(words: Words, start: int, end: int) -> int:
    """The first number among the words, else the first word, else -1."""
    for at in range(start, end):
        if words[at]["cue"] == NUMBER:
            return at
    return start if start < end else -1


@kernel
def _value(letters: Letters, words: Words, at: int) -> int:
    value = 0
    if at >= 0 and words[at]["cue"] == NUMBER:
        for digit in range(min(words[at]["length"], 12)):
            value = value * 10 + int64(letters[words[at]["start"] + digit]) - 48
    return value


@kernel
def _compare(
    words: Words, bounds: Bounds, a: int, b: int, marks: Marks, middle: int, field: int
) -> tuple[int, int, Values]:
    """Each side's number, and whether they agree or else turn up in another field of the other side."""
    x = _number(words, int64(bounds[a, field]), int64(bounds[a, field + 1]))
    y = _number(words, int64(bounds[b, field]), int64(bounds[b, field + 1]))
    both = x >= 0 and y >= 0
    same = both and words[x]["hash"] == words[y]["hash"]
    a_found = x >= 0 and marks[x - bounds[a, 0], NEAR] != 0
    b_found = y >= 0 and marks[y - bounds[b, 0] + middle, NEAR] != 0
    found, lost = not same and (a_found or b_found), both and not a_found and not b_found
    return x, y, (1.0 * same, 1.0 * (both and not same), 1.0 * ((x >= 0) != (y >= 0)), 1.0 * found, 1.0 * lost)


@kernel
def _last_page(letters: Letters, words: Words, first: int, end: int) -> int:
    """The last page in full, or 0."""
    at = _number(words, first + 1, end)
    start, last = _value(letters, words, first), _value(letters, words, at)
    if 0 < last < start:
        last += start - start % 10 ** int64(min(words[at]["length"], 12))
    return last


@kernel
def _pages(letters: Letters, words: Words, bounds: Bounds, a: int, b: int, x: int, y: int) -> Values:
    """Many papers of a volume begin on page 1 and many abstracts share a page, but few share a high page or a span."""
    if x < 0 or y < 0:
        return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    a_first, b_first = _value(letters, words, x), _value(letters, words, y)
    a_last = _last_page(letters, words, x, int64(bounds[a, PAGE + 1]))
    b_last = _last_page(letters, words, y, int64(bounds[b, PAGE + 1]))
    a_start, a_length = int64(words[x]["start"]), int64(words[x]["length"])
    b_start, b_length = int64(words[y]["start"]), int64(words[y]["length"])
    shorter = min(a_length, b_length)
    # A range that lost its dash begins with the first page.
    run_on = max(a_length, b_length) > shorter and common_prefix(letters, a_start, b_start, shorter) == shorter
    mistyped = shorter > 1 and differing(letters, a_start, a_length, b_start, b_length) == 1
    overlap = a_first != b_first and max(a_first, b_first) < min(max(a_last, a_first + 1), max(b_last, b_first + 1))
    both = a_last > 0 and b_last > 0
    last_differs = both and a_last != b_last
    close = (run_on or mistyped) and not last_differs
    is_same, last_same = a_first == b_first, both and a_last == b_last
    span, telling = is_same and last_same and a_last - a_first >= 3, is_same * damped(min(a_first, 50)) / 2
    return 1.0 * close, 1.0 * overlap, 1.0 * last_same, 1.0 * last_differs, 1.0 * span, telling


@kernel
def of_numbers(letters: Letters, words: Words, bounds: Bounds, a: int, b: int, marks: Marks, middle: int) -> Values:
    x, y, year = _compare(words, bounds, a, b, marks, middle, int64(YEAR))
    gap = min(abs(_value(letters, words, x) - _value(letters, words, y)), 20) if x >= 0 and y >= 0 else 0
    volume = _compare(words, bounds, a, b, marks, middle, int64(VOLUME))[2]
    issue = _compare(words, bounds, a, b, marks, middle, int64(ISSUE))[2]
    x, y, page = _compare(words, bounds, a, b, marks, middle, int64(PAGE))
    years_apart, same_issue = (1.0 * (gap == 1), damped(gap)), (volume[0] * issue[0],)
    return year + years_apart + volume + issue + same_issue + page + _pages(letters, words, bounds, a, b, x, y)


@kernel
def of_dois(letters: Letters, words: Words, bounds: Bounds, a: int, b: int) -> tuple[float, float, float]:
    """Whether the DOIs are the same, one is the start of the other, or they differ. Misread l, I and O are forgiven."""
    a_start, a_length = extent(words, bounds, a, int64(DOI))
    b_start, b_length = extent(words, bounds, b, int64(DOI))
    if a_length == 0 or b_length == 0:
        return 0.0, 0.0, 0.0
    for at in range(min(a_length, b_length)):
        if _LOOK_ALIKE[letters[a_start + at]] != _LOOK_ALIKE[letters[b_start + at]]:
            return 0.0, 0.0, 1.0
    return 1.0 * (a_length == b_length), 1.0 * (a_length != b_length), 0.0
