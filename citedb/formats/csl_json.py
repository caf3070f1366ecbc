"""CSL-JSON: an array of items, one item, or a reply of the Crossref API."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from citedb.formats.checked import TOO_LARGE, checked
from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS, as_list, text_of
from citedb.formats.entry import Draft, Entry, Outcome, Problem
from citedb.formats.window import Window

_WRAPPER = re.compile(r'\s*\{.*?"items"\s*:\s*\[', re.DOTALL)
_VALUE = re.compile(r"[^\s,\[]")
_OPENING = re.compile(r'\{[ \t\n]{0,80}"[\w-]{1,40}"|')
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
    window, decoder = Window(stream), json.JSONDecoder(strict=False)
    if not window.grow():
        return
    if wrapper := _WRAPPER.match(window.text):
        window.advance(wrapper.end())
    closed = window.text.lstrip().startswith("{") and not wrapper
    while window.seek(_VALUE):
        if closed := window.text[window.start] == "]" or (closed and window.text[window.start] == "{"):
            if wrapper:
                return
            if window.text[window.start] == "]":
                window.advance(window.start + 1)
                continue
        try:
            item, end = decoder.raw_decode(window.text, window.start)
        except (ValueError, RecursionError) as error:
            if not (_cut_short(error) and window.grow()):
                cause = f"not valid JSON: {getattr(error, 'msg', 'too deep or too long a value')}"
                yield Problem(window.line, TOO_LARGE if _cut_short(error) and window.is_full else cause)
                if not window.seek(_next_item(window), skip=1):
                    return
            continue
        yield checked(window.line, entry_of, item)
        window.advance(end)
    if not closed:
        yield Problem(window.line, "the file ends before its list does")


def _cut_short(error: Exception) -> bool:
    return isinstance(error, json.JSONDecodeError) and (len(error.doc) - error.pos < 16 or "Unterminated" in error.msg)


def _next_item(window: Window) -> re.Pattern[str]:
    """After a broken item, the next one is known by the same indentation or else the same first key."""
    _, newline, indent = window.text[max(0, window.start - 80) : window.start].rpartition("\n")
    if newline and not indent.strip():
        return re.compile(rf"(?<=\n{indent})\{{")
    opening = _OPENING.match(window.text, window.start)
    return re.compile(re.escape(opening[0] if opening and opening[0] else "{"))


def entry_of(row: object) -> Draft:
    """A CSL-JSON item, or a row that holds a reference string, an item or both."""
    if isinstance(row, str):
        row = {"text": row}
    if not isinstance(row, dict):
        raise ValueError("expected a JSON object")
    if "text" not in row and "record" not in row:
        return _item(row["message"] if isinstance(row.get("message"), dict) else row)
    text, record = row.get("text"), row.get("record")
    if not isinstance(text, str | None):
        raise ValueError('"text" is not a string')
    if not isinstance(record, dict | None):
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
    if _DESCRIBING.isdisjoint(item):
        raise ValueError('the object has no "text", no "record" and no field of CSL-JSON such as "title"')
    cited = [_reference(work) for work in as_list(item.pop("reference", None)) if isinstance(work, dict)]
    if "subtitle" in item and (subtitle := text_of(item.pop("subtitle"))):
        item["title"] = f"{text_of(item.get('title'))}: {subtitle}"
    return Entry(external_id=_identifier(item.pop("id", None)), record=item, references=cited)


def _reference(work: dict[str, Any]) -> Draft:
    record = {field: work[key] for key, field in _CROSSREF_REFERENCE.items() if key in work}
    if text := text_of(work.get("unstructured")):
        if "author" not in work:
            doi = text_of(work.get("DOI"))
            return Entry(text if doi.lower() in text.lower() else f"{text} doi:{doi}")
    elif record.keys().isdisjoint(("title", "volume")) and "volume-title" in work:
        record["title"] = record.pop("container-title")
    return Entry(text or None, {**record, "author": text_of(work.get("author"))})
