"""Gives each line of the first pages its role, with a chain over lines."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from citedb.crf.features import Features
from citedb.crf.paths import viterbi
from citedb.crf.sums import marginals
from citedb.crf.tagger import Tagger
from citedb.extract.front.features import front_features
from citedb.extract.lines import Floats, Indices, Label, Lines
from citedb.extract.spans.tokens import WORD, tokenise

_PAGES, _MOST_LINES, _MOST_CHARACTERS = 3, 170, 40_000
_MOST_HEADS = 12


class Role(IntEnum):
    OTHER = 0
    TITLE = 1
    AUTHOR = 2
    AFFILIATION = 3
    ABSTRACT = 4
    KEYWORDS = 5
    BODY = 6


STATES = [f"{part}-{role.name}" for role in Role for part in "BI"]


class Front(NamedTuple):
    lines: Lines
    roles: Indices
    chances: Floats
    """(lines, roles)"""

    def rows(self, role: Role) -> list[int]:
        rows: list[int] = np.flatnonzero(self.roles == role).tolist()
        return rows


def front_rows(lines: Lines) -> Indices:
    rows = np.flatnonzero(lines.labels < Label.FURNITURE)[:_MOST_LINES]
    rows = rows[np.cumsum(np.diff(lines.starts)[rows]) < _MOST_CHARACTERS]
    return rows[np.cumsum(np.diff(lines.page[rows], prepend=-1) > 0) <= _PAGES]


def role_features(lines: Lines, rows: Indices) -> Features:
    lengths = np.diff(lines.starts)
    tenths = np.clip(lines.size * 10, 10, 1000).round().astype(np.int64)
    body_tenths = np.bincount(tenths, lengths).argmax()
    body_font = int(np.bincount(lines.font, lengths * (tenths == body_tenths)).argmax())
    heads = " ".join(lines.line(row)[:200] for row in lines.having(Label.FURNITURE)[:_MOST_HEADS])
    return front_features(lines.take(rows), body_tenths / 10, body_font, set(tokenise(heads).traits[:, WORD].tolist()))


def read_front(lines: Lines, rows: Indices, tagger: Tagger) -> Front:
    features = role_features(lines, rows)
    chain = tagger.scores(features), features.offsets, tagger.transitions
    chances = marginals(*chain).reshape(len(rows), len(Role), 2).sum(axis=2)
    return Front(lines.take(rows), viterbi(*chain).astype(np.int64) // 2, chances)
