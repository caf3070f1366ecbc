"""Sets paragraphs on pages in a random design, giving the lines that a PDF of them would give."""

import re
import textwrap
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from citedb.extract.front.roles import Role, front_rows
from citedb.extract.lines import BOLD, ITALIC, RAISED, Label
from citedb.extract.plain import text_lines
from training.front_pages.aligned import Page
from training.front_pages.wording import Paragraph

_WIDTH, _HEIGHT, _LETTER_WIDTH = 600, 800, 0.47
_MARKS = {
    Role.AUTHOR: re.compile(r"(?<=[^\W\d]{2}),? ?(?:(?:\d\d?|[a-h*†‡§])(?![\w.])(?: ?, ?(?=[\da-h*†]))? ?)+"),
    Role.AFFILIATION: re.compile(r"^(?:\d\d?|[a-h*†‡§]) "),
}
_FLOWING = ("title", "subtitle", "abstract", "body")
_ASIDE = ("note", "date", "identifier", "email", "other", "keywords", "affiliation")


class _Type(NamedTuple):
    size: float
    style: int
    family: int
    is_centred: bool = False


class _Row(NamedTuple):
    text: str
    role: Role
    type: _Type
    page: int
    left: float
    top: float
    right: float


def _design(rng: Random, is_title_page: bool) -> dict[str, _Type]:
    body, is_centred, is_plain = rng.uniform(9, 12), is_title_page or rng.random() < 0.5, rng.random() < 0.12

    def some(scales: tuple[float, ...], bold: float, italic: float, centred: bool = is_centred) -> _Type:
        style = BOLD * (rng.random() < bold) + ITALIC * (rng.random() < italic)
        return _Type(body * (1 if is_plain else rng.choice(scales)), style, int(rng.random() < 0.25), centred)

    title = some((1, 1.17, 1.3, 1.4, 1.45, 1.6, 1.75, 2, 2.4), 0.7, 0.03)
    note = some((0.7, 0.8, 0.8, 0.9, 1), 0.03, 0.1, is_centred and rng.random() < 0.4)
    place = some((0.7, 0.8, 0.9, 0.9, 1, 1, 1.1), 0.05, 0.45)
    author = some((0.95, 1, 1, 1.1, 1.2, 1.2, 1.35), 0.35, 0.08)
    author = author._replace(size=min(author.size, title.size))
    place = place._replace(size=min(place.size, author.size))
    return dict.fromkeys(("note", "other", "identifier"), note) | {
        "title": title,
        "subtitle": title._replace(size=title.size * rng.uniform(0.7, 0.88), style=title.style * (rng.random() < 0.7)),
        "author": author,
        "affiliation": place,
        "email": rng.choice((place, note, place._replace(family=2))),
        "date": rng.choice((note, note, author._replace(style=0))),
        "venue": rng.choice((note, note, some((0.8, 1, 1.2), 0.3, 0.3))),
        "statement": rng.choice((author, author._replace(style=0), place)),
        "masthead": some((1.3, 1.6, 2, 2.6, 3), 0.5, 0.3),
        "genre": rng.choice((title._replace(style=ITALIC), title, *[some((0.8, 1, 1.2, 1.4), 0.5, 0.2, False)] * 4)),
        "abstract": (abstract := some((0.85, 0.9, 0.9, 1, 1, 1.05), 0.1, 0.08, False)),
        "keywords": rng.choice((abstract, abstract._replace(style=0), note._replace(is_centred=False))),
        "heading": some((1, 1, 1.1, 1.2, 1.4), 0.85, 0.05, rng.random() < 0.3),
        "body": _Type(body, 0, 0),
    }


class _Setter:
    def __init__(self, rng: Random, is_title_page: bool) -> None:
        self.rng, self.types, self.rows = rng, _design(rng, is_title_page), list[_Row]()
        self.margin, self.page, self.top = rng.uniform(40, 110), 0, rng.uniform(35, 140)
        self.leading = rng.choice((1.15, 1.2, 1.2, 1.25, 1.35, 1.5, 2.1))
        self.space, self.paragraph_space = rng.uniform(0.3, 1.8), rng.choice((0, 0, 0.4, 0.8))
        self.columns = 1 if is_title_page else rng.choice((1, 2))
        self.title_page_space = rng.uniform(1, 3) * is_title_page
        self.abstract_inset, self.is_abstract_narrow = rng.choice((0, 0, 25, 40)), rng.random() < 0.3

    def side_bar(self, paragraphs: list[Paragraph]) -> None:
        top, self.top = self.top, self.top + self.rng.uniform(0, 300)
        for paragraph in paragraphs:
            self._set(paragraph, self.types["note"]._replace(is_centred=False), 35, 160, True)
            self.top += 6
        self.margin, self.top, self.columns = 180, top, 1

    def add(self, paragraph: Paragraph, previous: Paragraph | None) -> None:
        kind, rng = paragraph.kind, self.rng
        if kind == "page":
            self.top = _HEIGHT
            return
        style = self.types[kind]
        if (
            kind == "venue"
            and len(paragraph.rows[0]) < 50
            and not re.search(r"\d", paragraph.rows[0])
            and rng.random() < 0.6
        ):
            style = self.types["masthead"]
        if kind in ("affiliation", "email") and any(row.role == Role.BODY for row in self.rows):
            style = self.types["note"]
        if kind == "author" and "@" in paragraph.rows[0] and rng.random() < 0.5:
            style = style._replace(size=style.size * 0.8, style=0)
        left, right = self.margin, _WIDTH - min(self.margin, 110)
        if self.columns == 2 and (
            paragraph.role == Role.BODY or (self.is_abstract_narrow and paragraph.role >= Role.ABSTRACT)
        ):
            right = _WIDTH / 2 - 10
        elif paragraph.role in (Role.ABSTRACT, Role.KEYWORDS):
            left, right = left + self.abstract_inset, right - self.abstract_inset
        is_close = previous and (
            previous.kind == kind or previous.kind == "heading" or kind in ("affiliation", "email", "subtitle")
        )
        self.top += style.size * (self.paragraph_space if is_close else self.space * rng.uniform(0.6, 1.6))
        if not self.page and paragraph.role < Role.ABSTRACT:
            self.top += style.size * self.title_page_space
        if self.top > _HEIGHT - 90 and self.columns == 2 and not self.page and paragraph.role == Role.BODY:
            self.top = _HEIGHT / 2
        elif previous and kind == "heading" and rng.random() < 0.07:
            self.top = _HEIGHT
        self._set(paragraph, style, left, right, kind in _FLOWING)

    def _set(self, paragraph: Paragraph, style: _Type, left: float, right: float, flows: bool) -> None:
        letters = max(int((right - left) / (style.size * _LETTER_WIDTH)), 12)
        sources = [" ".join(paragraph.rows)] if flows and self.rng.random() < 0.8 else paragraph.rows
        texts = [
            text
            for source in sources
            for text in textwrap.wrap(source, letters, expand_tabs=False, replace_whitespace=False)
        ]
        for number, text in enumerate(texts):
            if self.top > _HEIGHT - 60:
                self.page, self.top = self.page + 1, 70
            is_full = paragraph.kind in ("abstract", "body") and len(text) > 0.8 * letters
            is_full |= "\t" in text
            width = right - left if is_full else len(text) * style.size * _LETTER_WIDTH
            start = (left + right - width) / 2 if style.is_centred else left
            indent = 12 * (paragraph.kind in ("abstract", "body") and not number and not self.paragraph_space)
            # A line's font is that of most of its letters, which species names and formulas can change.
            face = style._replace(style=style.style ^ ITALIC) if self.rng.random() < 0.02 else style
            self.rows.append(_Row(text, paragraph.role, face, self.page, start + indent, self.top, start + width))
            self.top += style.size * (self.leading if paragraph.kind in _FLOWING else min(self.leading, 1.4))


def set_page(paragraphs: list[Paragraph], rng: Random) -> Page:
    is_title_page = any(paragraph.kind == "page" for paragraph in paragraphs)
    setter = _Setter(rng, is_title_page)
    if rng.random() < 0.12 and not is_title_page:
        kinds = _ASIDE[: rng.choice((5, 6, 7))]
        setter.side_bar([paragraph for paragraph in paragraphs if paragraph.kind in kinds])
        paragraphs = [paragraph for paragraph in paragraphs if paragraph.kind not in kinds]
    for previous, paragraph in zip([None, *paragraphs], paragraphs, strict=False):
        setter.add(paragraph, previous)
    rows, body = setter.rows, setter.types["body"]
    heads = [row.text for row in rows if row.role == Role.TITLE or row.type == setter.types["masthead"]]
    # The rest of the paper: a running head, and text enough to show which type is the body's.
    rest = [rng.choice([*heads, "2", "2"]), "text " * 4000]
    rows = [*rows, *(_Row(text, Role.BODY, body, setter.page + 9, 0, 0, 0) for text in rest)]
    plain = text_lines("\n".join(row.text for row in rows))
    lines = replace(
        plain,
        page=np.array([row.page for row in rows]),
        box=np.array([(row.left, row.top, row.right, row.top + row.type.size) for row in rows], np.float32),
        size=np.array([row.type.size for row in rows], np.float32),
        font=np.array([row.type.family * 4 + row.type.style for row in rows]),
        page_sizes=np.full((setter.page + 10, 2), (_WIDTH, _HEIGHT), np.float32),
        typeset=True,
    )
    lines.labels[-2:] = Label.FURNITURE, Label.COVER
    for row, start in zip(rows, lines.starts.tolist(), strict=False):
        lines.style[start : start + len(row.text)] = row.type.style
        for mark in _MARKS[row.role].finditer(row.text) if row.role in _MARKS else ():
            lines.style[start + mark.start() : start + mark.end()] |= RAISED
    return Page("set", lines, [{rows[number].role} for number in front_rows(lines)])


def as_text(page: Page, rng: Random) -> Page:
    """The page as plain text, with or without blank lines where it has gaps."""
    front = page.lines.take(front_rows(page.lines))
    is_apart = (np.abs(np.diff(front.box[:, 1], prepend=0)) > 1.7 * front.size) & (rng.random() < 0.7)
    texts = (
        "\n" * apart + " ".join(text.split()) for apart, text in zip(is_apart.tolist(), front.texts(), strict=True)
    )
    return Page(page.layout, text_lines("\n".join(texts)), page.roles)
