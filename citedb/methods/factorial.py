"""The factorial CRF: one chain for the fields, one for the parts of names, and an edge between them at each token."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from citedb.crf.arrays import Floats, Ids, Mask, Offsets
from citedb.crf.features import Features, concatenate
from citedb.crf.labels import bio_transitions
from citedb.methods.factor_graph import FactorGraph, connect, followed, propagate
from citedb.methods.graph_training import GraphWeights, fit, untied
from citedb.methods.material import Arrays, Material, window_features
from citedb.records import Span, loose
from citedb.records.names import split_names
from citedb.segment.decoding import Decoded, decode
from citedb.segment.labels import STATES, Example
from citedb.segment.lexicon import Table
from citedb.segment.model import Model
from citedb.segment.parser import Parser
from citedb.segment.tokens import ReferenceTokens, tokenise

PARTS = ("none", "given", "family", "suffix")

_FIELDS, _NAMES, _ACROSS = range(3)
_PEOPLE = ("author", "editor", "translator")
_BIO = np.where(bio_transitions(STATES), 0, -np.inf).astype(np.float32)


class FactorialParser(Parser):
    @cached_property
    def weights(self) -> GraphWeights:
        return GraphWeights.of(self.model.method)

    def decode(
        self, tokens: ReferenceTokens, bias: Floats | None = None, nbest: int = 1, settled: Table | None = None
    ) -> Decoded:
        """The N best paths of the field chain, given what the name chain tells it."""
        graph, count = self._graph(tokens, settled), len(tokens.starts)
        if bias is not None:
            graph.scores[:count] += bias
        scores = graph.scores + propagate(graph, sweeps=3).heard(graph.edges, graph.edges.kinds == _ACROSS)
        transitions = _BIO.copy()
        transitions[:-1, :-1] = graph.tables[_FIELDS]
        return decode(scores[:count], tokens.offsets, transitions, tokens.are_years(), nbest)

    def name_parts(self, tokens: ReferenceTokens) -> Ids:
        """For each token, the likeliest of PARTS."""
        totals = propagate(self._graph(tokens), sweeps=3).totals[len(tokens.starts) :]
        return np.asarray(totals.argmax(axis=1), np.int32)

    def _graph(self, tokens: ReferenceTokens, settled: Table | None = None) -> FactorGraph:
        return self.weights.added_to(_ladder(tokens.offsets), _for_both(window_features(tokens, self.model, settled)))


def train(base: Model, material: Material, iterations: int = 40) -> Arrays:
    tokens, fields = material.labelled_tokens()
    parts = np.pad(gold_parts(tokens, material), ((0, 0), (0, len(STATES) - len(PARTS))))
    graph = _ladder(tokens.offsets)
    return fit(
        graph,
        _for_both(window_features(tokens, base)),
        untied(np.isfinite(graph.tables)),
        np.concatenate([fields, parts]),
        l2=0.3,
        iterations=iterations,
        piecewise=material.piecewise,
        progress=material.progress,
    ).arrays()


def gold_parts(tokens: ReferenceTokens, material: Material) -> Mask:
    """[tokens, PARTS]. For an example without name spans, the rules of normalisation stand in."""
    gold = np.zeros((len(tokens.starts), len(PARTS)), np.bool_)
    for text, example in enumerate(material.examples):
        own = slice(tokens.offsets[text], tokens.offsets[text + 1])
        starts = tokens.starts[own] - tokens.text_offsets[text]
        known: Sequence[Span] | None = material.names[text] if material.names else None
        for start, end, part in known or ():
            gold[own, PARTS.index(part)] |= (start <= starts) & (starts < end)
        if known is None:
            _mark_by_rules(example, starts, tokens.words[own], gold[own])
    gold[:, 0] = ~gold.any(axis=1)
    return gold


def _mark_by_rules(example: Example, starts: Offsets, words: Offsets, gold: Mask) -> None:
    for start, end, label in example.spans:
        if label in _PEOPLE:
            names = split_names(example.text[start:end])
            for column, part in enumerate(PARTS[1:], 1):
                found = tokenise([loose(name).get(part, "") for name in names]).words
                gold[:, column] |= (start <= starts) & (starts < end) & np.isin(words, found)


def _ladder(offsets: Offsets) -> FactorGraph:
    """The fields' variables come first, and then the name parts'."""
    count, chained, tokens = offsets[-1], followed(offsets), np.arange(offsets[-1])
    scores = np.zeros((2 * count, len(STATES)), np.float32)
    scores[offsets[:-1][np.diff(offsets) > 0]] = _BIO[-1, :-1]
    scores[count:, len(PARTS) :] = -np.inf
    tables = np.full((3, len(STATES), len(STATES)), -np.inf)
    tables[_FIELDS] = _BIO[:-1, :-1]
    tables[_NAMES, : len(PARTS), : len(PARTS)] = tables[_ACROSS, :, : len(PARTS)] = 0
    edges = connect(
        (chained, chained + 1, _FIELDS),
        (count + chained, count + chained + 1, _NAMES),
        (tokens, count + tokens, _ACROSS),
    )
    return FactorGraph(scores, edges, tables)


def _for_both(features: Features) -> Features:
    return concatenate([features, features._replace(keys=~features.keys)])
