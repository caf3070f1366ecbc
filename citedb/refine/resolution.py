"""What segmentation, coreference and refinement together conclude about a batch of mentions."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class DoubtfulPair(NamedTuple):
    """Two mentions whose being together, or apart, was a close call."""

    first: int
    second: int
    probability: float


@dataclass(slots=True)
class Resolution:
    """Mentions are numbered by their place in the batch, and papers from 0.

    Records and spans are UTF-8 JSON, which is what the database takes, at a fifth of the memory of dicts.
    """

    paper_of: NDArray[np.int64]
    mention_confidence: NDArray[np.float64]
    """The probability that the mention belongs to its paper."""
    spans: list[bytes | None]
    """After refinement. None for a mention that came with a record."""
    mention_records: list[bytes]
    exemplar_rank: NDArray[np.int64]
    """Within a paper, from 0: the order in which mentions are best kept to stand for it in later runs."""
    paper_records: list[bytes]
    paper_confidence: NDArray[np.float64]
    versions: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of papers that are versions of one work."""
    doubtful: list[DoubtfulPair] = field(default_factory=list)
