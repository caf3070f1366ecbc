"""The words and punctuation of every line, as hashes and shapes."""

import unicodedata
from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Ids
from citedb.extract.lines import Codes, Indices, Lines, codes_of
from citedb.jit import kernel
from citedb.records.characters import CharacterTable

LOWER, SHORT_LOWER, CAPITALISED, INITIAL, SHORT_CAPITALS, CAPITALS, CASELESS, YEAR, DIGIT, NUMBER, LONG = range(10, 21)
"""Shapes. Punctuation and the tab are their own shapes, by ASCII code."""

SYMBOL = 127
_SPACE, _MARK = 0, 1
_KIND_BITS = SYMBOL.bit_length()
_FIRST_PICTURE, _FIRST_KANA, _FIRST_SURROGATE = "\u2400", "\u3040", "\ud800"
_ALIKE = {"Pd": "-", "Pi": '"', "Pf": '"'}


class LineTokens(NamedTuple):
    starts: Indices
    """(lines + 1,) offsets into the other arrays. Every line has a token."""
    shape: Indices
    word: Indices
    """A hash that ignores case and accents. Numbers count by their shape alone."""
    value: Indices
    """A number's value, or a word's first letters as a number that sorts as they do."""
    length: Indices

    def nth(self, values: Indices, place: int) -> Indices:
        """The value at each line's token `place`, counted from the end if negative; 0 where the line is too short."""
        at = self.starts[:-1] + place if place >= 0 else self.starts[1:] + place
        return np.where((at >= self.starts[:-1]) & (at < self.starts[1:]), values.take(at, mode="clip"), 0)

    def opening(self, count: int) -> Indices:
        """The shapes of each line's first tokens, as one number."""
        return sum((self.nth(self.shape, place) << 7 * place for place in range(1, count)), self.nth(self.shape, 0))

    def ending(self) -> Indices:
        return self.nth(self.shape, -1) + (self.nth(self.shape, -2) << 7)

    def how_many(self, *shapes: int) -> Indices:
        """How many of each line's tokens have one of these shapes."""
        wanted = np.zeros(SYMBOL + 1, np.int64)
        wanted[list(shapes)] = 1
        return np.add.reduceat(wanted[self.shape], self.starts[:-1])


def tokenise(lines: Lines) -> LineTokens:
    codes = codes_of(lines.text)
    characters = _TABLE.look_up(codes)
    starts, table = _tokenise(codes, characters & SYMBOL, characters >> _KIND_BITS, len(lines))
    return LineTokens(starts, *table)


def _describe(character: str) -> tuple[str, int]:
    """Its plain lower-case letter, and its kind."""
    if character >= _FIRST_PICTURE:
        return character, CASELESS if _FIRST_KANA <= character < _FIRST_SURROGATE else SYMBOL
    category, plain = unicodedata.category(character), unicodedata.normalize("NFD", character.lower())[0]
    if category[0] == "L":
        return plain, {"Lu": INITIAL, "Ll": LOWER}.get(category, CASELESS)
    if character.isascii():
        return plain, DIGIT if category == "Nd" else ord(character) if character > " " or character == "\t" else _SPACE
    return plain, {"M": _MARK, "Z": _SPACE}.get(category[0], ord(_ALIKE.get(category, chr(SYMBOL))))


_TABLE = CharacterTable(_describe, _KIND_BITS)


@kernel
def _tokenise(codes: Codes, kinds: Ids, plain: Ids, line_count: int) -> tuple[Indices, Indices]:
    starts, table = np.zeros(line_count + 1, np.int64), np.empty((4, len(codes)), np.int64)
    at = count = line = 0
    while at < len(codes):
        code, kind, begin = codes[at], kinds[at], at
        word = value = letters = capitals = 0
        if kind == DIGIT:
            while 48 <= codes[at] <= 57:
                value, at = min(value * 10 + codes[at] - 48, 10**9), at + 1
            is_year = at - begin == 4 and 1700 <= value <= 2050
            shape = word = YEAR if is_year else DIGIT if at - begin == 1 else NUMBER if at - begin < 4 else LONG
        elif kind in (LOWER, INITIAL):
            while kinds[at] in (LOWER, INITIAL, _MARK):
                if kinds[at] != _MARK:
                    word = (word * 1_000_003 + plain[at]) & 0xFFFFFFFF
                    value += int(plain[at]) << 14 * (3 - letters) if letters < 4 else 0
                    letters, capitals = letters + 1, capitals + (kinds[at] == INITIAL)
                at += 1
            if capitals == letters:
                shape = INITIAL if letters == 1 else SHORT_CAPITALS if letters <= 3 else CAPITALS
            else:
                shape = CAPITALISED if kind == INITIAL else SHORT_LOWER if letters <= 3 else LOWER
        else:
            shape, word, at = kind, np.int64(code), at + 1  # type: ignore[assignment]
        if shape > _MARK or (code == 10 and count == starts[line]):
            table[0, count], table[1, count], table[2, count], table[3, count] = shape, word, value, at - begin
            count += 1
        if code == 10:
            line += 1
            starts[line] = count
    return starts, table[:, :count].copy()
