"""Text -> tokens, with what can be said of each token out of context.

Words and numbers end as in `crf.tokens`, but a web or mail address is one token, which takes a pattern to find.
"""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Keys, Offsets
from citedb.crf.features import key_of
from citedb.extract.spans.cues import cue_of
from citedb.extract.spans.word_kinds import kinds_of
from citedb.records.patterns import ACCENTED_WORD
from citedb.records.text import fold

_URL, _EMAIL = r"(?:https?:|www\.)[^\s,;()]*[^\s,;().]", r"[\w.+-]{0,40}@[\w.-]*\w"
_TOKEN = re.compile(rf"(?P<gap>\s*)(?P<token>{_URL}|{_EMAIL}|{ACCENTED_WORD}|\d+|\S)")
_RUN = re.compile(r"(.)\1+")

WORD, SHAPE, OUTLINE, PREFIX, SUFFIX, LONG_SUFFIX, CUE, CASE, NAME_KIND, PLACE_KIND, COMMON_KIND = range(11)
"""Columns of `SpanTokens.traits`."""


class Case(IntEnum):
    LOWER = 0
    CAPITALISED = 1
    CAPITALS = 2
    INITIAL = 3
    NUMBER = 4
    OTHER = 5


class Gap(IntEnum):
    NONE = 0
    SPACE = 1
    LINE = 2


class SpanTokens(NamedTuple):
    traits: Keys
    """[tokens, traits]"""
    starts: Offsets
    ends: Offsets
    gaps: Keys
    """The `Gap` before each token."""


def tokenise(text: str) -> SpanTokens:
    found = _TOKEN.findall(text.rstrip())
    edges = np.fromiter(accumulate(len(part) for pair in found for part in pair), np.int64, 2 * len(found))
    traits = np.frombuffer(b"".join([_traits(word) for _, word in found]), np.uint32).reshape(-1, COMMON_KIND + 1)
    gaps = np.array([Gap.LINE if "\n" in gap else gap != "" for gap, _ in found], np.uint32)
    gaps[:1] = Gap.LINE
    return SpanTokens(traits, edges[::2], edges[1::2], gaps)


@lru_cache(maxsize=200_000)
def _traits(token: str) -> bytes:
    word = "@" if "@" in token else "www" if len(token) > 1 and ("/" in token or "." in token) else fold(token)
    if word in ("@", "www"):
        shape = word
    else:
        shape = "".join("A" if c.isupper() else "a" if c.isalpha() else "9" if c.isdigit() else c for c in token[:6])
    outline = _RUN.sub(r"\1\1", shape)
    if token.isdigit() and len(token) > 2:
        word = f"{token[:2]}{len(token)}"
    names = word, shape, outline, word[:4], word[-2:], word[-4:]
    return np.array([*map(key_of, names), cue_of(token), _case(token), *kinds_of(word)], np.uint32).tobytes()


def _case(token: str) -> Case:
    if not token[0].isalpha() or "@" in token:
        return Case.NUMBER if token.isdigit() else Case.OTHER
    if token.isupper():
        return Case.CAPITALS if len(token) > 1 else Case.INITIAL
    return Case.CAPITALISED if token[0].isupper() else Case.LOWER
