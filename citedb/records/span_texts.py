"""Gathers the text of each label from the spans."""

from collections.abc import Iterable

from citedb.records import Span
from citedb.records.dates import read_date
from citedb.records.repair import is_clean, repair
from citedb.records.repeats import is_ibid

_OPENERS = {")": "(", "]": "[", "）": "（", "”": "“"}
_MAY_BELONG = frozenset([*_OPENERS, "?", "!"])
_CONTINUED_WITH = {"author": "; ", "editor": "; ", "title": " ", "genre": " ", "institution": ", "}


def field_texts(text: str, spans: Iterable[Span]) -> dict[str, str]:
    """Repaired text for each label. Where a label recurs, as in an erratum or a reprint, the first span counts."""
    tidy = str.strip if is_clean(text) else repair
    fields: dict[str, str] = {}
    previous = ""
    for start, end, label in spans:
        if text[end : end + 1] in _MAY_BELONG:
            end += _belongs(text[end], text[start:end], label)
        value = tidy(text[start:end])
        if label not in fields:
            if value:
                fields[label] = value
        elif label == "note":
            fields[label] += f"; {value}"
        elif label == "date":
            if not read_date(fields[label][:80]):
                fields[label] += f" {value}"
        elif label == previous and label in _CONTINUED_WITH:
            fields[label] += _CONTINUED_WITH[label] + value
        else:
            label = ""
        previous = label
    for label in ("journal", "booktitle", "title"):
        if value := fields.get(label, ""):
            if len(value) < 8 and is_ibid(value):
                del fields[label]
            elif "(" in value and value.rfind("(") > value.rfind(")") and text.count(")") >= text.count("("):
                fields[label] += ")"  # The rest of the bracket went to a place or a date.
    return fields


def _belongs(mark: str, value: str, label: str) -> bool:
    """Whether the mark after a span ends its question, or closes a bracket that it opened."""
    if mark in _OPENERS:
        return _OPENERS[mark] in value and value.count(_OPENERS[mark]) > value.count(mark)
    return label == "title"
