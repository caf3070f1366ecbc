"""JSON: CSL-JSON, Crossref's form of it, and the records of the databases in `json_dialects`."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from citedb.formats.checked import checked
from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS, as_list, text_of
from citedb.formats.csl_schema import restored
from citedb.formats.entry import Draft, Entry, Outcome, Problem
from citedb.formats.json_dialects import CROSSREF, JSON, PLAIN, dialect_of, is_csl
from citedb.formats.json_records import Found, streamed_records
from citedb.formats.kinds import type_of
from citedb.formats.paths import Table
from citedb.records import Fields

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_DESCRIBING = (TEXT_FIELDS | NAME_FIELDS | DATE_FIELDS) - {"id", "type", "source", "version"}
_CROSSREF_REFERENCE = {
    "DOI": "DOI",
    "volume-title": "container-title",
    "journal-title": "container-title",
    "series-title": "collection-title",
    "article-title": "title",
    "volume": "volume",
    "issue": "issue",
    "first-page": "page",
    "year": "issued",
}


def read(stream: TextIO) -> Iterator[Outcome]:
    return outcomes(streamed_records(stream))


def outcomes(records: Iterable[Found | Problem]) -> Iterator[Outcome]:
    for found in records:
        yield found if isinstance(found, Problem) else checked(found.line, entry_of, found.value)


def entry_of(row: object) -> Draft:
    """A CSL-JSON item, or a row that holds a reference string, an item or both."""
    if isinstance(row, str):
        row = {"text": row}
    if not isinstance(row, dict):
        raise ValueError("expected a JSON object")
    if "text" not in row and "record" not in row:
        return _item(row)
    text, record = row.get("text"), row.get("record")
    if not (text is None or isinstance(text, str)):
        raise ValueError('"text" is not a string')
    if not (record is None or isinstance(record, dict)):
        raise ValueError('"record" is not a JSON object')
    if text and not text.isprintable():
        text = _UNSTORABLE.sub("\ufffd", text)
    text = text if text and not text.isspace() else None
    return Entry(text, record, _identifier(row.get("id")), _identifier(row.get("source")))


def _identifier(value: object) -> str | None:
    if value is None:
        return None
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else json.dumps(value)


def _item(item: dict[str, Any]) -> Draft:
    if dialect := dialect_of(item):
        return JSON.entry(item, dialect.table, dialect.types)
    if "reference-count" in item or "is-referenced-by-count" in item or "article-number" in item:
        _fill(item, item, CROSSREF)
    elif not is_csl(item):
        plain = {key.lower(): value for key, value in item.items()}
        if isinstance(plain.get("authors"), str):
            plain["byline"] = plain.pop("authors")
        _fill(item, plain, PLAIN)
    if "DOI" in item:
        item.pop("score", None)  # How well Crossref found it to match one query.
    item = restored(item)
    if _DESCRIBING.isdisjoint(item):
        keys = ", ".join(json.dumps(key[:30]) for key in list(item)[:6]) or "no keys"
        raise ValueError(f'the object has {keys}, but no "text", "record" or field of CSL-JSON such as "title"')
    cited = [_reference(work) for work in as_list(item.pop("reference", None)) if isinstance(work, dict)]
    if "subtitle" in item and (subtitle := text_of(item.pop("subtitle"))):
        item["title"] = f"{text_of(item.get('title'))}: {subtitle}"
    return Entry(external_id=_identifier(item.pop("id", None)), record=item, references=cited)


def _fill(item: Fields, source: Fields, table: Table) -> None:
    for field, value in (JSON.entry(source, table, {}).record or {}).items():
        if value and not item.get(field):
            item[field] = value


def _reference(work: dict[str, Any]) -> Draft:
    record = {field: work[key] for key, field in _CROSSREF_REFERENCE.items() if key in work}
    if text := text_of(work.get("unstructured")):
        # Publishers often deposit the title only in the text.
        if not work.keys() >= {"author", "article-title"}:
            doi = text_of(work.get("DOI"))
            return Entry(text if doi.lower() in text.lower() else f"{text} doi:{doi}")
    elif record.keys().isdisjoint(("title", "volume")) and "volume-title" in work:
        record["title"] = record.pop("container-title")
    return Entry(text or None, {**record, "type": _cited_type(work), "author": text_of(work.get("author"))})


def _cited_type(work: Fields) -> str | None:
    if "journal-title" in work:
        return "article-journal"
    if "volume-title" not in work:
        return None
    if type_of(text_of(work["volume-title"])) == "paper-conference":
        return "paper-conference"
    return "chapter" if "article-title" in work or "volume" in work else "book"
