"""Turns labelled words into spans of characters, with the punctuation that belongs to a field's value."""

import numpy as np

from citedb.crf.arrays import Ids, Offsets
from citedb.crf.tokens import ACCENT, DIGIT, KIND, KIND_BITS, MARK, NEWLINE, UPPER
from citedb.jit import kernel
from citedb.segment.labels import LABEL_IDS, OUTSIDE
from citedb.segment.tokens import ReferenceTokens

_LAST_PERSON = LABEL_IDS["translator"]
_TITLE, _LAST_TITLE, _URL, _MARKER = (LABEL_IDS[label] for label in ("title", "booktitle", "url", "marker"))
_OPENERS, _CLOSERS = (np.array([ord(mark) for mark in marks]) for marks in ("([{“‘«《「『〈", ")]}”’»》」』〉"))
_TITLE_STARTS, _TITLE_ENDS, _URL_ENDS = (tuple(map(ord, marks)) for marks in ("¿¡#$", "?!+%°∞…$", "/=_#"))
_ABBREVIATIONS = tuple(ord(first) << 32 | ord(second) for first, second in ("al", "jr", "sr"))
_STOP, _QUOTE, _GRAVE = map(ord, '."`')


@kernel
def path_spans(tokens: ReferenceTokens, states: Ids, texts: Offsets, ranks: Offsets) -> tuple[Ids, Offsets]:
    """Rows of start, end and label for the paths `states[rank]` of `texts`, and where each path's rows start."""
    characters, text_offsets, offsets, starts, ends, _ = tokens
    most = 0
    for text in texts:
        most += offsets[text + 1] - offsets[text]
    spans, span_offsets = np.empty((most, 3), np.int32), np.zeros(len(texts) + 1, np.int64)
    count = 0
    for path in range(len(texts)):
        text, own = texts[path], states[ranks[path]]
        origin, token, limit = text_offsets[text], offsets[text], offsets[text + 1]
        low = origin
        while token < limit:
            first, label = token, own[token] // 2
            token += 1
            if own[first] == OUTSIDE:
                continue
            while token < limit and own[token] == 2 * label + 1:
                token += 1
            high = starts[token] if token < limit else text_offsets[text + 1]
            start, end = starts[first], ends[token - 1]
            if label <= _LAST_PERSON and end < high and _keeps_stop(characters, starts[token - 1], end):
                end += 1
            if label != _MARKER:
                start, end = _widened(characters, low, start, end, high, label)
            spans[count, 0], spans[count, 1], spans[count, 2] = start - origin, end - origin, label
            count, low = count + 1, end
        span_offsets[path + 1] = count
    return spans[:count].copy(), span_offsets


@kernel
def _keeps_stop(characters: Ids, start: int, end: int) -> bool:
    """Whether a list of names ends in an initial, "al." or "Jr."."""
    if characters[end] >> KIND_BITS != _STOP:
        return False
    if end - start == 2 and characters[start + 1] & KIND != UPPER:
        return (np.int64(characters[start] >> KIND_BITS) << 32 | characters[start + 1] >> KIND_BITS) in _ABBREVIATIONS
    return bool(end - start == 1 and characters[start] & KIND == UPPER)


@kernel
def _widened(characters: Ids, low: int, start: int, end: int, high: int, label: int) -> tuple[int, int]:
    """Takes in, from the gaps on both sides, the partners of brackets and quotes and the marks that end a title."""
    unclosed = unopened = quotes = 0
    for place in range(start, end):
        if characters[place] & KIND == MARK:
            side = _side(characters[place] >> KIND_BITS)
            is_apostrophe = side < 0 and place + 1 < end and characters[place + 1] & KIND > DIGIT
            quotes += characters[place] >> KIND_BITS == _QUOTE
            if side > 0 or (side < 0 and unclosed and not is_apostrophe):
                unclosed += side
            elif side < 0 and not is_apostrophe:
                unopened += 1
    is_title = _TITLE <= label <= _LAST_TITLE
    for place in range(end, min(high, end + 5)):
        mark = characters[place] >> KIND_BITS
        if unclosed and _side(mark) < 0:
            unclosed, end = unclosed - 1, place + 1
        elif quotes % 2 and mark == _QUOTE and not _closes_first(characters, start, end):
            quotes, end = 0, place + 1
        elif (is_title and mark in _TITLE_ENDS and place <= end + (characters[end] & KIND <= NEWLINE)) or (
            label == _URL and mark in _URL_ENDS and place == end
        ):
            end = place + 1
    while start > low and characters[start - 1] & KIND in (MARK, ACCENT):
        mark = characters[start - 1] >> KIND_BITS
        if unopened and _side(mark) > 0:
            unopened -= 1
        elif quotes % 2 and mark == _QUOTE:
            quotes = 0
        elif mark == _GRAVE or (characters[start - 1] & KIND == MARK and not (is_title and mark in _TITLE_STARTS)):
            break
        start -= 1
    return start, end


@kernel
def _side(mark: int) -> int:
    """1 for a mark that opens, -1 for one that closes."""
    for pair in range(len(_OPENERS) if mark > 0x7F else 3):
        if mark == _OPENERS[pair] or mark == _CLOSERS[pair]:
            return 1 if mark == _OPENERS[pair] else -1
    return 0


@kernel
def _closes_first(characters: Ids, start: int, end: int) -> bool:
    """Whether the first straight quote follows a word, and so closes a quotation that began before `start`."""
    for place in range(start + 1, end):
        if characters[place] >> KIND_BITS == _QUOTE:
            return bool(characters[place - 1] & KIND > NEWLINE)
    return False
