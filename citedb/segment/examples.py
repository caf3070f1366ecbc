"""Reads labelled references: citedb's JSON Lines, AnyStyle XML, GROBID TEI, or Cora-style tags."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import orjson

from citedb.errors import InputError, cause_of
from citedb.records import Span
from citedb.records.encoding import read_text
from citedb.segment.conventions import conventional
from citedb.segment.labels import LABELS, Example

if TYPE_CHECKING:
    from lxml.etree import _Element

_Piece: TypeAlias = tuple[str, str | None]
"""Text, and its label if it has one."""

_TAG_LABELS = {
    **{label: label for label in LABELS},
    **dict.fromkeys(("doi", "isbn", "issn", "arxiv", "pmid", "pmcid"), "identifier"),
    **dict.fromkeys(("director", "producer"), "author"),
    **dict.fromkeys(("medium", "source", "notes", "other", "unknown"), "note"),
    **{"citation-number": "marker", "container-title": "booktitle", "collection-title": "series"},
    **{"tech": "genre", "year": "date", "authors": "author"},
}
_TEI_LABELS = {
    **{name: name for name in ("author", "editor", "date", "publisher", "edition", "note")},
    **{"pubPlace": "location", "orgName": "institution", "idno": "identifier", "ptr": "url", "label": "marker"},
    **{"title a": "title", "title": "title", "title j": "journal", "title m": "booktitle", "title s": "series"},
    **{"biblScope vol": "volume", "biblScope volume": "volume", "biblScope issue": "issue"},
    **{"biblScope page": "pages", "biblScope pp": "pages", "note report": "genre", "orgName collaboration": "author"},
}
_XML = re.compile(r"<(?:\?xml|!DOCTYPE|dataset|sequence|tei|listBibl|bibl)\b", re.I)
_DECLARATION = re.compile(r"^<\?xml[^>]*>")
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)>")
_RECORD_TAG = re.compile(r"^\s*<NEWREFERENCE>\s*\d*[^<]*", re.I)


def read_examples(path: Path) -> list[Example]:
    """The format is told by the content."""
    try:
        content = read_text(path)
    except OSError as error:
        raise InputError(cause_of(error)) from error
    start = content.lstrip()
    if start.startswith("{"):
        examples = [_from_json(line, number) for number, line in _lines(content)]
    elif re.match(r"\[\s*\{", start):
        raise InputError("this is one JSON array; write each object on a line of its own instead")
    elif _XML.search(start[:2000]):
        examples = list(_from_xml(start))
    elif _TAG.search(start):
        examples = [_from_tags(_RECORD_TAG.sub("", line), number) for number, line in _lines(content)]
        examples = [example for example in examples if example.spans]
    else:
        examples = []
    if not any(example.spans for example in examples):
        raise InputError("no labelled references: expected JSON Lines, AnyStyle XML, GROBID TEI or Cora-style tags")
    return examples


def _lines(content: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(re.split("\r\n?|\n", content), 1) if line.strip())


def _from_json(line: str, number: int) -> Example:
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise InputError(f"line {number} is not JSON: {error.msg}") from error
    if not (isinstance(row, dict) and isinstance(row.get("text"), str) and isinstance(row.get("spans"), list)):
        raise InputError(f'line {number} needs a "text" and a list of "spans"')
    spans: list[Span] = []
    for span in row["spans"]:
        match span:
            case [int(start), int(end), str(label)] if 0 <= start < end <= len(row["text"]):
                if label not in LABELS:
                    raise _unknown(label, number)
                spans.append((start, end, label))
            case _:
                raise InputError(f"line {number}: {span!r:.60} is not a [start, end, label] within the text")
    spans.sort()
    if any(first[1] > second[0] for first, second in pairwise(spans)):
        raise InputError(f"line {number} has spans that overlap")
    return Example(row["text"], spans)


def _unknown(label: str, line: object) -> InputError:
    return InputError(f"line {line} has the unknown label {label!r:.40}; the labels are {', '.join(LABELS)}")


def _tag_label(tag: str, line: object) -> str:
    if tag.lower() not in _TAG_LABELS:
        raise _unknown(tag, line)
    return _TAG_LABELS[tag.lower()]


def _from_tags(line: str, number: int) -> Example:
    pieces: list[_Piece] = []
    opened, done = None, 0
    for tag in _TAG.finditer(line):
        closes, name = tag.groups()
        if opened and not (closes and name.lower() == opened.lower()):
            # Such as <i> or <http>, which are part of the field.
            continue
        if closes and not opened:
            raise InputError(f"line {number} has </{name}> without <{name}>")
        pieces.append((line[done : tag.start()], opened and _tag_label(opened, number)))
        opened, done = None if closes else name, tag.end()
    if opened:
        raise InputError(f"line {number} has <{opened}> without </{opened}>")
    return _joined([*pieces, (line[done:], None)], " ")


def _from_xml(content: str) -> Iterator[Example]:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(_DECLARATION.sub("", content), parser)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(f"not well-formed XML: {getattr(error, 'msg', error)}") from error
    for entity in root.iter(etree.Entity):
        raise InputError(f"line {entity.sourceline} uses the entity {entity.text}; write its characters instead")
    for sequence in root.iter("{*}sequence"):
        yield _joined([(_text(field), _tag_label(_name(field), field.sourceline)) for field in sequence], " ")
    for entry in root.iter("{*}bibl"):
        if (example := _joined(_tei_pieces(entry), "")).spans:
            yield example


def _name(element: "_Element") -> str:
    return element.tag.rpartition("}")[2]


def _text(element: "_Element") -> str:
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    return " " if _name(element) == "lb" else (element.text or "") + inner


def _tei_pieces(entry: "_Element") -> Iterator[_Piece]:
    labels = []
    for field in entry:
        kind = field.get("level") or field.get("unit") or field.get("type")
        labels.append(_TEI_LABELS.get(f"{_name(field)} {kind}") or _TEI_LABELS.get(_name(field)))
    if "title" not in labels and "booktitle" in labels:
        labels[labels.index("booktitle")] = "title"
    yield entry.text or "", None
    for field, label in zip(entry, labels, strict=True):
        yield _text(field), label
        yield field.tail or "", None


def _joined(pieces: Iterable[_Piece], separator: str) -> Example:
    text = ""
    spans: list[Span] = []
    for piece, label in pieces:
        start, piece = len(text), re.sub(r"\s+", " ", piece + separator)
        text += piece.lstrip() if text[-1:] in ("", " ") else piece
        if label:
            spans += conventional(text, start, len(text), label)
    return Example(text.rstrip(), spans)
