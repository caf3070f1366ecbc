"""Strings as flat arrays, with what the edit operations need to know at each character."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from citedb.crf.tokens import code_points
from citedb.jit import kernel
from citedb.records.text import fold

Table: TypeAlias = NDArray[np.int32]

LETTER, DIGIT, PUNCTUATION, SPACE, END = range(5)
"""Classes of characters."""

CODE, CLASS, WORD_END, NEXT_WORD, WORD, WORD_KIND, LEXICON, PARTNER, CLOSE = range(9)
"""Columns of a string's table, which has a row for each character and two past the end.

WORD_END is set throughout a word. NEXT_WORD to PARTNER are set on its first character: where the next word begins,
the word's hash, its kind, and its places (from 1) in the lexicon and among the groups of partners. CLOSE is set on an
opening bracket: where the first word after the closing one begins.
"""

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth"
_LATER_ORDINALS = "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_EQUIVALENTS = (
    "and & und et|versus vs|international intl|national natl|department dept|"
    "alpha α|beta β|gamma γ|delta δ|kappa κ|mu μ|saint st|william bill|robert bob|richard dick|james jim"
)


def partner_groups() -> list[list[str]]:
    """Words that can stand for each other."""
    numbers = [[str(n), f"{n}{('st', 'nd', 'rd')[n - 1] if n < 4 else 'th'}"] for n in range(1, 21)]
    for spellings in (f"{_ORDINALS} {_LATER_ORDINALS}", _CARDINALS, _NUMERALS):
        for group, word in zip(numbers, spellings.split(), strict=False):
            group.append(word)
    return numbers + [group.split() for group in _EQUIVALENTS.split("|")]


def normalise(text: str, longest: int) -> str:
    return " ".join(fold(text[: 2 * longest]).split())[:longest]


def codes_of(text: str) -> Table:
    return code_points(text).astype(np.int32)


def word_index(groups: Sequence[Sequence[str]]) -> Table:
    """Shape (2, words): the words' hashes in order, and the place, from 1, of each one's group."""
    entries = sorted((hash_word(codes_of(word)), place) for place, group in enumerate(groups, 1) for word in group)
    return np.array(entries, np.int32).reshape(-1, 2).T.copy()


@kernel
def hash_word(codes: Table) -> int:
    """FNV-1a, cut to 31 bits and never 0."""
    value = 2166136261
    for code in codes:
        value = ((value ^ code) * 16777619) & 0xFFFFFFFF
    return (value >> 1) | 1


@kernel
def describe(codes: Table, lexicon: Table, partners: Table) -> Table:
    length = len(codes)
    table = np.zeros((length + 2, 9), np.int32)
    for past in range(length, length + 2):
        table[past, CODE] = -1
        table[past, CLASS] = END
    next_word = word_end = length
    close = 0
    for i in range(length - 1, -1, -1):
        code = codes[i]
        table[i, CODE] = code
        table[i, CLASS] = _class_of(code)
        if code == 41 or code == 93:
            close = next_word
        elif code == 40 or code == 91:
            table[i, CLOSE] = close or length
        if table[i, CLASS] > DIGIT:
            word_end = i
            continue
        table[i, WORD_END] = word_end
        if i == 0 or _class_of(codes[i - 1]) > DIGIT:
            word = hash_word(codes[i:word_end])
            table[i, NEXT_WORD] = next_word
            table[i, WORD] = word
            table[i, WORD_KIND] = _kind_of(codes[i:word_end])
            table[i, LEXICON] = _look_up(lexicon, word)
            table[i, PARTNER] = _look_up(partners, word)
            next_word = i
    return table


@kernel
def _class_of(code: int) -> int:
    """An ampersand is a word."""
    if 97 <= code <= 122 or code == 38 or (code >= 0xC0 and not 0x2000 <= code < 0x3040):
        return LETTER
    if 48 <= code <= 57:
        return DIGIT
    return SPACE if code == 32 else PUNCTUATION


@kernel
def _kind_of(word: Table) -> int:
    """0 to 7: letters, by length. 8: a Roman numeral. 9 to 12: a number, by length. 13: letters and digits."""
    digits = romans = 0
    for code in word:
        digits += 48 <= code <= 57
        romans += code == 105 or code == 118 or code == 120
    length = len(word)
    if digits:
        return 8 + min(length, 4) if digits == length else 13
    if romans == length:
        return 8
    return length - 1 if length < 5 else min(4 + (length - 5) // 2, 7)


@kernel
def _look_up(index: Table, word: int) -> int:
    place = np.searchsorted(index[0], word)
    return int(index[1, place]) if place < index.shape[1] and index[0, place] == word else 0
