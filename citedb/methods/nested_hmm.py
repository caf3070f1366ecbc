"""The nested HMM: an outer model of the order of fields, and for each field an inner model of its words.

An inner state emits a word and the punctuation after it. Each is drawn down a hierarchy of classes, and each step is
smoothed by absolute discounting toward the field's own counts, and those toward the counts of all fields.
"""

from functools import cached_property

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Keys, Mask, Offsets
from citedb.crf.features import Features
from citedb.crf.tagger import Tagger
from citedb.crf.tokens import DIGIT, KIND, UPPER
from citedb.methods.material import Arrays, Material, marks_before, mixed, tagger_arrays, tagger_of
from citedb.segment.decoding import Decoded, decode
from citedb.segment.labels import LABEL_IDS, LABELS, OUTSIDE
from citedb.segment.lexicon import ROLE_BITS, ROLES, Table, key_of
from citedb.segment.model import Model
from citedb.segment.parser import Parser
from citedb.segment.tokens import ReferenceTokens

# Three parallel paths: for one word, for two, and for more.
_INNER = ("only", "first of two", "second of two", "first", "middle", "last")
_ONLY, _FIRST_OF_TWO, _SECOND_OF_TWO, _FIRST, _MIDDLE, _LAST = range(len(_INNER))
_STEPS = ((_FIRST_OF_TWO, _SECOND_OF_TWO), (_FIRST, _MIDDLE), (_MIDDLE, _MIDDLE), (_MIDDLE, _LAST))
_ENTRIES, _EXITS = [_ONLY, _FIRST_OF_TWO, _FIRST], [_ONLY, _SECOND_OF_TWO, _LAST]

_STATES = [f"{field} {inner}" for field in (*LABELS, "outside") for inner in _INNER]
_FIELDS = len(LABELS) + 1
_FIELD_OF, _INNER_OF = np.divmod(np.arange(len(_STATES)), len(_INNER))
_OUTER = np.minimum(2 * _FIELD_OF + ~np.isin(_INNER_OF, _ENTRIES), OUTSIDE).astype(np.int32)
_OF_PEOPLE = np.less_equal(_FIELD_OF, LABEL_IDS["translator"])
_DISCOUNT = 0.75
_RARE = 0.05
"""The count that stands for a step that was never seen."""


class NestedHmmParser(Parser):
    @cached_property
    def tagger(self) -> Tagger:
        return tagger_of(self.model.method)

    def decode(
        self, tokens: ReferenceTokens, bias: Floats | None = None, nbest: int = 1, settled: Table | None = None
    ) -> Decoded:
        """The search is constrained: by `bias`, to one title, and to lists of people without a year."""
        paths, years = np.concatenate(_hierarchies(tokens, self.model.roles), axis=1), tokens.are_years()
        starts = np.arange(len(paths) + 1) * paths.shape[1]
        scores = self.tagger.scores(Features(paths.ravel(), starts, tokens.offsets))
        scores[np.ix_(years, _OF_PEOPLE)] = -np.inf
        scores = scores if bias is None else scores + bias[:, _OUTER]
        return decode(scores, tokens.offsets, self.tagger.transitions, years, nbest, _OUTER)


def train(base: Model, material: Material) -> Arrays:
    tokens, gold = material.labelled_tokens()
    states = _inner_states(gold.argmax(axis=1), tokens.offsets)
    tables = [_emissions(paths, states) for paths in _hierarchies(tokens, base.roles)]
    keys, places = np.unique(np.concatenate([keys for keys, _ in tables]), return_index=True)
    weights = np.concatenate([weights for _, weights in tables])[places].astype(np.float32)
    return tagger_arrays(Tagger(_STATES, keys, weights, _transitions(states, tokens.offsets)))


def _hierarchies(tokens: ReferenceTokens, roles: Table) -> list[Keys]:
    """[tokens, levels] for the word and for the punctuation after it: keys from the root down to the thing itself."""
    kinds, lengths = (tokens.characters[tokens.starts] & KIND).astype(np.int64), tokens.ends - tokens.starts
    capitals = tokens.characters[tokens.ends - 1] & KIND == UPPER
    size = np.where(
        kinds == DIGIT, np.minimum(lengths, 5) + 5 * tokens.are_years(), np.minimum(lengths, 3) + 3 * capitals
    )
    sizes = (roles.get(tokens.words)[:, None] >> ROLE_BITS * np.arange(len(ROLES))) % (1 << ROLE_BITS)
    role = np.where(sizes.any(axis=1) & (kinds != DIGIT), sizes.argmax(axis=1), -1)
    marks = np.roll(marks_before(tokens), -1)
    found = []
    for root, levels in enumerate(((kinds, size, role, tokens.words), (np.sign(marks), marks))):
        path = [np.full(len(kinds), (root + 1) << 32)]
        for level in levels:
            path.append(mixed(path[-1], level, np.ones_like(level)))
        found.append(key_of(np.stack(path, axis=1)))
    return found


def _emissions(paths: Keys, states: Offsets) -> tuple[Keys, Doubles]:
    """Weights whose sum over the known nodes of a path is its log probability in each state.

    A node's weight holds the chance of an unknown child, which the weight of a known child takes back.
    """
    keys, weights = [np.unique(paths[:, 0])], [np.zeros((1, len(_STATES)))]
    for level in range(1, paths.shape[1]):
        children, first, child_of = np.unique(paths[:, level], return_index=True, return_inverse=True)
        # Each parent has one more child, which stands for all that were never seen.
        parents = np.concatenate([np.searchsorted(keys[-1], paths[first, level - 1]), np.arange(len(keys[-1]))])
        counts = np.zeros((len(parents), len(_STATES)))
        np.add.at(counts, (child_of, states), 1)
        by_field = counts.reshape(len(counts), _FIELDS, -1).sum(axis=2)
        chances = np.where(counts.any(axis=1), 1, np.bincount(parents)[parents])[:, None].astype(np.float64)
        chances = _discounted(counts.sum(axis=1, keepdims=True), parents, chances / _by_parent(chances, parents))
        chances = _discounted(counts, parents, _discounted(by_field, parents, chances)[:, _FIELD_OF])
        known, unknown = np.split(np.log(chances), [len(children)])
        weights[-1] += unknown
        keys.append(children)
        weights.append(known - unknown[parents[: len(children)]])
    return np.concatenate(keys), np.concatenate(weights)


def _by_parent(values: Doubles | Mask, parents: Offsets) -> Doubles:
    sums = np.zeros((parents.max() + 1, values.shape[1]))
    np.add.at(sums, parents, values.astype(np.float64))
    return sums[parents]


def _discounted(counts: Doubles, parents: Offsets, backoff: Doubles) -> Doubles:
    """Takes a fixed amount from each count, and shares it among a parent's children as `backoff` does."""
    totals, freed = _by_parent(counts, parents), _DISCOUNT * _by_parent(counts > 0, parents)
    return np.where(totals > 0, (np.maximum(counts - _DISCOUNT, 0) + freed * backoff) / np.maximum(totals, 1), backoff)


def _inner_states(outer: Offsets, offsets: Offsets) -> Offsets:
    opens = (outer % 2 == 0) & ~((outer == OUTSIDE) & (np.roll(outer, 1) == OUTSIDE))
    opens[offsets[:-1][offsets[:-1] < len(outer)]] = True
    runs = np.cumsum(opens) - 1
    lengths, closes = np.bincount(runs)[runs], np.roll(opens, -1)
    longer = np.where(opens, _FIRST, np.where(closes, _LAST, _MIDDLE))
    inner = np.select([lengths == 1, lengths == 2], [_ONLY, np.where(opens, _FIRST_OF_TWO, _SECOND_OF_TWO)], longer)
    states: Offsets = outer // 2 * len(_INNER) + inner
    return states


def _transitions(states: Offsets, offsets: Offsets) -> Floats:
    """Between fields, the outer model's chance of the next field times that field's chance of the path."""
    edge = len(_STATES)
    walk: Ids = np.insert(states, offsets, edge).astype(np.int32)
    counts = np.zeros((edge + 1, edge + 1))
    np.add.at(counts, (walk[:-1], walk[1:]), 1)
    fields, inner = np.append(_FIELD_OF, _FIELDS), np.append(_INNER_OF, _ONLY)
    crossing = np.isin(inner, _EXITS)[:, None] & np.isin(inner, _ENTRIES)
    order = np.full((_FIELDS + 1, _FIELDS + 1), _RARE)
    np.add.at(order, (fields[:, None], fields), counts * crossing)
    order[_FIELDS - 1, _FIELDS - 1] = 0  # Words outside every field form one run.
    entered = (counts.sum(axis=0) + 10 * _RARE) * np.isin(inner, _ENTRIES)
    chances = crossing * (order / order.sum(axis=1, keepdims=True))[np.ix_(fields, fields)]
    chances *= entered / np.bincount(fields, entered)[fields]
    for source, target in _STEPS:
        cells = np.flatnonzero(source == _INNER_OF), np.flatnonzero(target == _INNER_OF)
        chances[cells] = counts[cells] + 10 * _RARE
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)
    return logs
