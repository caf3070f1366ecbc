"""Labels the first pages of PDFs by finding their known header fields in them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz

from citedb.extract.front.roles import Role, front_rows
from citedb.extract.labelling import unlabelled_rows
from citedb.extract.lines import Lines
from citedb.extract.pdf import read_pdf
from citedb.extract.spans.cues import Cue, cue_of
from citedb.records.text import words
from training.line_corpus.labelled import squashed
from training.reference_corpus import rows


class Page(NamedTuple):
    layout: str
    lines: Lines
    roles: list[set[Role]]
    """The possible roles of each of the `front_rows`."""


def aligned_pages(folder: Path) -> Iterator[tuple[dict[str, Any], Page]]:
    for row in rows(folder / "gold.jsonl"):
        if row.get("authors") and row.get("abstract"):
            lines = read_pdf(folder / row["file"], 3000)
            unlabelled_rows(lines)
            if roles := _roles(lines.take(front_rows(lines)), row):
                yield row, Page(row["layout"], lines, roles)


def _roles(front: Lines, row: dict[str, Any]) -> list[set[Role]] | None:
    texts = [squashed(text) for text in front.texts()]
    title = _title_rows(front, texts, squashed(row["title"]))
    if not title:
        return None
    abstract = _abstract_rows(front, texts, squashed(row["abstract"]), title[-1])
    if abstract is None:
        return None
    places = "|".join(map(squashed, row.get("affiliations", ())))
    last = max(abstract, default=title[-1])
    roles = [{Role.OTHER, Role.BODY} if number > last else {Role.OTHER} for number in range(len(front))]
    for number, text in enumerate(texts):
        is_body = number > last and front.size[number] == np.median(front.size[-40:]) and len(text) > 30
        if len(text) > 4 and fuzz.partial_ratio(text, places) > (80 if len(text) > 25 else 95) and not is_body:
            roles[number] = {Role.AFFILIATION} if len(text) > 15 else {Role.AFFILIATION, *roles[number]}
        elif is_body:
            roles[number] = {Role.BODY}
        elif any(cue_of(word) & (Cue.INSTITUTION | Cue.UNIT) for word in words(front.line(number))):
            roles[number].add(Role.AFFILIATION)
    known = {
        Role.KEYWORDS: _keyword_rows(front, texts),
        Role.AUTHOR: _author_rows(front, texts, row["authors"], title[-1]),
        Role.ABSTRACT: abstract,
        Role.TITLE: title,
    }
    for role, numbers in known.items():
        for number in numbers:
            roles[number] = {role}
    return roles if known[Role.AUTHOR] else None


def _title_rows(front: Lines, texts: list[str], title: str) -> list[int]:
    """The largest setting of the title, which may be repeated in a citation line."""
    parts = [number for number, text in enumerate(texts) if len(text) > 2 and fuzz.partial_ratio(text, title) > 88]
    starts = [number for number in parts if title[:6] in texts[number][:12] or title.startswith(texts[number])]
    if not starts:
        return []
    found = [max(starts, key=lambda number: round(float(front.size[number])))]
    for number in parts:
        if found[-1] < number < found[-1] + 8 and sum(len(texts[row]) for row in found) < len(title) - 2:
            found.append(number)
    return found if fuzz.ratio("".join(texts[number] for number in found), title) > 90 else []


def _abstract_rows(front: Lines, texts: list[str], abstract: str, after: int) -> list[int] | None:
    """Empty if the abstract is not on these pages; None if only part of it is found."""
    found: list[int] = []
    covered = 0
    for number in range(after + 1, len(texts)):
        text = texts[number].removeprefix("abstract")
        near = abstract[max(covered - 30, 0) : covered + len(text) + 120]
        match = fuzz.partial_ratio_alignment(text, near, score_cutoff=85) if text and covered < len(abstract) else None
        is_next = number == found[-1] + 1 if found else abstract.startswith(text)
        if match and (is_next or len(text) > 25):
            found.append(number)
            covered = max(covered - 30, 0) + match.dest_end
    if not found:
        return []
    found += [number for number in range(found[0], found[-1]) if {number - 1, number + 1} <= set(found)]
    found += [number for number in range(max(found[0] - 2, 0), found[0]) if cue_of(texts[number]) == Cue.ABSTRACT]
    return sorted(set(found)) if covered > 0.9 * len(abstract) else None


def _author_rows(front: Lines, texts: list[str], authors: list[dict[str, str]], after: int) -> list[int]:
    """The first lines after the title that name each author."""
    missing, found = [squashed(author["family"])[-8:] for author in authors], list[int]()
    for number in range(after + 1, min(after + 60, len(texts))):
        named = [name for name in missing if name in (texts[number] if len(name) > 3 else words(front.line(number)))]
        if named and (not found or abs(front.size[number] - front.size[found[0]]) < 0.6):
            found.append(number)
            missing = [name for name in missing if name not in named]
    return found if len(missing) <= len(authors) / 4 else []


def _keyword_rows(front: Lines, texts: list[str]) -> list[int]:
    found = [number for number, text in enumerate(texts) if text.startswith(("keyword", "indexterms"))][:1]
    while found and (number := found[-1] + 1) < len(texts) and len(found) < 8:
        pitch = (front.box[number, 1] - front.box[number - 1, 1]) / front.size[number]
        is_first = len(texts[number - 1]) < 11 and len(found) == 1
        if not (is_first or (0 < pitch < 1.6 and abs(front.size[number] - front.size[number - 1]) < 0.2)):
            break
        found.append(number)
    return found
