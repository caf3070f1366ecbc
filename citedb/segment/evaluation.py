"""Scores predicted spans against labelled ones, field by field."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from citedb.records import Span
from citedb.records.patterns import YEAR
from citedb.records.text import words
from citedb.segment.labels import CORE_FIELD_OF, Example

CORE_FIELDS = tuple(dict.fromkeys(CORE_FIELD_OF.values()))

_YEAR = re.compile(rf"(?<!\d){YEAR}")
# Labelled sets differ on whether a span takes these in, so they never make a field wrong.
_CUES = {
    "author": "and und et al",
    "editor": "and und et al in by ed eds edited editor editors hrsg",
    "venue": "in",
    "volume": "v vol volume bd",
    "issue": "n no nr number issue",
    "pages": "p pp page pages s",
}
_CUE_WORDS = {field: frozenset(cues.split()) for field, cues in _CUES.items()}


class FieldScore(NamedTuple):
    right: int
    predicted: int
    labelled: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.predicted + self.labelled, 1)


class Scores(NamedTuple):
    references: int
    whole: float
    """The percentage of references with every core field right."""
    core: FieldScore
    fields: dict[str, FieldScore]


def field_values(text: str, spans: Iterable[Span]) -> dict[str, str]:
    """Each field's letters and digits. Journal and book title are both the venue, and a date counts by its year."""
    values: dict[str, str] = {}
    for start, end, label in spans:
        field = CORE_FIELD_OF.get(label, label)
        if field == "year":
            if year := _YEAR.search(text[start:end]):
                values.setdefault(field, year[0])
        elif field != "marker":
            cues = _CUE_WORDS.get(field, frozenset())
            if value := "".join(word for word in words(text[start:end]) if word not in cues):
                values[field] = values.get(field, "") + value
    return values


def score(examples: Sequence[Example], predictions: Iterable[Iterable[Span]]) -> Scores:
    """A field is right only if the whole of its value is."""
    right: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    labelled: Counter[str] = Counter()
    whole = 0
    for example, spans in zip(examples, predictions, strict=True):
        wanted, found = field_values(*example), field_values(example.text, spans)
        right.update(field for field, _ in wanted.items() & found.items())
        predicted.update(found.keys())
        labelled.update(wanted.keys())
        whole += all(wanted.get(field) == found.get(field) for field in CORE_FIELDS)
    seen = predicted + labelled
    names = [*(field for field in CORE_FIELDS if field in seen), *sorted(seen.keys() - CORE_FIELDS)]
    return Scores(
        len(examples),
        100 * whole / max(len(examples), 1),
        FieldScore(*(sum(counts[field] for field in CORE_FIELDS) for counts in (right, predicted, labelled))),
        {field: FieldScore(right[field], predicted[field], labelled[field]) for field in names},
    )
