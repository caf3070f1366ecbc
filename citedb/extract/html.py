"""An article's web page -> lines with their labels, and the header that its meta tags declare."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from lxml import etree

from citedb.errors import InputError
from citedb.extract.lines import RAISED, Label, Lines
from citedb.extract.meta_tags import declared_header, declared_references
from citedb.extract.plain import text_lines
from citedb.records import Record
from citedb.records.html import parse_html

Element: TypeAlias = Any

_UNSEEN = ("script", "style", "noscript", "template", "svg", "nav", "button", "select", "head")
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "ol", "ul", "dl", "dt", "table", "tr", "br", "hr", "pre", "address", "blockquote"),
    *("body", "main", "section", "article", "header", "footer", "aside", "figure", "figcaption", "caption"),
}
_LIST_HEADING = re.compile(
    r"(?i)[\d.\s]*(?:references?(?: and notes| cited)?|bibliogra\w+|(?:literature|works) cited|literatur\w*"
    r"|r[eé]f[eé]r[eê]nc[ei]a?s|список литературы|参考文献)\W*(?:\d+\W*)?"
)
_LIST_NAME = re.compile(
    r"(?i)(?:^|\s)(?:references|ref-?list|(?:doc-|the)?bibliography|csl-bib-body|ltx_biblist)(?:$|\s)"
)
_THANKS_HEADING = re.compile(r"(?i)[\d.\s]*(?:acknowledge?ments?|funding(?: \w+)?|financial support)\W*")
_SERVICE_LINK = re.compile(
    r"(?i)\W*(?:google scholar|pubmed(?: central)?|cross ?ref|(?:view )?article|full[- ]text|pdf|cas|ads|doi|medline"
    r"|pmc.*|web of science|scopus|mathscinet|math|abstract)?\W*"
)
# Private-use characters mark raised text and the items of an ordered list.
_UP, _DOWN, _NUMBERED = "\ue000", "\ue001", "\ue002"


class _Block(NamedTuple):
    text: str
    label: Label
    level: int = 0


def read_html(source: str) -> tuple[Lines, Record]:
    root, tags, too_deep = parse_html(source)
    if too_deep:
        raise InputError("its HTML elements are nested too deep")
    if root is None:
        raise InputError("the file holds no text")
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    blocks = list(_blocks(root))
    if not any(block.label == Label.REFERENCE_START for block in blocks):
        blocks += [_Block(text, Label.REFERENCE_START) for text in declared_references(tags)]
    header = declared_header(tags)
    return _lines(blocks or [_Block(header.get("title", ""), Label.HEADER)]), header


def _blocks(root: Element) -> Iterator[_Block]:
    """In a reference list, an item is one block, whatever blocks it holds."""
    pieces: list[str] = []
    section, listing, item = Label.BODY, None, None
    for event, element in etree.iterwalk(root, events=("start", "end")):
        tag, is_start = element.tag, event == "start"
        in_list = listing is not None or section == Label.REFERENCE_START
        if tag in _BLOCKS and (item is None or element is item):
            text, pieces = " ".join("".join(pieces).split()), []
            if tag in _HEADINGS and not is_start:
                section = _section_under(text)
                yield _Block(text, Label.HEADING, int(tag[1]))
            elif text:
                is_entry = in_list and len(text) > 15 and not _LIST_HEADING.fullmatch(text)
                yield _Block(text, Label.REFERENCE_START if is_entry else Label.HEADING if in_list else section)
            item = element if is_start and in_list and _is_item(element) else None
            if item is not None and tag == "li" and element.getparent().tag == "ol":
                pieces.append(f"{_NUMBERED} ")
        elif tag in _BLOCKS or tag in ("td", "dd"):
            pieces.append(" ")
        if is_start:
            if listing is None and tag in _BLOCKS and tag != "body" and _is_named_a_list(element):
                listing = element
            is_service = in_list and tag == "a" and not len(element) and _SERVICE_LINK.fullmatch(element.text or "")
            pieces += [_UP * (tag == "sup"), "" if is_service else element.text or ""]
        else:
            pieces += [_DOWN * (tag == "sup"), element.tail or ""]
            # The list's section ends with the element that holds it, where the page's own footer follows.
            if element is listing or (in_list and item is None and tag in ("section", "article", "main", "ol")):
                listing, section = None, Label.BODY
        if is_start and tag == "footer":
            section = Label.BODY


def _is_item(element: Element) -> bool:
    names = element.get("class") or ""
    return element.tag in ("li", "tr") or bool(re.search(r"(?:^|\s)(?:csl-entry|ref|reference|bibitem)(?:$|\s)", names))


def _is_named_a_list(element: Element) -> bool:
    return any(_LIST_NAME.search(element.get(key) or "") for key in ("id", "class", "role"))


def _section_under(heading: str) -> Label:
    if _LIST_HEADING.fullmatch(heading):
        return Label.REFERENCE_START
    return Label.ACKNOWLEDGEMENT if _THANKS_HEADING.fullmatch(heading) else Label.BODY


def _lines(blocks: list[_Block]) -> Lines:
    shown = [(text, block) for text, block in zip(_numbered(blocks), blocks, strict=True) if _plain(text)]
    lines = text_lines("\n\n".join(_plain(text) for text, _ in shown))
    has_list = any(block.label == Label.REFERENCE_START for block in blocks)
    for row, (text, block) in enumerate(shown):
        start, end = lines.starts[row], lines.starts[row + 1] - 1
        lines.labels[row] = block.label if has_list else Label.BODY
        if block.level:
            lines.set_as_heading(row, block.level)
        offset = start - (len(bare := _unmarked(text)) - len(bare.lstrip()))
        for count, found in enumerate(re.finditer(f"{_UP}([^{_UP}{_DOWN}]*){_DOWN}", text)):
            first = offset + found.start() - 2 * count
            lines.style[np.clip(first, start, end) : min(first + len(found[1]), end)] |= RAISED
    return lines


def _numbered(blocks: list[_Block]) -> Iterator[str]:
    """A browser prints the numbers of an ordered list; they are not in its text."""
    number = 0
    for block in blocks:
        text = block.text.removeprefix(_NUMBERED).strip()
        number += block.label == Label.REFERENCE_START
        has_own = re.match(rf"{_UP}?(?:\[|\(?\d)", text)
        yield f"{number}. {text}" if block.text.startswith(_NUMBERED) and text and not has_own else text


def _unmarked(text: str) -> str:
    return text.replace(_UP, "").replace(_DOWN, "")


def _plain(text: str) -> str:
    return _unmarked(text).strip()
