"""The skip-chain CRF: edges between like tokens of one bibliography, so that clear entries settle doubtful ones.

The chain's potentials are the networks'. Only the states on a reference's likely paths take part, so the graph holds
just the doubtful tokens, their neighbours and their likes.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Mask, Offsets, owners_of, select
from citedb.crf.tokens import DIGIT, KIND
from citedb.errors import UsageError
from citedb.methods.factor_graph import FactorGraph, connect, followed, propagate, with_ends
from citedb.methods.graph_training import fit
from citedb.methods.material import Arrays, Material, marks_before, mixed
from citedb.segment.decoding import Decoded, decode
from citedb.segment.labels import STATES
from citedb.segment.model import Model
from citedb.segment.parser import MOST_ALTERNATIVES, Parser, text_batches, tokens_of
from citedb.segment.parses import Parses, concatenate
from citedb.segment.tokens import ReferenceTokens

LIKENESSES = ("word", "phrase before", "phrase after", "form", "wide form")
"""The kinds of skip edge. Kind 0 is the chain's."""

_REACH = 3
"""A doubtful token is linked to this many likes on each side."""
_GROUPS = ("author editor translator", "title", "journal", "booktitle", "date volume issue pages")
"""Fields that share their weights; the rest form one more group."""
_SLIGHT = 0.1
_BATCH_CHARACTERS = 500_000


class SkipChainParser(Parser):
    reads_lists = True

    def parse_lists(self, texts: Sequence[str], lists: Sequence[Hashable], nbest: int = 1) -> Parses:
        nbest = min(max(nbest, 1), MOST_ALTERNATIVES)
        batches = text_batches(texts, _BATCH_CHARACTERS)
        return concatenate([self._parse_linked(texts[batch], lists[batch], nbest) for batch in batches])

    def _parse_linked(self, texts: Sequence[str], lists: Sequence[Hashable], nbest: int) -> Parses:
        tokens, transitions = tokens_of(texts), self.model.mean_transitions()
        decoded = self.decode(tokens, nbest=nbest)
        graph, places = _linked(tokens, decoded, lists, transitions, self.model.method["tables"])
        heard = propagate(graph, sweeps=4).heard(graph.edges, graph.edges.kinds > 0)
        # A state that took no part gains no more than the least favoured one that did.
        heard = np.where(np.isinf(graph.scores), heard.min(axis=1, keepdims=True), heard)
        decoded.scores[places] += heard
        moved = np.ptp(heard, axis=1) > _SLIGHT
        references = np.unique(np.searchsorted(tokens.offsets, places[moved], "right") - 1)
        if len(references):
            chosen, offsets = select(tokens.offsets, references)
            again = decode(decoded.scores[chosen], offsets, transitions, tokens.are_years()[chosen], nbest)
            decoded.overwrite(references, chosen, again)
        return self.parses(texts, tokens, decoded, nbest)


def train(base: Model, material: Material, l2: float = 10.0) -> Arrays:
    """Learns how much each kind of edge favours one state at both ends."""
    if not base.networks:
        raise UsageError("The skip-chain is laid over the shipped parser or an adapted one; unset segment.model")
    tokens, gold = material.labelled_tokens()
    decoded, ties = Parser(base).decode(tokens), _ties()
    lists = material.lists or [0] * len(material.examples)
    graph, places = _linked(tokens, decoded, lists, base.mean_transitions(), np.zeros(ties.shape))
    if not graph.edges.kinds.any():
        raise UsageError("Nothing to learn: no doubtful word has its like in another reference of its bibliography")
    # Where the labels are on no likely path they are often wrong, so such a reference counts as unlabelled.
    owners = owners_of(tokens.offsets)
    gold[np.isin(owners, owners[~(gold & _live(decoded, owners)).any(axis=1)])] = True
    weights = fit(
        graph, None, ties, gold[places], l2=l2, iterations=20, piecewise=material.piecewise, progress=material.progress
    )
    return {"tables": weights.tables}


def _ties() -> Ids:
    """For each kind of skip edge and group of fields: a weight for both ends opening a field, and one for going on."""
    group_of = {label: group for group, labels in enumerate(_GROUPS) for label in labels.split()}
    weights = np.array([2 * group_of.get(state[2:], len(_GROUPS)) + (state[0] == "I") for state in STATES])
    ties, states = np.full((1 + len(LIKENESSES), len(STATES), len(STATES)), -1, np.int32), np.arange(len(STATES))
    ties[1:, states, states] = weights + (weights.max() + 1) * np.arange(len(LIKENESSES))[:, None]
    return ties


def _live(decoded: Decoded, owners: Offsets) -> Mask:
    live = np.zeros(decoded.scores.shape, np.bool_)
    ranks, tokens = np.nonzero((decoded.probabilities > 0)[:, owners])
    live[tokens, decoded.states[ranks, tokens]] = True
    return live


def _linked(
    tokens: ReferenceTokens, decoded: Decoded, lists: Sequence[Hashable], transitions: Floats, tables: Doubles
) -> tuple[FactorGraph, Offsets]:
    """The graph, and the token of each of its variables."""
    owners = owners_of(tokens.offsets)
    numbers = {name: number for number, name in enumerate(lists)}
    homes = np.array([number if name is None else numbers[name] for number, name in enumerate(lists)], np.int64)
    live = _live(decoded, owners)
    doubtful, chained = live.sum(axis=1) > 1, followed(tokens.offsets)
    chained = chained[doubtful[chained] | doubtful[chained + 1]]
    pairs = [(chained, chained + 1)]
    pairs += [_likes(mixed(keys, homes[owners]), keys != 0, doubtful, owners) for keys in _likenesses(tokens)]
    places = np.unique(np.concatenate([end for pair in pairs for end in pair]))
    edges = connect(
        *((places.searchsorted(first), places.searchsorted(second), kind) for kind, (first, second) in enumerate(pairs))
    )
    scores = np.where(live[places], with_ends(decoded.scores, tokens.offsets, transitions)[places], np.float32(-np.inf))
    tables = tables.copy()
    tables[0] = transitions[:-1, :-1]
    return FactorGraph(scores, edges, tables), places


def _likes(keys: Offsets, eligible: Mask, doubtful: Mask, owners: Offsets) -> tuple[Offsets, Offsets]:
    """Pairs of tokens with one key, in different references, of which at least one is doubtful."""
    order = np.flatnonzero(eligible & np.isin(keys, keys[doubtful]))
    order = order[np.argsort(keys[order], kind="stable")]
    first = np.concatenate([order[:-step] for step in range(1, _REACH + 1)])
    second = np.concatenate([order[step:] for step in range(1, _REACH + 1)])
    kept = (keys[first] == keys[second]) & (owners[first] != owners[second]) & (doubtful[first] | doubtful[second])
    return first[kept], second[kept]


def _likenesses(tokens: ReferenceTokens) -> list[Offsets]:
    """For each of LIKENESSES, a key that like tokens share, or zero."""
    characters, words, lengths = tokens.characters, tokens.words, tokens.ends - tokens.starts
    kinds = characters[tokens.starts] & KIND
    shapes = 8 * kinds.astype(np.int64) + np.where(kinds == DIGIT, lengths == 4, np.minimum(lengths, 2))
    before = marks_before(tokens)
    after, opens = np.roll(before, -1), before < 0

    def previous(values: Offsets) -> Offsets:
        return np.where(opens, 0, np.roll(values, 1))

    def following(values: Offsets) -> Offsets:
        return np.where(np.roll(opens, -1), 0, np.roll(values, -1))

    is_word, is_marked = (kinds > DIGIT) & (lengths > 1), (before != 0) | (after != 0)
    form = mixed(previous(shapes), before, shapes, after, following(shapes))
    return [
        mixed(words, shapes) * is_word,
        mixed(words, before, previous(words)) * is_word,
        mixed(words, after, following(words)) * is_word,
        form * is_marked,
        mixed(form, previous(form), following(form)) * is_marked,
    ]
