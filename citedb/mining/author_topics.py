"""The author-topic model (Rosen-Zvi et al. 2004): each word picks one of its paper's authors, who picks a topic.

It is fitted by EM, which here is a few sparse products a step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Shares = NDArray[np.float32]

_STEPS = 40
_WORDS_AT_ONCE = 100_000
_TOPIC_PRIOR, _WORD_PRIOR = 0.05, 0.01


class TopicModel(NamedTuple):
    topics_of_author: Shares
    """(authors, topics), each row summing to 1."""
    words_of_topic: Shares
    """(words, topics), each column summing to 1."""


def fit_topics(counts: csr_array, authors: csr_array, topics: int) -> TopicModel:
    """`counts` is (papers, words) and `authors` (papers, authors), with each row summing to 1."""
    model = TopicModel(np.full((authors.shape[1], topics), 1 / topics, np.float32), _first_topics(counts, topics))
    for _ in range(_STEPS):
        model = em_step(model, counts, authors)
    return model


def em_step(model: TopicModel, counts: csr_array, authors: csr_array) -> TopicModel:
    of_author, of_topic = model
    of_paper = authors @ of_author
    papers = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    likelihood = np.empty(counts.nnz, np.float32)
    for start in range(0, counts.nnz, _WORDS_AT_ONCE):
        part = slice(start, start + _WORDS_AT_ONCE)
        likelihood[part] = np.einsum("ij,ij->i", of_paper[papers[part]], of_topic[counts.indices[part]])
    surprise = csr_array((counts.data / likelihood, counts.indices, counts.indptr), shape=counts.shape)
    of_author = of_author * (authors.T @ (surprise @ of_topic)) + _TOPIC_PRIOR
    of_topic = of_topic * (surprise.T @ of_paper) + _WORD_PRIOR
    return TopicModel(of_author / of_author.sum(axis=1, keepdims=True), of_topic / of_topic.sum(axis=0))


def _first_topics(counts: csr_array, topics: int) -> Shares:
    """From a few rounds of spherical k-means on the papers, as EM from noise settles on blurred topics."""
    weighted = counts.multiply(np.log(1 + counts.shape[0] / (1 + counts.sign().sum(axis=0)))).tocsr()
    nearest = np.random.default_rng(0).integers(topics, size=counts.shape[0])
    for _ in range(15):
        centres = weighted.T @ np.eye(topics, dtype=np.float32)[nearest]
        nearest = (weighted @ (centres / np.maximum(np.linalg.norm(centres, axis=0), 1e-9))).argmax(axis=1)
    words: Shares = (counts.T @ np.eye(topics, dtype=np.float32)[nearest] + 0.1).astype(np.float32)
    words /= words.sum(axis=0)
    return words
