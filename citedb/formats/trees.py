"""Tells formats of XML and JSON apart, and says what a file holds if it is in none that citedb reads."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from lxml import etree
from lxml.html.defs import tags as html_tags

from citedb.errors import InputError
from citedb.formats import json_dialects, xml_dialects
from citedb.formats.entry import Outcome, Problem
from citedb.formats.json_records import is_record, streamed_records
from citedb.formats.markup import Element, root_of
from citedb.records.encoding import open_text

_XML_ROOTS = {
    "OAI-PMH": "oai-pmh",
    **dict.fromkeys(("PubmedArticleSet", "PubmedBookArticleSet", "PubmedArticle"), "pubmed-xml"),
    **dict.fromkeys(("pmc-articleset", "ref-list"), "jats"),
    **dict.fromkeys(("TEI", "teiCorpus", "listBibl", "biblStruct"), "grobid-tei"),
}
_ENDNOTE_FIELD = re.compile(r"<(?:ref-type|titles?|contributors|rec-number|database)[\s>]")
_WEB_PAGE = re.compile(r"<(?:!doctype html|html|body)\b", re.IGNORECASE)
_REMARKS = r"(?:\s*+(?:```|//|#).*+)*+"
_JSON = re.compile(_REMARKS + r'[\s\[]*+\{\s*"')
_JSON_ROWS = re.compile(_REMARKS + r"\s*\{.*\}[ \t]*\n\s*\{")
_JSON_KEY = re.compile(r'"(?:title|author|issued|DOI|container-title|text|record)"\s*:')
_MOST_TRIED = 100
_MOST_NAMES = 6


def is_tree(head: str) -> bool:
    return bool(root_of(head) or _JSON.match(head))


def tree_format(path: Path, head: str, suffix: str) -> str | None:
    """None for a web page, and for text that only starts like XML."""
    root = root_of(head)
    return _xml_format(root, head) if root else _json_format(path, head, suffix)


def _xml_format(root: str, head: str) -> str | None:
    if root in _XML_ROOTS:
        return _XML_ROOTS[root]
    if root == "article" and "<front" in head:
        return "jats"
    if xml_dialects.dialect_of(head):
        return "xml"
    if root in ("xml", "records") and "<record" in head and _ENDNOTE_FIELD.search(head):
        return "endnote-xml"
    if _WEB_PAGE.search(head, endpos=1000):
        return None
    is_xml = head.lstrip().startswith("<?xml") or (root.lower() not in html_tags and ("</" in head or "/>" in head))
    return "unknown-xml" if is_xml else None


def _json_format(path: Path, head: str, suffix: str) -> str:
    has_rows = _JSON_ROWS.match(head) or (suffix in (".jsonl", ".ndjson") and head.lstrip()[0] != "[")
    own, is_broken = "jsonl" if has_rows else "csl-json", False
    # Keys are ASCII, so a doubt about the code page can wait for the reader.
    with open_text(path, may_be_wrong=True) as stream:
        for found in islice(streamed_records(stream), _MOST_TRIED):
            if isinstance(found, Problem):
                is_broken = True
            elif is_record(found.value):
                return "json" if json_dialects.dialect_of(found.value) else own
    return own if is_broken and _JSON_KEY.search(head) else "unknown-json"


def read(stream: TextIO) -> Iterator[Outcome]:
    head = stream.read(1 << 16)
    stream.seek(0)
    root = root_of(head)
    raise InputError(_xml_contents(root, head) if root else _json_contents(stream))


def _xml_contents(root: str, head: str) -> str:
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, encoding="utf-8")
    tree = etree.fromstring(head.lstrip().encode(errors="replace"), parser)
    names = dict.fromkeys(f"<{_name(field)}>" for field in (() if tree is None else _record(tree).iterchildren("*")))
    fields = f" and its records have {', '.join(islice(names, _MOST_NAMES))}" if names else ""
    return f"an XML format that citedb does not read: its root is <{root[:40]}>{fields}"


def _record(root: Element) -> Element:
    """The first of the highest elements that come in a series and have fields."""
    level = [root]
    while level:
        children = [child for parent in level for child in parent.iterchildren("*") if len(child)]
        counts = Counter(child.tag for child in children)
        if repeated := [child for child in children if counts[child.tag] > 1]:
            return repeated[0]
        if not children:
            break
        level = children
    return level[0]


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2][:40]


def _json_contents(stream: TextIO) -> str:
    first = next(streamed_records(stream), None)
    if isinstance(first, Problem):
        return f"line {first.line}: {first.cause}"
    if first is None:
        return "it is JSON that holds no record"
    record, place = first.value, ""
    for key, value in record.items() if isinstance(record, dict) else ():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            record, place = value[0], f" under {_quoted(key)}"
            break
    keys = ", ".join(map(_quoted, islice(record, _MOST_NAMES))) if isinstance(record, dict) else ""
    return f"a JSON format that citedb does not read: its records{place} have {keys or 'no keys'}"


def _quoted(key: Any) -> str:
    return json.dumps(key[:40])
