"""Labels the lines of real PDFs by finding the publishers' references and header fields in them.

Only the reference labels are exact. Other lines are narrowed down where their type leaves no doubt.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from citedb.extract.labelling import unlabelled_rows
from citedb.extract.labels.geometry import measure, usual_pitch
from citedb.extract.labels.headings import Heading, known_headings
from citedb.extract.lines import BOLD, Label, Lines
from citedb.extract.pdf import read_pdf
from citedb.records.text import words
from training.line_corpus.labelled import ANY, MORE, REFERENCE, RUNNING_TEXT, START, Labelled, masks, squashed
from training.reference_corpus import rows

_OPEN_LICENCE = re.compile(r"MIT|CC BY(-SA)? \d\.\d")
_CAPTION = re.compile(r"(?i:fig(ure|\.)|table) ?\d+ ?[.:|]? [A-Z]")
_MIN_FOUND = 0.8


def may_train_on(row: dict[str, Any]) -> bool:
    return bool(_OPEN_LICENCE.fullmatch(row["licence"]))


def published_papers(folder: Path) -> Iterator[tuple[dict[str, Any], Labelled]]:
    for row in rows(folder / "gold.jsonl"):
        if row.get("references"):
            lines = read_pdf(folder / row["file"], 1000)
            lines = lines.take(unlabelled_rows(lines))
            starts = _find_starts(lines, row["references"])
            if len(starts) >= _MIN_FOUND * len(row["references"]):
                labels = _other_labels(lines, row)
                _label_references(lines, row["references"], starts, labels)
                yield row, Labelled(row["layout"], lines, masks(labels))


def _find_starts(lines: Lines, references: list[dict[str, Any]]) -> dict[int, int]:
    """From first lines to the references' numbers."""
    keys = [squashed(text) for text in lines.texts()]
    text, offsets = "".join(keys), [0, *accumulate(map(len, keys))]
    candidates = [_candidates(reference, keys, text, offsets) for reference in references]
    starts: dict[int, int] = {}
    expected = median([found[-1] for found in candidates if found] or [0])
    for number, found in enumerate(candidates):
        if free := [line for line in found if line not in starts]:
            expected = min(free, key=lambda line: abs(line - expected) * (3 if line < expected else 1))
            starts[expected] = number
    return starts


def _candidates(reference: dict[str, Any], keys: list[str], text: str, offsets: list[int]) -> list[int]:
    """Lines that open as the reference does and are soon followed by its title or its pages."""
    author = (reference.get("authors") or [{}])[0]
    family, given = squashed(author.get("family")), squashed(author.get("given"))
    title, printed = squashed(reference.get("title")), squashed(reference.get("text")).lstrip("0123456789")
    anchors = [title[:30], title[-30:], printed[:30], squashed(reference.get("first_page")) * (not title)]
    openings = [printed[:8]] if printed else [family] if family else [title[:12]]
    openings += [
        prefix + family for prefix in (given, given[:1], squashed(re.findall(r"\b\w", author.get("given", ""))))
    ]
    openings = [opening for opening in openings if opening]
    for anchor in filter(None, anchors):
        found = set()
        for match in re.finditer(re.escape(anchor), text):
            line = bisect_right(offsets, match.start()) - 1
            nearby = range(line, max(line - (9 if title else 4), -1), -1)
            found.add(next((n for n in nearby if keys[n].lstrip("0123456789").startswith(tuple(openings))), -1))
        if found - {-1}:
            return sorted(found - {-1})
    return []


def _label_references(
    lines: Lines, references: list[dict[str, Any]], starts: dict[int, int], labels: list[frozenset[Label]]
) -> None:
    geometry, ordered, found = measure(lines), sorted(starts), set(starts.values())
    widest_pitch = usual_pitch(measure(lines.take(np.arange(ordered[0], ordered[-1] + 1))), 0.9) + 0.25
    if 0 not in found:
        labels[max(ordered[0] - 8, 0) : ordered[0]] = [ANY] * min(8, ordered[0])
    for start, end in zip(ordered, [*ordered[1:], len(lines)], strict=True):
        labels[start], unbroken = START, True
        known = set(words(str(references[starts[start]])))
        complete = starts[start] + 1 in found or starts[start] + 1 == len(references)
        for line in range(start + 1, end):
            own = words(lines.line(line))
            same_size = abs(lines.size[line] / lines.size[start] - 1) < 0.13
            unbroken = unbroken and same_size and not geometry.opens[line] and geometry.pitch[line] < widest_pitch
            agrees = (
                same_size and 2 * sum(word in known for word in own) > len(own) and min(line - start, end - line) < 9
            )
            if unbroken or (agrees and end < len(lines)):
                labels[line], unbroken = MORE if complete else REFERENCE, True
            elif same_size and (end - line < 4 or not complete or (line == start + 1 and geometry.opens[line])):
                labels[line] = ANY - START if complete else ANY


def _other_labels(lines: Lines, row: dict[str, Any]) -> list[frozenset[Label]]:
    geometry, headings, bold = measure(lines), known_headings(lines), lines.share(BOLD)
    lengths = np.diff(lines.starts)
    body_font = np.bincount(lines.font, lengths).argmax()
    body_size = np.median(lines.size[lines.font == body_font])
    abstract, last_header = squashed(row.get("abstract")), 0
    header = squashed(row.get("title")) + abstract
    labels: list[frozenset[Label]] = []
    thanking = False
    for line, text in enumerate(lines.texts()):
        on_first_page = lines.page[line] == lines.page[0]
        stands_out = lengths[line] < 60 and (bold[line] > 0.8 or lines.size[line] > 1.1 * body_size)
        parted = geometry.pitch[line] > 1.7 or geometry.opens[line]
        thanking = headings[line] == Heading.THANKS or (
            thanking and not (stands_out or headings[line] or (parted and labels[-1] != {Label.HEADING}))
        )
        is_prose = lines.font[line] == body_font and abs(lines.size[line] - body_size) < 0.2 and lengths[line] > 35
        if lines.page[line] < 2 and len(squashed(text)) > 30 and squashed(text) in header:
            possible, last_header = {Label.HEADER}, line if squashed(text) in abstract else 0
        elif on_first_page and not (is_prose and geometry.room[line] < 1 and 0 < last_header < line - 4):
            possible = {Label.HEADER, Label.FOOTNOTE, Label.FURNITURE, Label.BODY, Label.HEADING}
        elif headings[line] and lengths[line] < 30 and parted:
            possible = {Label.HEADING}
        elif thanking:
            possible = {Label.ACKNOWLEDGEMENT}
        elif _CAPTION.match(text) and parted:
            possible = {Label.CAPTION}
        elif text.count("\t") > 1 and not is_prose:
            possible = {Label.TABLE, Label.FURNITURE}
        elif is_prose and geometry.room[line] < 1 and "\t" not in text:
            possible = {Label.BODY, Label.CAPTION} if bold[line] else {Label.BODY}
        else:
            possible = {*RUNNING_TEXT, Label.FOOTNOTE, Label.FURNITURE}
        labels.append(frozenset(possible))
    return labels
