"""Text -> labelled spans."""

from collections.abc import Sequence

import numpy as np

from citedb import models
from citedb.crf.arrays import Ids
from citedb.crf.features import concatenate
from citedb.crf.tagger import Tagger
from citedb.extract.spans.features import token_features
from citedb.extract.spans.tokens import SpanTokens, tokenise
from citedb.records import Span

OUTSIDE = "O"


def shipped_tagger(name: str) -> Tagger:
    return models.load(name, Tagger)


def find_spans(tagger: Tagger, texts: Sequence[str]) -> list[list[Span]]:
    tokenised = [tokenise(text) for text in texts]
    batch = [token_features(tokens) for tokens in tokenised if len(tokens.starts)]
    if not batch:
        return [[] for _ in texts]
    ends = np.cumsum([len(tokens.starts) for tokens in tokenised])
    states = np.split(tagger.states(concatenate(batch)), ends[:-1])
    return [spans_of(tagger.labels, *both) for both in zip(tokenised, states, strict=True)]


def spans_of(labels: Sequence[str], tokens: SpanTokens, states: Ids) -> list[Span]:
    """States are plain labels, or labels with "B-" on a span's first token and "I-" on the others."""
    spans: list[Span] = []
    previous = OUTSIDE
    for start, end, state in zip(tokens.starts.tolist(), tokens.ends.tolist(), states.tolist(), strict=True):
        label = labels[state].removeprefix("I-")
        if label == previous != OUTSIDE:
            spans[-1] = spans[-1][0], end, label
        elif label != OUTSIDE:
            label = label.removeprefix("B-")
            spans.append((start, end, label))
        previous = label
    return spans
