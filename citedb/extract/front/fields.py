"""Finds fields inside lines with the span tagger, which the lines' roles guide."""

from typing import NamedTuple

import numpy as np

from citedb.crf.paths import viterbi
from citedb.extract.front.roles import Front, Role
from citedb.extract.lines import REFERENCE, Lines
from citedb.extract.spans.features import token_features
from citedb.extract.spans.tagging import shipped_tagger, spans_of
from citedb.extract.spans.tokens import tokenise
from citedb.records import Span

_FAVOURED = {Role.TITLE: ["title"], Role.AUTHOR: ["author"], Role.AFFILIATION: ["affiliation", "address"]}
_FAVOUR = 3.0
_MOST_NOTES = 50


class Fields(NamedTuple):
    """The lines of the front matter but for its abstract, and spans of their text."""

    lines: Lines
    rows: list[int]
    spans: list[Span]


def read_fields(front: Front) -> Fields:
    is_note = (front.roles == Role.OTHER) & (front.lines.page <= front.lines.page[0] + 1)
    is_note[front.lines.having(*REFERENCE)] = False
    notes = np.flatnonzero(is_note)[:_MOST_NOTES]
    rows = np.union1d(notes, np.flatnonzero(np.isin(front.roles, list(_FAVOURED))))
    lines, tagger = front.lines.take(rows), shipped_tagger("header_spans")
    if not len(rows):
        return Fields(lines, [], [])
    tokens = tokenise(lines.text)
    bias = np.zeros((len(Role), len(tagger.labels)), np.float32)
    names = [label.rpartition("-")[2] for label in tagger.labels]
    bias[:, np.isin(names, ("title", "author", "abstract"))] = -_FAVOUR
    for role, labels in _FAVOURED.items():
        bias[role, np.isin(names, labels)] = _FAVOUR
    features = token_features(tokens)
    scores = tagger.scores(features) + bias[front.roles[rows][lines.starts.searchsorted(tokens.starts, "right") - 1]]
    return Fields(
        lines, rows.tolist(), spans_of(tagger.labels, tokens, viterbi(scores, features.offsets, tagger.transitions))
    )
