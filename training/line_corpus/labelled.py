"""A document whose lines each have a set of possible labels."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Mask
from citedb.extract.labelling import WORDING
from citedb.extract.labels.geometry import gaps, measure, usual_pitch
from citedb.extract.lines import BOTTOM, LEFT, RIGHT, Indices, Label, Lines
from citedb.extract.plain import text_lines
from citedb.records.text import letters

ANY = frozenset(WORDING)
START, MORE = frozenset({Label.REFERENCE_START}), frozenset({Label.REFERENCE_MORE})
REFERENCE = START | MORE
RUNNING_TEXT = frozenset({Label.BODY, Label.HEADING, Label.TABLE, Label.CAPTION})


class Labelled(NamedTuple):
    layout: str
    lines: Lines
    """Without the furniture and cover sheets that are found before the chains run."""
    gold: Mask
    """(lines, states)"""

    def take(self, rows: Indices) -> "Labelled":
        return Labelled(self.layout, self.lines.take(rows), self.gold[rows])

    def references(self) -> Indices:
        """The lines that are surely part of a reference."""
        return np.flatnonzero(~self.gold[:, sorted(ANY - REFERENCE)].any(axis=1))


def masks(labels: Iterable[Iterable[Label]]) -> Mask:
    bits = np.array([sum(1 << label for label in possible) for possible in labels], np.int64)
    return (bits[:, None] >> np.arange(len(WORDING)) & 1).astype(np.bool_)


def squashed(text: object) -> str:
    return letters(str(text or ""))


def from_rows(layout: str, rows: Iterable[tuple[str, Iterable[Label]]]) -> Labelled:
    """Plain text. A row may be indented, and a blank one needs no label."""
    texts, labels = zip(*rows, strict=True)
    gold = masks(label for text, label in zip(texts, labels, strict=True) if text.strip())
    return Labelled(layout, text_lines("\n".join(texts)), gold)


def as_plain_text(document: Labelled, rng: Random) -> Labelled:
    """What converters make of a typeset document: some keep its indents, and some its gaps."""
    geometry = measure(document.lines)
    indents = (geometry.indent * 2).round().astype(int) * (rng.random() < 0.4)
    parted = (gaps(geometry, usual_pitch(geometry, 0.3)) > 2) * (rng.random() < 0.6)
    rows = (
        "\n" * gap + " " * indent + text.replace("\t", " ").replace("\f", " ")
        for gap, indent, text in zip(parted.tolist(), indents.tolist(), document.lines.texts(), strict=True)
    )
    return Labelled(document.layout, text_lines("\n".join(rows)), document.gold)


def as_scanned(document: Labelled, rng: Random) -> Labelled:
    """What OCR makes of the geometry: one font, sizes that vary from line to line, and pages a little askew."""
    noise, lines = np.random.default_rng(rng.getrandbits(32)), document.lines
    box = lines.box + noise.normal(0, 0.5, lines.box.shape).astype(np.float32)
    box[:, [LEFT, RIGHT]] += (noise.normal(0, 0.006, len(lines.page_sizes))[lines.page] * box[:, BOTTOM])[:, None]
    size = (lines.size * noise.normal(1, rng.uniform(0.01, 0.06), len(lines))).astype(np.float32)
    plain = replace(lines, box=box, size=size, font=np.zeros_like(lines.font), style=np.zeros_like(lines.style))
    return document._replace(lines=plain)


def abridged(document: Labelled, rng: Random, stretch: int) -> Labelled:
    """Long stretches that may all be body text lose their middle, which costs time and teaches little."""
    plain = np.concatenate(([False], document.gold[:, Label.BODY], [False]))
    kept = np.ones(len(document.gold), np.bool_)
    for start, end in np.flatnonzero(np.diff(plain)).reshape(-1, 2).tolist():
        if end - start > stretch:
            cut = start + rng.randint(stretch // 4, 3 * stretch // 4)
            kept[cut : cut + end - start - stretch] = False
    return document.take(np.flatnonzero(kept))
