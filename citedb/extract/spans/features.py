"""Features as matrices of hashed keys, a row for each token or run of tokens. A key of 0 is no feature.

The hash is not that of `columns.FeatureTable`, and the shipped weights of each depend on their own.
"""

from collections.abc import Sequence

import numpy as np

from citedb.crf.arrays import Keys, Offsets, offsets_of
from citedb.crf.features import Features, key_of
from citedb.extract.columns import Column, bucket, last_nonzero, latest, shifted
from citedb.extract.spans.cues import Cue
from citedb.extract.spans.tokens import (
    CASE,
    COMMON_KIND,
    CUE,
    NAME_KIND,
    OUTLINE,
    PLACE_KIND,
    WORD,
    Case,
    Gap,
    SpanTokens,
)

_CUE_BITS = np.array([int(cue) for cue in Cue], np.uint32)
_COMMA = key_of(",")
_SEPARATORS = np.array([key_of(mark) for mark in ",;:()"], np.uint32)
_HEADINGS = int(Cue.ABSTRACT | Cue.KEYWORDS | Cue.INTRODUCTION)
_COUNTS = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30)


def pair(first: Column, second: Column) -> Keys:
    """A key for two values together."""
    mixed = (first.astype(np.uint32) + np.uint32(1)) * np.uint32(0x9E3779B1)
    keys: Keys = (mixed ^ mixed >> np.uint32(15)) + second.astype(np.uint32)
    return keys


def keyed(columns: Sequence[Column], family: str) -> Keys:
    """[rows, columns]: one key for each value of each column."""
    values = np.column_stack(columns).astype(np.uint32)
    return pair(np.arange(values.shape[1], dtype=np.uint32) + np.uint32(key_of(family) >> 1), values * np.uint32(40503))


def cue_keys(cues: Keys, family: str) -> Keys:
    return np.where(cues[:, None] & _CUE_BITS, pair(_CUE_BITS, np.array(key_of(family))), 0).astype(np.uint32)


def as_features(keys: Keys) -> Features:
    """One sequence."""
    return Features(keys[keys != 0], offsets_of(np.count_nonzero(keys, axis=1)), np.array([0, len(keys)]))


class Runs:
    """What the tokens of each line or phrase have in common."""

    def __init__(self, tokens: SpanTokens, starts: Offsets) -> None:
        traits, case = tokens.traits, tokens.traits[:, CASE]
        self.starts, self.lengths = starts, np.diff(starts, append=len(traits))
        is_word = case <= Case.INITIAL
        is_name = (case == Case.INITIAL) | (is_word & (case != Case.LOWER) & (traits[:, NAME_KIND] > 2))
        is_common, is_place = traits[:, COMMON_KIND] > 1, (traits[:, PLACE_KIND] > 1) & (case != Case.LOWER)
        counted = (is_word, case == Case.LOWER, case == Case.CAPITALS, is_name, is_common, is_place)
        counts = np.add.reduceat(
            np.column_stack((*counted, case == Case.NUMBER, traits[:, WORD] == _COMMA)).astype(np.int64), starts
        )
        self.words = bucket(counts[:, 0], _COUNTS)
        shares = np.ceil(counts[:, 1:6] * 4.99 / np.maximum(counts[:, :1], 1) - 0.01).astype(np.int64)
        self.lower, self.capitals, self.names, self.common, self.places = shares.T
        self.numbers, self.commas = np.minimum(counts[:, 6:], 4).T
        self.cues: Keys = np.bitwise_or.reduceat(traits[:, CUE], starts)
        self.first, self.last = traits[starts], traits[starts + self.lengths - 1]
        self.second = traits[starts + (self.lengths > 1)]
        self.heading = np.where(self.first[:, CASE] >= Case.INITIAL, self.second[:, CUE], self.first[:, CUE])
        self.heading &= _HEADINGS

    def own_keys(self, family: str) -> Keys:
        columns = (
            *(self.first[:, WORD], self.last[:, WORD], self.first[:, CUE], self.last[:, OUTLINE]),
            pair(self.first[:, OUTLINE], self.second[:, OUTLINE]),
            *(pair(self.words // 2, share) for share in (self.lower, self.names)),
            *(self.capitals, pair(self.common, self.names), self.places, self.numbers, self.commas),
        )
        return np.hstack((keyed(columns, family), cue_keys(self.cues, family)))

    def joint_keys(self, family: str) -> Keys:
        opening = self.first[:, CASE]
        columns = (
            *(pair(self.cues, opening), pair(self.cues, self.words // 2), pair(self.last[:, CUE], opening)),
            *(pair(self.last[:, PLACE_KIND], self.words), pair(self.first[:, WORD], self.second[:, WORD])),
            *(self.second[:, WORD], pair(pair(self.capitals, self.numbers), self.words // 2)),
            pair(self.first[:, NAME_KIND] * 8 + self.last[:, NAME_KIND], self.words),
        )
        return keyed(columns, f"joint {family}")

    def neighbour_keys(self, family: str) -> Keys:
        brief = (
            np.column_stack((self.cues, pair(self.lower // 2, self.words // 3), self.names, self.first[:, WORD])) + 1
        )
        return keyed((shifted(brief, -1), shifted(brief, 1), shifted(self.last[:, WORD], -1)), f"by {family}")

    def order_keys(self) -> Keys:
        """Where each line stands among the headings."""
        place = bucket(np.arange(len(self.starts)), _COUNTS)
        heading, has_abstract = last_nonzero(self.heading), (self.heading == Cue.ABSTRACT).any()
        since = np.minimum(np.arange(len(heading)) - np.maximum(latest(self.heading != 0), 0), 4)
        seen = np.bitwise_or.accumulate(self.cues) & int(Cue.INSTITUTION | Cue.UNIT | Cue.EMAIL)
        return keyed((place, pair(heading, since), heading + has_abstract, shifted(seen, -1)), "order")

    def spread(self, keys: Keys) -> Keys:
        return np.repeat(keys, self.lengths, axis=0)


def token_features(tokens: SpanTokens) -> Features:
    traits, gap = tokens.traits, tokens.gaps
    word, outline, case = traits[:, WORD], traits[:, OUTLINE], traits[:, CASE]
    near = traits[:, [WORD, OUTLINE, CUE, NAME_KIND, PLACE_KIND]] + np.uint32(1)
    before, after, gap_after = shifted(near, -1), shifted(near, 1), shifted(gap, 1)
    own = (
        *(traits, before, after, shifted(near[:, :3], -2), shifted(near[:, :3], 2), shifted(word, -3)),
        *(pair(before[:, 0], word), pair(word, after[:, 0]), pair(pair(before[:, 1], outline), after[:, 1])),
        *(pair(outline, gap * 3 + gap_after), pair(case, traits[:, NAME_KIND] * 8 + traits[:, COMMON_KIND])),
        pair(last_nonzero(traits[:, CUE]), case),
    )
    separates = np.isin(word, _SEPARATORS)
    lines = Runs(tokens, np.flatnonzero(gap == Gap.LINE))
    phrases = Runs(tokens, np.flatnonzero((gap == Gap.LINE) | separates | shifted(separates, -1)))
    keys = [keyed(own, "token"), phrases.spread(phrases.own_keys("phrase"))]
    keys.append(phrases.spread(phrases.joint_keys("phrase")))
    if len(lines.starts) > 1:
        keys.append(lines.spread(lines.joint_keys("line")))
        keys.append(lines.spread(np.hstack((lines.own_keys("line"), lines.neighbour_keys("line"), lines.order_keys()))))
    else:
        left = np.minimum(np.cumsum(separates[::-1])[::-1], 4)
        keys.append(keyed((pair(np.minimum(np.cumsum(separates), 3), left),), "place"))
    return as_features(np.hstack(keys))
