"""New examples from old: the same punctuation around other values, so that a style is learned and not its words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from citedb.segment.labels import Example

ValueKind = tuple[str, bool, bool]
"""Values can change places if they have the same label, script and use of full stops."""

_SWAPPED = frozenset(("author", "title", "journal", "booktitle", "series", "publisher", "location", "institution"))


def kind_of(label: str, value: str) -> ValueKind:
    dotted = "." in value if label == "journal" else label == "author" and value.endswith(".")
    return label, max(value, default="") < "\u2e80", dotted


def values_in(examples: Iterable[Example]) -> dict[ValueKind, list[str]]:
    return by_kind((label, text[start:end]) for text, spans in examples for start, end, label in spans)


def by_kind(labelled: Iterable[tuple[str, str]]) -> dict[ValueKind, list[str]]:
    values = defaultdict(list)
    for label, value in labelled:
        if label in _SWAPPED:
            values[kind_of(label, value)].append(value)
    return dict(values)


def varied(example: Example, values: Mapping[ValueKind, Sequence[str]], rng: Random, share: float = 0.5) -> Example:
    text, spans, done = "", [], 0
    for start, end, label in example.spans:
        text += example.text[done:start]
        value, done = example.text[start:end], end
        if label in _SWAPPED and rng.random() < share:
            value = rng.choice(values.get(kind_of(label, value), (value,)))
        spans.append((len(text), len(text) + len(value), label))
        text += value
    return Example(text + example.text[done:], spans)
