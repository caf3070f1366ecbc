"""Splits references into words. Punctuation is no token: it is a feature of the words on either side."""

import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from citedb.crf import tokens as core
from citedb.crf.arrays import Hashes, Ids, Mask, Offsets, offsets_of
from citedb.crf.tokens import DIGIT, KIND, KIND_BITS, MARK
from citedb.jit import kernel
from citedb.records.accents import SPACING_ACCENTS
from citedb.records.text import fold

_PLAIN_MARKS = {"―": "—", "—": "—", "−": "-", "。": ".", "、": ",", "…": "…"}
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
    words: Hashes
    """A hash of each token without its case, its accents and a hyphen that broke it."""

    def are_years(self) -> Mask:
        first = self.characters[self.starts]
        years: Mask = (self.ends - self.starts == 4) & ((first == _ONE) | (first == _TWO))
        return years


def tokenise(texts: Sequence[str]) -> ReferenceTokens:
    """A token is a run of letters, a run of digits, or the dash that stands for the previous entry's authors."""
    characters, text_offsets = _TABLE.look_up(core.code_points("".join(texts))), offsets_of(map(len, texts))
    return ReferenceTokens(characters, text_offsets, *_tokenise(characters, text_offsets))


def _describe(character: str) -> tuple[str, int]:
    category = unicodedata.category(character)
    if character in SPACING_ACCENTS or character == "\N{SOFT HYPHEN}" or category[0] == "M":
        return character, core.ACCENT
    if character.isspace() or category in ("Cc", "Cf"):
        return " ", core.NEWLINE if character == "\n" else core.SPACE
    if character.isdigit():
        return str(unicodedata.digit(character)), DIGIT
    if character.islower() or character.isupper():
        return (fold(character) or character)[0], core.LOWER if character.islower() else core.UPPER
    if character.isalnum():
        return character, core.CASELESS
    return _PLAIN_MARKS.get(character, "-" if category == "Pd" else unicodedata.normalize("NFKC", character)[0]), MARK


_TABLE = core.CharacterTable(_describe)


@kernel
def mix(state: int, value: Any) -> int:
    """One step of a 64-bit hash."""
    state = (state ^ value) * -0x61C8864680B583EB + 0x2545F491
    return int(state ^ (state >> 29))


@kernel
def _tokenise(characters: Ids, text_offsets: Offsets) -> tuple[Offsets, Offsets, Offsets, Hashes]:
    offsets = np.zeros(len(text_offsets), np.int64)
    starts, ends, words = np.empty((3, len(characters)), np.int64)
    count = 0
    for text in range(len(text_offsets) - 1):
        at, limit = text_offsets[text], text_offsets[text + 1]
        while at < limit:
            end = at
            if characters[at] & KIND >= DIGIT:
                end = core.token_end(characters, at, limit, mend=True)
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
def _dash_end(characters: Ids, start: int, limit: int) -> int:
    at = start
    while at < limit and characters[at] in (_HYPHEN, _EM_DASH, _UNDERSCORE):
        at += 1
    return at if at - start > 1 or characters[start] == _EM_DASH else start
