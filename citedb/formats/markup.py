"""XML, one record at a time. No document type is ever read, so no entity is fetched or expanded."""

import re
from collections.abc import Callable, Iterator
from html.entities import html5
from typing import TextIO, TypeAlias

from lxml import etree

from citedb.formats.checked import TOO_LARGE, checked
from citedb.formats.csl import clean
from citedb.formats.entry import Draft, Outcome, Problem
from citedb.formats.window import pieces
from citedb.formats.xml_unread import Unread

Element: TypeAlias = etree._Element

_PROLOG = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<![^\[>]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(rf"{_PROLOG}<(?:\w+:)?([^\W\d][\w.-]*+)[\s/>]", re.DOTALL)
_PREFIX = re.compile(r"(</?)[\w.-]++:")
_DEFAULT_NAMESPACE = re.compile(r"""xmlns=(?:"[^"<]*"|'[^'<]*')""")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CDATA, _XML_ENTITY = r"<!\[CDATA\[(?s:.*?)(?:\]\]>|$)", r"(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);"
_AMPERSAND = re.compile(rf"{_CDATA}|&(?!{_XML_ENTITY})(\w+;)?")


def root_of(head: str) -> str | None:
    found = _ROOT.match(head)
    return found[1] if found else None


def read_elements(
    stream: TextIO,
    tag: str,
    build: Callable[[Element], Draft],
    envelope: str = "",
    followed_by: str = "",
    wanted: Callable[[str], bool] = bool,
) -> Iterator[Outcome]:
    """Builds an entry from each element whose name matches `tag`. Namespaces are dropped from elements' names.

    Any other text is reported, unless it is in an element whose name matches `envelope`.
    """
    opening = re.compile(rf"<((?:\w+:)?(?:{tag}))(?=[\s>])[^<>]*+(?<!/)>{followed_by}")
    unread = Unread(envelope)
    for line, text in pieces(stream, opening):
        if text is None:
            yield Problem(line, TOO_LARGE)
            continue
        if (start := opening.match(text)) and not unread.in_comment and wanted(text):
            record, closing, rest = text.rpartition(f"</{start[1]}>")
            if not closing:
                yield Problem(line, f"<{start[1]}> is not closed, so the file may have been cut short")
                continue
            yield _entry(line, record + closing, build)
            line, text = line + record.count("\n"), rest
        unread.add(line, text)
    yield from unread.problems()


def _entry(line: int, text: str, build: Callable[[Element], Draft]) -> Outcome:
    text = _DEFAULT_NAMESPACE.sub("", _PREFIX.sub(r"\1", _FORBIDDEN.sub(" ", text)))
    if "&" in text:
        text = _AMPERSAND.sub(_character, text)
    # Recovery is for prefixes that were declared outside the record. Any other error is reported.
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text, parser)
    except etree.XMLSyntaxError as error:
        return Problem(line, f"not well-formed XML: {error.msg}")
    for fault in parser.error_log:
        if fault.level_name == "FATAL":
            return Problem(line + fault.line - 1, f"not well-formed XML: {re.sub(r' line [0-9]+', '', fault.message)}")
    return checked(line, build, root)


def _character(found: re.Match[str]) -> str:
    """Publishers use HTML's names for characters. Any other entity, or a bare ampersand, stays as text."""
    if found[0].startswith("<"):
        return found[0]
    if found[1] in html5:
        return "".join(f"&#{ord(character)};" for character in html5[found[1]])
    return "&amp;" + (found[1] or "")


def text_in(element: Element | None, path: str | None = None, between: str = "") -> str:
    """All the text of the element, or of the first one at `path` below it."""
    if path and element is not None:
        element = element.find(path)
    if element is None:
        return ""
    return clean(between.join(map(str, element.itertext())) if len(element) else element.text or "")


def texts_in(element: Element, path: str) -> list[str]:
    return [text for text in map(text_in, element.iterfind(path)) if text]


def children_text(element: Element | None) -> dict[str, str]:
    """The text of the first child of each name."""
    return {} if element is None else {child.tag: text_in(child) for child in reversed(element)}
