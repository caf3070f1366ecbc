"""Reading XML from strangers: no entities, no network, and tolerance for the stray characters that sites emit.

The spider needs each answer whole and unaltered, to tell if it was cut off or has changed. `formats.markup` instead
mends and reads one record at a time.
"""

import re
from collections.abc import Iterator

from lxml import etree

from citedb.spider.report import Dropped, Reason

Element = etree._Element

_COMMENT = re.compile(rb"<!--.*?(-->|\Z)", re.DOTALL)
_FIRST_TAG = re.compile(rb"<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s/>]")
_HEAD = 8192


def first_tag(body: bytes) -> str:
    """In lower case and without its prefix. Empty unless the text opens with markup."""
    head = body[:_HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    match = _FIRST_TAG.search(_COMMENT.sub(b"", head)) if head.startswith(b"<") else None
    return match[1].decode().lower() if match else ""


def parse_xml(body: bytes) -> Element:
    """Raises if the root is not closed, as recovery would pass half a list off as the whole."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(body.lstrip(), parser)
    except etree.XMLSyntaxError:
        root = None
    closed = f"{first_tag(body)}>".encode() in body[-_HEAD:].replace(b"\0", b"").lower().rpartition(b"</")[2]
    if root is None or (len(root) and not closed):
        raise Dropped(Reason.CUT_OFF, "the XML is cut off or damaged")
    return root


def children(element: Element, name: str) -> Iterator[Element]:
    return element.iterfind(f"{{*}}{name}")


def text_of(element: Element, name: str) -> str:
    return (element.findtext(f"{{*}}{name}") or "").strip()
