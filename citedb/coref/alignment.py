"""Two lists of references of one paper describe one bibliography, so their unmatched entries are paired one to one."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from citedb.coref.clustering import Weights
from citedb.coref.features import Features, are_in_one_place, by_name, count_of
from citedb.coref.graph import PairGraph, Scorer
from citedb.coref.relations import Judge, Relations
from citedb.crf.arrays import Indexes, Mask, offsets_of

_IN_BOTH = 6.5
"""The log-odds that two entries gain from being the only unmatched ones of their lists. Among n, it is log n less."""
_MARGIN = 2.0
_MOST_PAIRS = 250_000


def aligned(graph: PairGraph, label: Indexes, relations: Relations, weigh: Scorer, judge: Judge) -> Indexes:
    """The labels once the papers of each pair have gained what the pairing adds. `weigh` is the costlier judge."""
    leftovers = list(_leftovers(label, relations))
    if not leftovers:
        return label
    first = np.concatenate([np.repeat(a, len(b)) for a, b in leftovers])
    second = np.concatenate([np.tile(b, len(a)) for a, b in leftovers])
    sizes = [len(a) * len(b) for a, b in leftovers]
    gains = np.repeat([_IN_BOTH - np.log(max(len(a), len(b))) for a, b in leftovers], sizes)
    weights = graph.score(first, second)
    close = np.flatnonzero(weights + gains > -_MARGIN)
    if not len(close := close[judge(_have_a_clue, first[close], second[close])]):
        return label
    totals = np.zeros(len(weights))
    totals[close] = weigh(first[close], second[close]) + gains[close]
    gains = totals - weights
    chosen = _paired(totals, offsets_of(sizes), [len(b) for _, b in leftovers])
    return graph.clusters() if graph.favour(label, first[chosen], second[chosen], gains[chosen]) else label


def _have_a_clue(features: Features) -> Mask:
    """A scrap contradicts nothing, which does not make it the partner of what is left over."""
    of = by_name(features)
    is_named_alike = (of["authors.first_found+"] > 0) & (count_of(of["year.gap"]) <= 1)
    is_titled_alike = np.maximum(of["venue.source_found"], of["title.found+"]) > 0.6
    return np.asarray(is_named_alike | is_titled_alike | are_in_one_place(features))


def _leftovers(label: Indexes, relations: Relations) -> Iterator[tuple[Indexes, Indexes]]:
    """For each further list of a paper: a node of each paper that only the earlier ones cite, and that only it does."""
    citing = relations.citing_labels(label)
    _, once = np.unique(relations.lists, return_index=True)
    papers, counts = np.unique(citing[once], return_counts=True)
    rows = np.flatnonzero(np.isin(citing, np.intersect1d(papers[counts > 1], citing[relations.is_open])))
    rows = rows[np.argsort(-relations.entries[rows])]
    lists: dict[int, dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
    columns = citing, relations.lists, label[relations.entries], relations.entries
    for paper, own, cited, node in zip(*(column[rows].tolist() for column in columns), strict=True):
        lists[paper][own][cited] = node
    for of_paper in lists.values():
        earlier: dict[int, int] = {}
        for entries in sorted(of_paper.values(), key=lambda entries: (-len(entries), sorted(entries.values()))):
            a, b = (
                [x[cited] for cited in sorted(x.keys() - y.keys())] for x, y in ((earlier, entries), (entries, earlier))
            )
            if 0 < len(a) * len(b) <= _MOST_PAIRS:
                yield np.array(a), np.array(b)
            earlier = entries | earlier


def _paired(weights: Weights, offsets: Indexes, widths: list[int]) -> Indexes:
    """In each table of pairs, the heaviest first, while their entries are free and their weight is positive."""
    pairs = np.flatnonzero(weights > 0)
    pairs = pairs[np.argsort(-weights[pairs], kind="stable")]
    tables = np.searchsorted(offsets, pairs, side="right") - 1
    chosen, taken = [], set[tuple[int, int, int]]()
    for pair, table in zip(pairs.tolist(), tables.tolist(), strict=True):
        row, column = divmod(pair - int(offsets[table]), widths[table])
        if taken.isdisjoint(ends := ((table, 0, row), (table, 1, column))):
            taken.update(ends)
            chosen.append(pair)
    return np.array(chosen, np.int64)
