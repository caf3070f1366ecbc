"""Reference strings to their N best segmentations.

parses = load_parser(None).parse(["J. Doe. On cats. Mind, 12(3):1-9, 1990."])
parses.spans(0), parses.record(0), parses.confidence[0]
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from citedb import models
from citedb.crf.arrays import Floats, Ids, Offsets, offsets_of, select
from citedb.records.margins import blank_margins
from citedb.segment.confidence import confidences
from citedb.segment.decoding import WHOLE, Decoded, decode
from citedb.segment.edges import path_spans
from citedb.segment.features import Encoded
from citedb.segment.labels import LABEL_IDS, STATES
from citedb.segment.lexicon import Table
from citedb.segment.model import Model
from citedb.segment.network import TokenNetwork
from citedb.segment.parses import Parses, concatenate
from citedb.segment.tokens import ReferenceTokens, tokenise

Hint: TypeAlias = tuple[int, int, str, float]
"""Start, end, label and weight: each word that starts in the range gains so many nats for the label."""

LONGEST_TEXT = 50_000
"""Characters past this many are left unlabelled."""
MOST_ALTERNATIVES = 100

_BATCH_CHARACTERS = 300_000
_SURE = 0.95
"""A reference that the first network gets right with a lower probability goes to the others too."""


class Parser:
    reads_lists = False
    """Whether `parse_lists` can read a reference otherwise than `parse` does."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def parse(self, texts: Sequence[str], nbest: int = 1, settled: Table | None = None) -> Parses:
        """Up to `nbest` segmentations of each text. `settled` comes from `citedb.segment.lexicon.settled_names`."""
        return self.parse_given(texts, None, nbest, settled)

    def parse_given(
        self, texts: Sequence[str], hints: Sequence[Sequence[Hint]] | None, nbest: int = 1, settled: Table | None = None
    ) -> Parses:
        """The same, drawn toward each text's hints."""
        nbest, parsed = min(max(nbest, 1), MOST_ALTERNATIVES), []
        for batch in text_batches(texts, _BATCH_CHARACTERS, 1 + nbest // 10):
            tokens = tokens_of(texts[batch])
            bias = _hint_scores(tokens, hints[batch]) if hints else None
            parsed.append(self.parses(texts[batch], tokens, self.decode(tokens, bias, nbest, settled), nbest))
        return concatenate(parsed)

    def parse_lists(self, texts: Sequence[str], lists: Sequence[Hashable], nbest: int = 1) -> Parses:
        """`lists` names each text's bibliography, or is None for it."""
        return self.parse(texts, nbest)

    def parses(self, texts: Sequence[str], tokens: ReferenceTokens, decoded: Decoded, nbest: int) -> Parses:
        listed = decoded.probabilities[:nbest].T > 0
        owners, ranks = (np.ascontiguousarray(axis) for axis in np.nonzero(listed))
        spans, span_offsets = path_spans(tokens, decoded.states, owners, ranks)
        confidence = confidences(decoded, tokens.offsets, self.model.calibration)
        return Parses(
            texts,
            offsets_of(listed.sum(axis=1)),
            decoded.probabilities[ranks, owners],
            span_offsets,
            spans,
            confidence[:, WHOLE] * [len(text) <= LONGEST_TEXT for text in texts],
            confidence[:, :WHOLE].astype(np.float32),
        )

    def decode(
        self, tokens: ReferenceTokens, bias: Floats | None = None, nbest: int = 1, settled: Table | None = None
    ) -> Decoded:
        model, encoded = self.model, self.model.encode(tokens, settled)
        rows, is_year = model.features.find(encoded.keys), tokens.are_years()
        quick, *careful = model.networks
        scores = quick.scores(quick.part_vectors(rows, encoded.starts), encoded.parts, encoded.offsets)
        decoded = decode(scores if bias is None else scores + bias, tokens.offsets, quick.transitions, is_year, nbest)
        doubtful = np.flatnonzero(decoded.agreement[:, WHOLE] < _SURE)
        if careful and len(doubtful):
            chosen, offsets = select(tokens.offsets, doubtful)
            scores = (scores[chosen] + _summed_scores(careful, encoded, rows, chosen, offsets)) / len(model.networks)
            scores = scores if bias is None else scores + bias[chosen]
            again = decode(scores, offsets, model.mean_transitions(), is_year[chosen], nbest)
            decoded.overwrite(doubtful, chosen, again)
        return decoded


def tokens_of(texts: Sequence[str]) -> ReferenceTokens:
    return tokenise([blank_margins(text[:LONGEST_TEXT]) for text in texts])


def _summed_scores(
    networks: Sequence[TokenNetwork], encoded: Encoded, rows: Ids, tokens: Offsets, offsets: Offsets
) -> Floats:
    parts = encoded.parts[tokens]
    used = np.zeros(len(encoded.starts) - 1, np.bool_)
    used[parts] = True
    entries, starts = select(encoded.starts, np.flatnonzero(used))
    parts = (np.cumsum(used, dtype=np.int32) - 1)[parts]
    total = np.zeros((len(tokens), len(STATES)), np.float32)
    for network in networks:
        total += network.scores(network.part_vectors(rows[entries], starts), parts, offsets)
    return total


def _hint_scores(tokens: ReferenceTokens, hints: Sequence[Sequence[Hint]]) -> Floats:
    scores = np.zeros((len(tokens.starts), len(STATES)), np.float32)
    origins = tokens.text_offsets.tolist()
    flat = [(text, *hint) for text, own in enumerate(hints) for hint in own]
    bounds = [min(origins[text] + max(edge, 0), origins[text + 1]) for text, *edges, _, _ in flat for edge in edges]
    ranges = np.searchsorted(tokens.starts, bounds).reshape(-1, 2).tolist()
    for (first, last), (*_, label, weight) in zip(ranges, flat, strict=True):
        scores[first:last, 2 * LABEL_IDS[label] : 2 * LABEL_IDS[label] + 2] += weight
    return scores


def text_batches(texts: Sequence[str], characters: int, weight: int = 1) -> Iterator[slice]:
    """At least one, each small enough that memory does not grow with the input. A character counts `weight` times."""
    filled = np.cumsum([min(len(text), LONGEST_TEXT) + 20 for text in texts]) * weight // characters
    return starmap(slice, pairwise([0, *(np.flatnonzero(np.diff(filled)) + 1).tolist(), len(texts)]))


def load_parser(path: Path | None = None) -> Parser:
    """The shipped parser, or one that `citedb train` made."""
    return models.load("references", _parser, path)


def _parser(**arrays: Any) -> Parser:
    model = Model.of(arrays)
    parser: Parser = models.optional("parser")(model) if model.method else Parser(model)
    return parser
