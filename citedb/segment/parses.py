"""The segmentations of a batch of references, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Offsets, offsets_of, owners_of
from citedb.records import Record, Span
from citedb.records.from_spans import to_record
from citedb.segment.labels import LABELS


@dataclass(slots=True)
class Parses:
    """Each text has one or more paths, best first, and each path has spans in the order of the text."""

    texts: Sequence[str]
    path_offsets: Offsets
    """Where each text starts among the paths."""
    path_probabilities: Doubles
    span_offsets: Offsets
    """Where each path starts among the spans."""
    span_rows: Ids
    """[spans, 3]: start, end and the label's place in `LABELS`."""
    confidence: Doubles
    """The calibrated probability that every core field of the best path is right."""
    label_confidence: Floats
    """[texts, labels]: the same for each label that the best path has."""

    def __len__(self) -> int:
        return len(self.texts)

    def probabilities(self, index: int) -> list[float]:
        """The model's probability for each of a text's segmentations."""
        found: list[float] = self.path_probabilities[self.path_offsets[index] : self.path_offsets[index + 1]].tolist()
        return found

    def spans(self, index: int, rank: int = 0) -> list[Span]:
        path = self.path_offsets.item(index) + rank
        if not 0 <= rank < self.path_offsets.item(index + 1) - self.path_offsets.item(index):
            raise IndexError(f"text {index} has no segmentation of rank {rank}")
        rows = self.span_rows[self.span_offsets.item(path) : self.span_offsets.item(path + 1)].tolist()
        return [(start, end, LABELS[label]) for start, end, label in rows]

    def record(self, index: int, rank: int = 0) -> Record:
        return to_record(self.texts[index], self.spans(index, rank))

    def field_confidence(self, index: int) -> dict[str, float]:
        """By label."""
        path = self.path_offsets.item(index)
        labels = self.span_rows[self.span_offsets.item(path) : self.span_offsets.item(path + 1), 2].tolist()
        return {LABELS[label]: round(self.label_confidence.item(index, label), 3) for label in labels}

    def best_spans(self) -> list[list[Span]]:
        """`spans` for every text, at a third of the cost."""
        starts, ends, labels = self.span_rows.T
        spans = list(zip(starts.tolist(), ends.tolist(), _LABEL_OBJECTS[labels].tolist(), strict=True))
        return [spans[first:last] for first, last in self._best_bounds()]

    def field_confidences(self) -> list[dict[str, float]]:
        """`field_confidence` for every text, at a third of the cost."""
        labels = self.span_rows[:, 2]
        owners = owners_of(self.span_offsets[self.path_offsets])
        values = self.label_confidence[owners, labels].astype(np.float64).round(3)
        pairs = list(zip(_LABEL_OBJECTS[labels].tolist(), values.tolist(), strict=True))
        return [dict(pairs[first:last]) for first, last in self._best_bounds()]

    def _best_bounds(self) -> "zip[tuple[int, int]]":
        best = self.path_offsets[:-1]
        return zip(self.span_offsets[best].tolist(), self.span_offsets[best + 1].tolist(), strict=True)


_LABEL_OBJECTS = np.array(LABELS, object)


def concatenate(batches: Sequence[Parses]) -> Parses:
    if len(batches) == 1:
        return batches[0]
    return Parses(
        [text for batch in batches for text in batch.texts],
        offsets_of(np.concatenate([np.diff(batch.path_offsets) for batch in batches])),
        np.concatenate([batch.path_probabilities for batch in batches]),
        offsets_of(np.concatenate([np.diff(batch.span_offsets) for batch in batches])),
        np.concatenate([batch.span_rows for batch in batches]),
        np.concatenate([batch.confidence for batch in batches]),
        np.concatenate([batch.label_confidence for batch in batches]),
    )
