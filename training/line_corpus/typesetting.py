"""Typesets made-up papers with pdflatex, and labels their lines by finding in them what each paper was given to say."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from string import digits
from typing import Any

import orjson

from citedb.errors import CitedbError
from citedb.extract.labelling import unlabelled_rows
from citedb.extract.lines import Label, Lines
from citedb.extract.pdf import read_pdf
from training.line_corpus.content import Content, Sources
from training.line_corpus.frames import LAYOUTS
from training.line_corpus.labelled import ANY, MORE, REFERENCE, START, Labelled, masks, squashed
from training.line_corpus.manuscript import Manuscript
from training.reference_corpus import rows
from training.synthetic.styles import random_style

_LATIN = ("en", "de", "fr", "es", "pt", "it", "nl")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CLASS_WORDS = re.compile(r"(?:abstract|keywords|indexterms|table|figure|fig)?(?:[ivx]{1,4})??")


def typeset(corpus: Path, texts: Sequence[Labelled], folder: Path, count: int) -> None:
    """Writes PDFs, and a gold.jsonl with their header fields and everything that they say."""
    sources = Sources(corpus, texts, Random(0))
    names = [name for name, layout in LAYOUTS.items() for _ in range(layout.weight)]
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "gold.jsonl").open("wb") as gold:
        for number in range(count):
            rng, layout = Random(number), names[number % len(names)]
            while (style := random_style(rng, rng.choice(LAYOUTS[layout].families.split()))).language not in _LATIN:
                pass
            content = Content(sources, style, rng)
            if _run_tex(Manuscript(layout, content).tex(), folder / f"{number:04}.tex"):
                said = {label.name: pieces for label, pieces in content.said.items()}
                row = {"file": f"{number:04}.pdf", "is_paper": True, "layout": layout, **content.header}
                gold.write(orjson.dumps(row | {"said": said, "listed": content.references}) + b"\n")


def _run_tex(source: str, path: Path) -> bool:
    path.write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", path.name]
    try:
        subprocess.run(command, cwd=path.parent, capture_output=True, check=False, timeout=120)
    except FileNotFoundError as error:
        raise CitedbError("training the line model needs pdflatex, with TeX Live's publishers' classes") from error
    return path.with_suffix(".pdf").exists()


def typeset_papers(folder: Path) -> Iterator[tuple[dict[str, Any], Labelled]]:
    """Without the papers in which a reference cannot be found."""
    for row in rows(folder / "gold.jsonl"):
        lines = read_pdf(folder / row["file"], 1000)
        lines = lines.take(unlabelled_rows(lines))
        listed = _reference_labels(lines, [squashed(text) for text in row["listed"]])
        if sum(label == START for label in listed.values()) == len(row["listed"]):
            said = {Label[name]: _letters("".join(pieces)) for name, pieces in row["said"].items()}
            labels = (listed.get(line) or _other_labels(lines, line, said) for line in range(len(lines)))
            yield row, Labelled(row["layout"], lines, masks(labels))


def _reference_labels(lines: Lines, references: list[str]) -> dict[int, frozenset[Label]]:
    labels: dict[int, frozenset[Label]] = {}
    started, rest = 0, ""
    for line, key in enumerate(map(squashed, lines.texts())):
        following = references[started].lstrip(digits) if started < len(references) else ""
        opening = key.lstrip(digits) if following.startswith(key.lstrip(digits)[:25]) else ""
        if rest.startswith(key) and (rest or (not key and line - 1 in labels)):
            labels[line], rest = MORE, rest[len(key) :]
        elif len(opening) >= (3 if started and not rest else 12):
            labels[line], rest, started = START, following[len(opening) :], started + 1
        elif rest and len(key) > 8 and (key[:8] in rest or key[-8:] in rest) and line - 1 in labels:
            labels[line], rest = MORE, rest[len(key) :]
    return labels


def _other_labels(lines: Lines, line: int, said: dict[Label, str]) -> frozenset[Label]:
    """The labels under which the line's letters were said, apart from words and numerals that the class adds."""
    key = _letters(lines.line(line))
    added = _CLASS_WORDS.match(key)
    bare = key[added.end() :] if added else key
    for attempt in (key, bare, bare.lstrip("ivx")):
        if len(attempt) >= 3 and (found := frozenset(label for label, text in said.items() if attempt in text)):
            return found
    if lines.page[line] == 0 and line < 15:
        return frozenset({Label.HEADER, Label.HEADING, Label.FURNITURE})
    return ANY - REFERENCE


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", squashed(text))
