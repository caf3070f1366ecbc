"""What the optional parsers learn from, and the features that the linear ones share."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import orjson

from citedb.crf.arrays import Mask, Offsets, offsets_of, select
from citedb.crf.features import Features
from citedb.crf.tagger import Tagger
from citedb.crf.tokens import KIND, MARK
from citedb.crf.training import Progress
from citedb.errors import InputError
from citedb.records import Span
from citedb.records.encoding import read_text
from citedb.segment.features import AFTER, BEFORE, SETTING, WORD
from citedb.segment.labels import STATES, Example
from citedb.segment.learning import gold_states
from citedb.segment.lexicon import Table
from citedb.segment.model import Model
from citedb.segment.parser import tokens_of
from citedb.segment.tokens import ReferenceTokens

Arrays: TypeAlias = dict[str, Any]

# How far away a token is, and which of its parts is seen.
_WINDOW = ((0, WORD), (0, BEFORE), (0, AFTER), (0, SETTING), (-1, WORD), (1, WORD))
_SALT = 0x9E3779B1


class Material(NamedTuple):
    examples: Sequence[Example]
    lists: Sequence[Hashable] = ()
    """Each example's bibliography."""
    names: Sequence[Sequence[Span] | None] = ()
    """Each example's `given`, `family` and `suffix` spans, where they are known."""
    piecewise: bool = False
    progress: Progress | None = None

    def labelled_tokens(self) -> tuple[ReferenceTokens, Mask]:
        tokens = tokens_of([example.text for example in self.examples])
        return tokens, np.eye(len(STATES), dtype=np.bool_)[gold_states(tokens, self.examples)]


def read_annotations(path: Path) -> list[tuple[str, Sequence[Span] | None]]:
    """For each row of a JSON Lines file that `read_examples` took: its `doc` or else its `source`, and its `names`."""
    content, found = read_text(path), []
    for number, line in enumerate(content.split("\n") if content.lstrip().startswith("{") else (), 1):
        if line.strip():
            row = orjson.loads(line)
            found.append((str(row.get("doc") or row.get("source")), _name_spans(row.get("names"), number)))
    return found


def _name_spans(given: Any, number: int) -> Sequence[Span] | None:
    if given is None:
        return None
    spans = []
    for span in given if isinstance(given, list) else [given]:
        match span:
            case [int(start), int(end), "given" | "family" | "suffix" as part]:
                spans.append((start, end, part))
            case _:
                raise InputError(f'line {number}: {span!r:.60} is not a [start, end, "given", "family" or "suffix"]')
    return spans


def window_features(tokens: ReferenceTokens, model: Model, settled: Table | None = None) -> Features:
    """The features that the networks have for a token, and those of the words on either side."""
    encoded = model.encode(tokens, settled)
    lengths, places = np.diff(tokens.offsets), np.arange(len(tokens.starts))
    first, end = np.repeat(tokens.offsets[:-1], lengths), np.repeat(tokens.offsets[1:], lengths)
    empty, parts = len(encoded.starts) - 1, np.empty((len(places), len(_WINDOW)), np.int64)
    for column, (step, part) in enumerate(_WINDOW):
        inside = (first <= places + step) & (places + step < end)
        parts[:, column] = np.where(inside, np.roll(encoded.parts[:, part], -step), empty)
    entries, starts = select(np.append(encoded.starts, encoded.starts[-1]), parts.ravel())
    salts = (np.tile(np.arange(len(_WINDOW)), len(places)) * _SALT).astype(np.uint32)
    sizes = np.diff(starts)
    keys = encoded.keys[entries] ^ np.repeat(salts, sizes)
    return Features(keys, offsets_of(sizes.reshape(parts.shape).sum(axis=1)), tokens.offsets)


def marks_before(tokens: ReferenceTokens) -> Offsets:
    """A number for the punctuation before each token: 0 for none, and -1 at the start of a reference."""
    codes = np.where(tokens.characters & KIND == MARK, tokens.characters.astype(np.int64) ** 2, 0)
    sums = np.concatenate([[0], np.cumsum(codes)])
    marks: Offsets = sums[tokens.starts] - np.roll(sums[tokens.ends], 1)
    marks[tokens.offsets[:-1][np.diff(tokens.offsets) > 0]] = -1
    return marks


def mixed(first: Offsets, *others: Offsets) -> Offsets:
    """A hash of each row of the columns."""
    for other in others:
        first = (first ^ first >> 29) * 0x2545F4914F6CDD1D + other
    return first


def tagger_arrays(tagger: Tagger) -> Arrays:
    arrays = {"labels": np.array(tagger.labels), "keys": tagger.index.keys}
    return arrays | {"weights": tagger.weights, "transitions": tagger.transitions}


def tagger_of(arrays: Arrays) -> Tagger:
    return Tagger(arrays["labels"], arrays["keys"], arrays["weights"], arrays["transitions"])
