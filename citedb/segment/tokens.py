"""Splits references into words. Punctuation is no token: it is a feature of the words on either side."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Ids, Offsets, offsets_of
from citedb.jit import kernel
from citedb.segment.characters import (
    ACCENT,
    CASELESS,
    DIGIT,
    KIND,
    KIND_BITS,
    LOWER,
    MARK,
    NEWLINE,
    UPPER,
    characters_of,
)

_HYPHEN, _EM_DASH, _UNDERSCORE = (ord(mark) << KIND_BITS | MARK for mark in "-—_")
_ONE, _TWO = (ord(digit) << KIND_BITS | DIGIT for digit in "12")


class ReferenceTokens(NamedTuple):
    characters: Ids
    text_offsets: Offsets
    """Where each text starts among the characters."""
    offsets: Offsets
    """Where each text starts among the tokens."""
    starts: Offsets
    ends: Offsets
    words: NDArray[np.int64]
    """A hash of each token without its case, its accents and a hyphen that broke it."""

    def are_years(self) -> NDArray[np.bool_]:
        first = self.characters[self.starts]
        years: NDArray[np.bool_] = (self.ends - self.starts == 4) & ((first == _ONE) | (first == _TWO))
        return years


def tokenise(texts: Sequence[str]) -> ReferenceTokens:
    """A token is a run of letters, a run of digits, or the dash that stands for the previous entry's authors."""
    characters, text_offsets = characters_of(texts), offsets_of(map(len, texts))
    return ReferenceTokens(characters, text_offsets, *_tokenise(characters, text_offsets))


@kernel
def mix(state: int, value: Any) -> int:
    """One step of a 64-bit hash."""
    state = (state ^ value) * -0x61C8864680B583EB + 0x2545F491
    return int(state ^ (state >> 29))


@kernel
def _tokenise(characters: Ids, text_offsets: Offsets) -> tuple[Offsets, Offsets, Offsets, NDArray[np.int64]]:
    offsets = np.zeros(len(text_offsets), np.int64)
    starts, ends, words = np.empty((3, len(characters)), np.int64)
    count = 0
    for text in range(len(text_offsets) - 1):
        at, limit = text_offsets[text], text_offsets[text + 1]
        while at < limit:
            kind, end = characters[at] & KIND, at
            if kind == DIGIT:
                while end < limit and characters[end] & KIND == DIGIT:
                    end += 1
            elif kind > DIGIT:
                end = _word_end(characters, at, limit)
            elif count == offsets[text] or (count == offsets[text] + 1 and characters[at - 1] & KIND < DIGIT):
                end = _dash_end(characters, at, limit)
            if end == at:
                at += 1
                continue
            word = 0
            for place in range(at, end):
                if characters[place] & KIND >= DIGIT:
                    word = mix(word, np.int64(characters[place] >> KIND_BITS))
            starts[count], ends[count], words[count] = at, end, word
            count, at = count + 1, end
        offsets[text + 1] = count
    return offsets, starts[:count].copy(), ends[:count].copy(), words[:count].copy()


@kernel
def _word_end(characters: Ids, start: int, limit: int) -> int:
    """Reads over accents and line-end hyphens, and stops at a change of script or between wordsRunTogether."""
    caseless, small_letters = characters[start] & KIND == CASELESS, 0
    at = start
    while at < limit:
        kind = characters[at] & KIND
        if kind > DIGIT:
            if (kind == CASELESS) != caseless or (kind == UPPER and small_letters >= 3):
                break
            small_letters = small_letters + 1 if kind == LOWER else 0
        elif characters[at] == _HYPHEN and at + 2 < limit and characters[at + 1] & KIND <= NEWLINE:
            if characters[at + 2] & KIND != LOWER or characters[at - 1] & KIND != LOWER:
                break
            at += 1
        elif kind != ACCENT:
            break
        at += 1
    return at


@kernel
def _dash_end(characters: Ids, start: int, limit: int) -> int:
    at = start
    while at < limit and characters[at] in (_HYPHEN, _EM_DASH, _UNDERSCORE):
        at += 1
    return at if at - start > 1 or characters[start] == _EM_DASH else start
