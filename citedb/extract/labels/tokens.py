"""The words and punctuation of every line, as hashes and shapes."""

import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Ids
from citedb.crf.tokens import ACCENT, DIGIT, KIND, KIND_BITS, LOWER, MARK, SPACE, UPPER, CharacterTable, token_end
from citedb.extract.lines import Codes, Indices, Lines, codes_of
from citedb.jit import kernel

_FIRST_PICTURE, _FIRST_KANA, _FIRST_SURROGATE = "\u2400", "\u3040", "\ud800"
_ALIKE = {"Pd": "-", "Pi": '"', "Pf": '"'}


class Shape(IntEnum):
    """ASCII punctuation and the tab are their own shapes, by their codes."""

    LOWER, SHORT_LOWER, CAPITALISED, INITIAL, SHORT_CAPITALS, CAPITALS, CASELESS = range(10, 17)
    YEAR, DIGIT, NUMBER, LONG_NUMBER = range(17, 21)
    SYMBOL = 127


NUMBERS = (Shape.DIGIT, Shape.NUMBER, Shape.LONG_NUMBER)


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
        wanted = np.zeros(Shape.SYMBOL + 1, np.int64)
        wanted[list(shapes)] = 1
        return np.add.reduceat(wanted[self.shape], self.starts[:-1])


def tokenise(lines: Lines) -> LineTokens:
    codes = codes_of(lines.text)
    starts, table = _tokenise(codes, _TABLE.look_up(codes), len(lines))
    return LineTokens(starts, *table)


def _describe(character: str) -> tuple[str, int]:
    """Only a letter with a case is part of a word. Any other character that shows is a mark, described by its shape."""
    if character >= _FIRST_PICTURE:
        return chr(Shape.CASELESS if _FIRST_KANA <= character < _FIRST_SURROGATE else Shape.SYMBOL), MARK
    category = unicodedata.category(character)
    if category in ("Lu", "Ll"):
        return unicodedata.normalize("NFD", character.lower())[0], UPPER if category == "Lu" else LOWER
    if category[0] in "MZ" or (character < " " and character != "\t"):
        return "\0", ACCENT if category[0] == "M" else SPACE
    if character.isascii():
        return character, DIGIT if category == "Nd" else MARK
    return _ALIKE.get(category, chr(Shape.CASELESS if category[0] == "L" else Shape.SYMBOL)), MARK


_TABLE = CharacterTable(_describe)


@kernel
def _tokenise(codes: Codes, characters: Ids, line_count: int) -> tuple[Indices, Indices]:
    starts, table = np.zeros(line_count + 1, np.int64), np.empty((4, len(codes)), np.int64)
    end = count = line = 0
    while end < len(codes):
        start, kind = end, characters[end] & KIND
        end = token_end(characters, start, len(codes), mend=False) if kind >= DIGIT else start + 1
        length = end - start
        word = value = letters = capitals = 0
        if kind == DIGIT:
            for at in range(start, end):
                value = min(value * 10 + codes[at] - 48, 10**9)
            size = Shape.DIGIT if length == 1 else Shape.NUMBER if length < 4 else Shape.LONG_NUMBER
            shape = word = (Shape.YEAR if length == 4 and 1700 <= value <= 2050 else size).value
        elif kind > DIGIT:
            for at in range(start, end):
                if characters[at] & KIND != ACCENT:
                    word = (word * 1_000_003 + (characters[at] >> KIND_BITS)) & 0xFFFFFFFF
                    value += int(characters[at] >> KIND_BITS) << 14 * (3 - letters) if letters < 4 else 0
                    letters, capitals = letters + 1, capitals + (characters[at] & KIND == UPPER)
            upper = Shape.INITIAL if letters == 1 else Shape.SHORT_CAPITALS if letters <= 3 else Shape.CAPITALS
            mixed = Shape.CAPITALISED if kind == UPPER else Shape.SHORT_LOWER if letters <= 3 else Shape.LOWER
            shape = (upper if capitals == letters else mixed).value
        else:
            shape, word = characters[start] >> KIND_BITS, np.int64(codes[start])  # type: ignore[assignment]
        if shape or (codes[start] == 10 and count == starts[line]):
            table[0, count], table[1, count], table[2, count], table[3, count] = shape, word, value, length
            count += 1
        if codes[start] == 10:
            line += 1
            starts[line] = count
    return starts, table[:, :count].copy()
