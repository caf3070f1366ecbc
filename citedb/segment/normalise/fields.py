"""Gathers the text of each label from the spans."""

from collections.abc import Iterable

from citedb.records import Span
from citedb.segment.normalise.dates import read_date
from citedb.segment.normalise.repair import repair
from citedb.segment.normalise.repeats import is_ibid

_IBID_LENGTHS = range(2, 8)
_CONTINUED_WITH = {"author": "; ", "editor": "; ", "title": " ", "genre": " ", "institution": ", "}


def field_texts(text: str, spans: Iterable[Span]) -> dict[str, str]:
    """Repaired text for each label. Where a label recurs, as in an erratum or a reprint, the first span counts."""
    is_clean = text.isascii() and text.isprintable() and not _may_be_damaged(text)
    fields: dict[str, str] = {}
    previous = ""
    for start, end, label in spans:
        if label == "title" and text[end : end + 1] in ("?", "!"):
            end += 1
        value = text[start:end].strip() if is_clean else repair(text[start:end])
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
        if len(fields.get(label, "")) in _IBID_LENGTHS and is_ibid(fields[label]):
            del fields[label]
    return fields


def _may_be_damaged(text: str) -> bool:
    return "- " in text or "  " in text or "`" in text or "<" in text or ("&" in text and ";" in text)
