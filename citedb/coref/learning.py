"""Learning the pair model from rows with a `cluster`, and scoring a partition against such rows."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import comb
from typing import NamedTuple

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.canopies import candidate_pairs, canopies_of, distinct_pairs
from citedb.coref.clustering import Weights
from citedb.coref.features import GROUP_OF, GROUPS, SIGNS, Features, pair_features
from citedb.coref.graph import node_canopies
from citedb.coref.model import OTHER_DOI, PairModel
from citedb.coref.network import fitted, probability
from citedb.coref.nodes import nodes_of
from citedb.crf.arrays import Floats, Indexes, distinct
from citedb.errors import InputError

_FULL_SIZE = 6
_ANCHOR = 0.1


class Examples(NamedTuple):
    first: Indexes
    """Mentions."""
    second: Indexes
    features: Features
    targets: Floats
    weights: Weights


def examples_of(blocked: Blocked, clusters: Indexes, model: PairModel) -> Examples:
    """The pairs that resolving would score: neighbours in the canopies, and members of one cluster.

    A mention's pairs have a bounded weight in all, so that one giant cluster cannot decide the model.
    """
    nodes = nodes_of(blocked, clusters)
    count = len(nodes.rows)
    mention_of = np.empty(count, np.int64)
    mention_of[nodes.node_of] = np.arange(len(clusters))
    cluster = clusters[mention_of]
    neighbours = candidate_pairs(node_canopies(blocked, nodes), most=24, window=40)
    members = candidate_pairs(canopies_of(np.arange(count), cluster, count), most=4)
    first, second = distinct_pairs(*(np.concatenate(ends) for ends in zip(neighbours, members, strict=True)))
    close, features = pair_features(blocked.profiles, model.vocabulary, nodes.rows[first], nodes.rows[second])
    is_open = features[:, OTHER_DOI] == 0
    first, second = first[close[is_open]], second[close[is_open]]
    size = np.bincount(cluster)[cluster]
    weights = np.minimum(1, _FULL_SIZE / np.sqrt(size[first] * size[second]))
    targets = (cluster[first] == cluster[second]).astype(np.float32)
    return Examples(mention_of[first], mention_of[second], features[is_open], targets, weights)


def adapted(model: PairModel, blocked: Blocked, clusters: Sequence[Hashable]) -> PairModel:
    """The model trained further on these mentions, while held to its old verdicts on pairs unlike theirs."""
    examples = examples_of(blocked, distinct(clusters)[1], model)
    if not examples.targets.any():
        raise InputError("no two different rows share a `cluster` and some words, so there is nothing to learn from")
    rng = np.random.default_rng(0)
    drawn = examples.features[rng.integers(len(examples.targets), size=(2, 20_000))]
    mixed = np.where((rng.random((drawn.shape[1], len(GROUPS))) < 0.5)[:, GROUP_OF], drawn[0], drawn[1])
    network = fitted(
        model.network,
        np.concatenate([examples.features, mixed]),
        np.concatenate([examples.targets, probability(model.network.log_odds(mixed)).astype(np.float32)]),
        np.concatenate([examples.weights / examples.weights.sum(), np.full(len(mixed), _ANCHOR / len(mixed))]),
        SIGNS,
        steps=min(1000 + len(examples.targets) // 20, 5000),
        rate=0.002,
    )
    return replace(model, network=network)


def cluster_scores(
    gold: Sequence[Hashable], found: Sequence[Hashable], tables: Sequence[Hashable] | None = None
) -> dict[str, float]:
    """Pairwise F1, precision and recall, and the share of gold clusters recovered exactly, in percent.

    With `tables`, only pairs across two tables are labelled, and only they count.
    """

    def pairs(*columns: Sequence[Hashable]) -> int:
        return sum(comb(size, 2) for size in Counter(zip(*columns, strict=True)).values())

    hits, wanted, claimed = (
        pairs(*columns) - (pairs(*columns, tables) if tables else 0) for columns in ((gold, found), (gold,), (found,))
    )
    shares = {"pair_f1": (2 * hits, wanted + claimed), "precision": (hits, claimed), "recall": (hits, wanted)}
    if not tables:
        gold_sizes, found_sizes, both = Counter(gold), Counter(found), Counter(zip(gold, found, strict=True))
        shares["exact"] = sum(size == gold_sizes[a] == found_sizes[b] for (a, b), size in both.items()), len(gold_sizes)
    return {name: round(100 * part / whole, 2) if whole else 100.0 for name, (part, whole) in shares.items()}
