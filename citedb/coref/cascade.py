"""The costly second look at pairs that the cheap features leave undecided: N-best lists, then the CRF edit distance."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from citedb.coref.blocking import Blocked, without_marker
from citedb.coref.canopies import pair_codes
from citedb.coref.clustering import APART, Weights
from citedb.coref.confidence import paper_links
from citedb.coref.edit_distance.model import LONGEST_SOURCE, Field, load_edit_model, names_as_text
from citedb.coref.graph import PairGraph
from citedb.coref.model import LIMIT, PairModel, load_pair_model
from citedb.coref.network import probability
from citedb.coref.profiles import STUB, profiles_of
from citedb.crf.arrays import Doubles, Indexes, offsets_of, owners_of, places_within, ranges
from citedb.records import Record
from citedb.records.mentions import MentionTable
from citedb.records.stubs import source_of
from citedb.segment.mentions import record_of
from citedb.segment.parser import load_parser
from citedb.settings.root import Settings

EDITS: tuple[Field, ...] = "title", "authors", "venue", "authors", "source"
"""The last two are for a pair with a stub, which names one author."""
UNDECIDED = 2.0
"""Weights within this of zero are close calls."""

_KEYS: dict[Field, str] = {"title": "title", "authors": "author", "venue": "container-title"}
_MOST_OF_A_NODE = 4
_SURE_PARSE = 0.8
_LEAST_SHARE = 0.05
_CHUNK = 2000


class Task(NamedTuple):
    sides: MentionTable
    sorts: Indexes
    first: Indexes
    second: Indexes
    settings: Settings


def close_calls(graph: PairGraph, label: Indexes, among: Indexes | None = None) -> Indexes:
    """The undecided edges that hold a node weakly in its paper or two papers weakly apart; a few for each node.

    With `among`, only those that touch one of these nodes.
    """
    first, second = graph.ends
    edges = np.flatnonzero(np.abs(graph.weights) < UNDECIDED)
    edges = edges[~np.isin(graph.codes[edges], graph.overruled)]
    if among is not None:
        edges = edges[np.isin(first[edges], among) | np.isin(second[edges], among)]
    is_inner = label[first] == label[second]
    support = np.bincount(np.append(first[is_inner], second[is_inner]), np.tile(graph.weights[is_inner], 2), len(label))
    between = paper_links(graph, label)
    near = pair_codes(label[between.first], label[between.second])[between.mean > -UNDECIDED]
    first, second = first[edges], second[edges]
    is_weak = np.minimum(support[first], support[second]) < 2 * UNDECIDED
    edges = edges[np.where(is_inner[edges], is_weak, np.isin(pair_codes(label[first], label[second]), near))]
    return edges[places_within(graph.ends[1][edges]) < _MOST_OF_A_NODE]


def tasks_for(blocked: Blocked, first: Indexes, second: Indexes, settings: Settings) -> Iterator[Task]:
    """`first` and `second` are rows of the table."""
    for start in range(0, len(first), _CHUNK):
        pairs = np.stack([first[start : start + _CHUNK], second[start : start + _CHUNK]])
        rows, ends = np.unique(pairs.ravel(), return_inverse=True)
        sorts = blocked.profiles.sorts[rows].astype(np.int64)
        yield Task(blocked.mentions[rows], sorts, ends[: pairs.shape[1]], ends[pairs.shape[1] :], settings)


def second_look(task: Task) -> Weights:
    model, coref = load_pair_model(task.settings.coref.model), task.settings.coref
    records = list(map(orjson.loads, task.sides.record))
    weights = integrated_weights(model, task, records)
    if coref.edit_distance:
        close = np.flatnonzero(np.abs(weights) < UNDECIDED)
        evidence = edit_evidence(records, task.sorts, task.first[close], task.second[close])
        weights[close] += (evidence[:, : len(model.edit_weights)] * model.edit_weights).sum(axis=1)
    return weights


def integrated_weights(model: PairModel, task: Task, records: Sequence[Record]) -> Weights:
    """The log-odds of each pair, with its probability averaged over the parses of both sides."""
    lists = _parse_lists(task.sides, records, task.settings.segment.model, task.settings.coref.nbest)
    shares, readings, texts = zip(*(entry for entries in lists for entry in entries), strict=True)
    sizes = np.array([len(entries) for entries in lists])
    starts, offsets = offsets_of(sizes), offsets_of(sizes[task.first] * sizes[task.second])
    pair = owners_of(offsets)
    left, right = np.divmod(ranges(0, np.diff(offsets)), sizes[task.second[pair]])
    left, right = starts[task.first[pair]] + left, starts[task.second[pair]] + right
    weights = model.weights(profiles_of(readings, texts, np.repeat(task.sorts, sizes).tolist()), left, right)
    share = np.array(shares)[left] * np.array(shares)[right]
    odds = np.bincount(pair, share * probability(weights)) / np.bincount(pair, share * probability(-weights))
    return np.where(weights[offsets[:-1]] <= APART, APART, np.log(odds.clip(np.exp(-LIMIT), np.exp(LIMIT))))


def edit_evidence(records: Sequence[Record], sorts: Indexes, first: Indexes, second: Indexes) -> Doubles:
    """(pairs, EDITS): the CRF's verdict, from -1 to 1, or 0 where a value is missing or the two are equal."""
    wanted: list[list[tuple[int, str, str]]] = [[] for _ in EDITS]
    for row, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        for column, x, y in edited_pairs(records[a], records[b], sorts[a] == STUB, sorts[b] == STUB):
            if x and y and (EDITS[column] == "source" or x.lower() != y.lower()):
                wanted[column].append((row, x, y))
    evidence = np.full((len(first), len(EDITS)), -np.inf)
    for column, listed in enumerate(wanted):
        if listed:
            rows, firsts, seconds = zip(*listed, strict=True)
            verdicts = np.tanh(load_edit_model(EDITS[column]).log_odds(firsts, seconds) / 4)
            np.maximum.at(evidence[:, column], list(rows), verdicts)
    return np.where(np.isinf(evidence), 0, evidence)


def edited_pairs(a: Record, b: Record, a_is_stub: bool, b_is_stub: bool) -> Iterator[tuple[int, str, str]]:
    """A place in EDITS, and the strings to compare. A stub's source may stand for any of several fields."""
    if not a_is_stub and not b_is_stub:
        yield from ((column, edited_value(a, name), edited_value(b, name)) for column, name in enumerate(_KEYS))
        return
    yield 3, names_as_text(a.get("author", ())[:1]), names_as_text(b.get("author", ())[:1])
    for key in "title", "container-title", "collection-title":
        x, y = (source_of(a), b.get(key, "")) if a_is_stub else (a.get(key, ""), source_of(b))
        yield 4, str(x)[:LONGEST_SOURCE], str(y)[:LONGEST_SOURCE]


def edited_value(record: Record, name: Field) -> str:
    return names_as_text(record.get("author", ())) if name == "authors" else str(record.get(_KEYS[name], ""))


def _parse_lists(
    sides: MentionTable, records: Sequence[Record], parser: Path | None, nbest: int
) -> list[list[tuple[float, Record, str | None]]]:
    """For each side: each parse's probability, its record, and the text to profile beside it."""
    spans = [data and orjson.loads(data) for data in sides.spans]
    lists = [
        [(1.0, record, without_marker(text, best))]
        for text, record, best in zip(sides.text, records, spans, strict=True)
    ]
    unsure = [at for at, sure in enumerate(sides.parse_confidence) if spans[at] and sure < _SURE_PARSE]
    if nbest == 1 or not unsure:
        return lists
    parses = load_parser(parser).parse([sides.text[at] or "" for at in unsure], nbest)
    for index, (at, text) in enumerate(zip(unsure, parses.texts, strict=True)):
        best, *others = parses.probabilities(index)
        for rank, share in enumerate(others, 1):
            if share >= _LEAST_SHARE * best:
                other = parses.spans(index, rank)
                lists[at].append(
                    (share / best, record_of(text, other, sides.inherited[at]), without_marker(text, other))
                )
    return lists
