"""Turns a header that is labelled by spans into paragraphs with roles, and varies what stands around them."""

import re
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

from citedb.extract.front.byline_names import split_byline
from citedb.extract.front.roles import Role
from citedb.extract.spans.cues import Cue, cue_of
from citedb.records import full_name
from citedb.records.text import words


@dataclass
class Paragraph:
    kind: str
    """What decides its type: a span label, or a kind such as `genre`, `heading` or `body`. A `page` is a break."""
    role: Role
    rows: list[str]


_ROLES = {
    "title": Role.TITLE,
    "author": Role.AUTHOR,
    "abstract": Role.ABSTRACT,
    "keywords": Role.KEYWORDS,
    "affiliation": Role.AFFILIATION,
}
_HEADING = re.compile(r"(?i)\b(a ?b ?s ?t ?r ?a ?c ?t|summary|key ?-?words?|index terms)\b(?:\W*$)?")
_ABSTRACT_HEADINGS = ("Abstract", "ABSTRACT", "Abstract", "Summary", "SUMMARY", "Zusammenfassung", "Résumé", "Resumen")
_GENRES = (
    *("Research Article", "Original Article", "Review", "Review Article", "Original Research", "Article", "Letter"),
    *("Short Communication", "Case Report", "Open Access", "Research Open Access", "Regular Paper", "Working Paper"),
    *("Original Paper", "Brief Report", "Technical Note", "Chapter 3", "Mini Review", "Perspective", "Full Paper"),
)
_EDITORS = ("Editor:", "Editors:", "Edited by", "Communicated by", "Guest Editors:", "Reviewers:", "Recommended by")
_PARTS = ("Background", "Objective", "Methods", "Results", "Conclusions", "Trial registration")


def paragraphs_of(row: dict[str, Any]) -> list[Paragraph]:
    text = row["text"]
    kinds = ["other"] * len(text)
    breaks = {0, len(text), *(found.end() for found in re.finditer("\n", text))}
    for start, end, label in row["spans"]:
        kinds[start:end] = ["affiliation" if label == "address" else label] * (end - start)
        if label in ("abstract", "keywords") and (cue := _HEADING.search(text, max(start - 22, 0), start)):
            kinds[cue.start() : start] = [label] * (start - cue.start())
            start = cue.start()
        if label in ("title", "abstract", "keywords"):
            breaks |= {start, end + (text[end : end + 1] == ".")}
    paragraphs: list[Paragraph] = []
    edges = sorted(breaks)
    for start, end in pairwise(edges):
        line = " ".join(text[start:end].split())
        if not (found := words(line)):
            continue
        if cue_of(found[-1]) == Cue.INTRODUCTION and len(found) < 3:
            continue
        kind = _kind(kinds[start:end], found)
        if not paragraphs or paragraphs[-1].kind != kind:
            paragraphs.append(Paragraph(kind, _ROLES.get(kind, Role.OTHER), []))
        paragraphs[-1].rows.append(line)
    return _without_repeats(paragraphs)


def _kind(kinds: list[str], found: list[str]) -> str:
    if any(cue_of(word) == Cue.CONTACT for word in found[:4]) and kinds[len(kinds) // 2] != "abstract":
        return "note"
    return next(
        (kind for kind in _ROLES if kinds.count(kind) > len(kinds) / 4), max(sorted(set(kinds)), key=kinds.count)
    )


def _without_repeats(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A second title is a running head or a cover's, and names after the abstract are contacts."""
    seen: set[str] = set()
    for paragraph in paragraphs:
        if (paragraph.kind == "title" and "title" in seen) or (
            paragraph.kind == "author" and {"author", "abstract"} <= seen
        ):
            paragraph.kind, paragraph.role = "note", Role.OTHER
        seen.add(paragraph.kind)
    return paragraphs


def varied(paragraphs: list[Paragraph], body: list[str], people: list[str], rng: Random) -> list[Paragraph]:
    """With the opening of a body, and at times a genre line, a subtitle, editors, or an abstract in parts."""
    result: list[Paragraph] = []
    keeps_abstract = rng.random() < 0.93
    if rng.random() < 0.15 and not any(paragraph.kind == "page" for paragraph in paragraphs):
        paragraphs = _one_author_a_line(paragraphs, rng)
    elif rng.random() < 0.2:
        paragraphs = _names_above_the_title(paragraphs)
    for paragraph in paragraphs:
        if paragraph.kind == "title" and rng.random() < 0.25:
            genre = rng.choice(_GENRES)
            result.append(Paragraph("genre", Role.OTHER, [rng.choice((genre, genre.upper()))]))
        if paragraph.kind == "abstract" and rng.random() < 0.12:
            editors = (
                f"{rng.choice(_EDITORS)} {rng.choice((', ', ' and ')).join(rng.sample(people, rng.randint(1, 3)))}"
            )
            result.append(Paragraph(rng.choice(("date", "note", "statement")), Role.OTHER, [editors]))
        if (
            paragraph.kind == "title"
            and len(halves := re.split(r": | - (?=[A-Z])", " ".join(paragraph.rows), maxsplit=1)) > 1
        ):
            kinds = "title", rng.choice(("subtitle", "subtitle", "title"))
            result += [Paragraph(kind, Role.TITLE, [half]) for kind, half in zip(kinds, halves, strict=True)]
        elif paragraph.kind != "abstract":
            result.append(Paragraph(paragraph.kind, paragraph.role, list(paragraph.rows)))
        elif keeps_abstract:
            result += _abstract(" ".join(paragraph.rows), rng)
    main = [place for place, paragraph in enumerate(result) if paragraph.kind in ("abstract", "author", "title")]
    end = max(main, default=0) + 1
    while end < len(result) and (result[end].kind == "keywords" or rng.random() < 0.5):
        end += 1
    if any(paragraph.kind == "page" for paragraph in result):
        result.insert(end, Paragraph("page", Role.OTHER, []))
    cut = rng.randint(4, 25)
    return [*result[:end], *_body(body[:cut], rng), *result[end:], *_body(body[cut:], rng)]


def _names_above_the_title(paragraphs: list[Paragraph]) -> list[Paragraph]:
    kinds = [paragraph.kind for paragraph in paragraphs]
    title = kinds.index("title")
    if kinds.count("author") > 1 or kinds[title + 1 : title + 2] != ["author"] or len(paragraphs[title + 1].rows) > 1:
        return paragraphs
    return [*paragraphs[:title], paragraphs[title + 1], paragraphs[title], *paragraphs[title + 2 :]]


def _one_author_a_line(paragraphs: list[Paragraph], rng: Random) -> list[Paragraph]:
    """Each name above an affiliation, and often with an e-mail address across a wide gap."""
    byline = ", ".join(row for paragraph in paragraphs if paragraph.kind == "author" for row in paragraph.rows)
    places = [paragraph.rows for paragraph in paragraphs if paragraph.kind == "affiliation"]
    has_addresses, blocks = rng.random() < 0.7, []
    for name in map(full_name, split_byline(byline)[:6]):
        address = f"\t{''.join(words(name))}@example.org" * has_addresses
        blocks.append(Paragraph("author", Role.AUTHOR, [name + address]))
        if places and rng.random() < 0.8:
            rows = [re.sub(r"^\w ", "", row) for row in rng.choice(places)[: rng.randint(1, 3)]]
            blocks.append(Paragraph("affiliation", Role.AFFILIATION, rows))
    first = next(place for place, paragraph in enumerate(paragraphs) if paragraph.kind == "author")
    rest = [paragraph for paragraph in paragraphs[first:] if paragraph.kind not in ("author", "affiliation", "email")]
    return [*paragraphs[:first], *blocks, *rest]


def _abstract(text: str, rng: Random) -> list[Paragraph]:
    if cue := _HEADING.match(text):
        text = text[cue.end() :].lstrip(" .:|-—")
    sentences = re.split(r"(?<=[a-z]\.) (?=[A-Z])", text)
    parts = [text]
    if len(sentences) > 4 and rng.random() < 0.3:
        cuts = [0, *sorted(rng.sample(range(1, len(sentences)), rng.randint(1, 4))), len(sentences)]
        parts = [" ".join(sentences[start:end]) for start, end in pairwise(cuts)]
        if len(parts) > 2 and rng.random() < 0.8:
            names = sorted(rng.sample(_PARTS, len(parts)), key=_PARTS.index)
            parts = [f"{name}: {part}" for name, part in zip(names, parts, strict=True)]
    heading, form = rng.choice(_ABSTRACT_HEADINGS[: rng.choice((3, 3, 8))]), rng.random()
    if form < 0.25:
        parts[0] = heading + rng.choice((". ", ": ", "—", " ")) + parts[0]
    found = [Paragraph("abstract", Role.ABSTRACT, [part]) for part in parts if part]
    return [Paragraph("heading", Role.ABSTRACT, [heading]), *found] if form > 0.5 else found


def _body(rows: list[str], rng: Random) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    previous = "."
    for row in rows:
        if len(row) < 35 and previous.endswith(".") and not row.endswith(".") and not row[0].islower():
            if paragraphs or rng.random() < 0.8:
                paragraphs.append(Paragraph("heading", Role.BODY, [row]))
            continue
        if (
            not paragraphs
            or paragraphs[-1].kind == "heading"
            or (previous.endswith(".") and len(previous) < len(row) - 8)
        ):
            paragraphs.append(Paragraph("body", Role.BODY, []))
        paragraphs[-1].rows.append(previous := row)
    return paragraphs
