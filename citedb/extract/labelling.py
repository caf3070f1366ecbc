"""Labels every line of a document."""

from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from citedb import models
from citedb.crf.arrays import Ids
from citedb.crf.features import Features
from citedb.crf.sums import marginals
from citedb.crf.tagger import Tagger
from citedb.errors import InputError
from citedb.extract.labels.covers import cover_lines
from citedb.extract.labels.geometry import measure
from citedb.extract.labels.starts import start_features
from citedb.extract.labels.wording import Wording, read_wording, wording_features
from citedb.extract.labels.zones import zone_features
from citedb.extract.lines import MAX_CHARACTERS, REFERENCE, Flags, Floats, Indices, Label, Lines

WORDING = [label for label in Label if label <= Label.FURNITURE]
ZONES = [label for label in WORDING if label != Label.REFERENCE_MORE]
_MIN_NUMBERED = 5
_MIN_LEAD = 4.0
_MAX_LINES = 250_000
_LIST_GAP = 60
"""In lines: reference lines further apart than this belong to different lists, which may differ in style."""


class LineModel(NamedTuple):
    """The chains' states are WORDING, ZONES and REFERENCE. In the second, one state stands for all reference lines."""

    wording: Tagger
    zones: Tagger
    starts: Tagger


class Opinion(NamedTuple):
    """What the first chain makes of a document."""

    wording: Wording
    scores: Floats
    chances: Floats


class Labeller(Protocol):
    """An optional model that takes the place of the second chain."""

    def states(self, lines: Lines, features: Features, chain: Tagger) -> Ids: ...


def load_line_model() -> LineModel:
    return LineModel(*(models.load(f"lines_{name}", Tagger) for name in LineModel._fields))


def load_labeller(path: Path) -> Labeller:
    labeller: Labeller = models.load("labeller", models.optional("labeller"), path)
    return labeller


def label_lines(lines: Lines, model: LineModel | None = None, labeller: Path | None = None) -> None:
    """Fills `lines.labels`. Furniture that the reader marked stays, and the chains do not see it."""
    model = model or load_line_model()
    rows = unlabelled_rows(lines)
    if not len(rows):
        return
    if len(rows) > _MAX_LINES or len(lines.text) > MAX_CHARACTERS:
        raise InputError(f"the document has more than {_MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters")
    text = lines.take(rows)
    opinion = opinion_of(text, model.wording)
    text.labels[:] = np.array(ZONES)[zone_states(text, zone_features(text, *opinion), model.zones, labeller)]
    _complete_numbered_lists(text, opinion.wording.sequence)
    for members in lists_among(text.having(*REFERENCE)):
        text.labels[members] = model.starts.states(list_features(text, members, opinion, model.wording)) + REFERENCE[0]
    lines.labels[rows] = text.labels


def zone_states(lines: Lines, features: Features, chain: Tagger, labeller: Path | None) -> Ids:
    return load_labeller(labeller).states(lines, features, chain) if labeller else chain.states(features)


def _complete_numbered_lists(lines: Lines, sequence: Indices) -> None:
    """An item that carries on a reference list's numbering, in its type, belongs to it however it reads."""
    items, pitch = np.flatnonzero(sequence >= _MIN_NUMBERED), measure(lines).pitch
    last = -1
    for item, end in zip(items.tolist(), [*items[1:].tolist(), len(lines)], strict=False):
        label = lines.labels[item]
        follows = last >= 0 and sequence[last] == sequence[item] and lines.same_size(last, item)
        if follows and label in (Label.BODY, Label.FOOTNOTE) and lines.labels[item - 1] == REFERENCE[0]:
            goes_on = (lines.labels[item + 1 : end] == label) & (pitch[item + 1 : end] < 1.5)
            lines.labels[item : item + 1 + goes_on.cumprod().sum()] = REFERENCE[0]
        last = item if lines.labels[item] == REFERENCE[0] else -1


def unlabelled_rows(lines: Lines) -> Indices:
    """Marks a cover sheet, and returns the lines that are left for the chains."""
    lines.labels[cover_lines(lines)] = Label.COVER
    return np.flatnonzero(lines.labels < Label.FURNITURE)


def opinion_of(lines: Lines, tagger: Tagger) -> Opinion:
    wording = read_wording(lines)
    scores = tagger.scores(wording_features(wording))
    return Opinion(wording, scores, marginals(scores, np.array([0, len(lines)]), tagger.transitions))


def read_like_references(lines: Lines) -> Flags:
    """Judges each line by its words, wherever it stands."""
    if not len(lines):
        return np.zeros(0, np.bool_)
    scores = opinion_of(lines, load_line_model().wording).scores
    return scores[:, Label.REFERENCE_START] - scores[:, Label.BODY] >= _MIN_LEAD


def lists_among(references: Indices) -> list[Indices]:
    return np.split(references, np.flatnonzero(np.diff(references) > _LIST_GAP) + 1) if len(references) else []


def list_features(lines: Lines, members: Indices, opinion: Opinion, tagger: Tagger) -> Features:
    listed = lines.take(members)
    interrupted = np.diff(members, prepend=members[0]) > 1
    return start_features(listed, read_wording(listed), start_chances(opinion.scores[members], tagger), interrupted)


def start_chances(scores: Floats, tagger: Tagger) -> Floats:
    """The first chain's chance that each line starts an entry, given that all of them are references."""
    transitions = np.zeros((3, 3), np.float32)
    transitions[:2, :2] = tagger.transitions[np.ix_(REFERENCE, REFERENCE)]
    return marginals(np.ascontiguousarray(scores[:, REFERENCE]), np.array([0, len(scores)]), transitions)[:, 0]
