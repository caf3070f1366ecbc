"""Makes up what a paper says, from real prose, records and affiliations."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from citedb.extract.lines import Label
from citedb.records import Fields
from training.line_corpus.labelled import Labelled, squashed
from training.reference_corpus import rows
from training.synthetic.library import Library
from training.synthetic.references import print_reference
from training.synthetic.styles import Style
from training.synthetic.works import random_work

_UNPRINTABLE = re.compile("[^ -~À-ÖØ-öø-ĥĨ-ķĹ-ľŁ-ňŌ-ťŨ-ž–—‘’“”„«»]")
_SPECIAL = {"\\": "/", "~": "-", "^": "", "[": "{[}", "]": "{]}", "/": "/\\allowbreak{}"}
_ESCAPES = str.maketrans(_SPECIAL | {sign: f"\\{sign}" for sign in "&%$#_{}"})
_SENTENCE = re.compile(r"(?<=\. )[A-Z][a-z]* [^=\t]{40,300}?[a-z)\]]{2}\.(?= [A-Z])")
_TRIES = 8
_MARKER_END = re.compile(r"[\]).]*\s*")


def printable(text: str) -> str:
    """Without the characters that TeX's Latin fonts lack."""
    return " ".join(
        _UNPRINTABLE.sub("", unicodedata.normalize("NFC", text).replace("−", "-").replace("‐", "-")).split()
    )


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


class Sources:
    def __init__(self, corpus: Path, texts: Sequence[Labelled], rng: Random) -> None:
        self.library = Library(corpus, 60_000, rng)
        self.affiliations = [
            printable(row["text"]).strip(" ,.;")
            for path in sorted((corpus / "affiliations" / "train").glob("*.jsonl"))
            for row in rows(path)
            if 30 < len(row["text"]) < 130 and row["text"][0].isupper()
        ]
        self.prose = [found for text in texts if len(found := _sentences(text, Label.BODY)) > 15]
        self.thanks = [sentence for text in texts for sentence in _sentences(text, Label.ACKNOWLEDGEMENT)]


def _sentences(text: Labelled, label: Label) -> list[str]:
    chosen = [line for line, wanted in zip(text.lines.texts(), text.gold[:, label], strict=True) if wanted]
    return _SENTENCE.findall(f". {printable(' '.join(chosen))} A".replace("- ", ""))


class Content:
    """Hands out text as TeX, and remembers under which label each piece went."""

    def __init__(self, sources: Sources, style: Style, rng: Random) -> None:
        self.sources, self.style, self.rng = sources, style, rng
        self.said: dict[Label, list[str]] = defaultdict(list)
        self.references: list[str] = []
        self.header: dict[str, Any] = {}
        self._prose = rng.choice(sources.prose) + rng.choice(sources.prose)
        self._italic = rng.choice(((), ("journal", "booktitle"), ("journal", "booktitle"), ("title",)))
        self._author_font = rng.choice(("",) * 8 + ("\\textsc", "\\textbf"))

    def say(self, label: Label, text: str) -> str:
        self.said[label].append(text)
        return escaped(text)

    def record(self) -> Fields:
        return self.sources.library.draw(self.style.language, self.rng.choice(("article-journal", "book")), self.rng)

    def sentences(self, least: int, most: int) -> str:
        return " ".join(self._sentence() for _ in range(self.rng.randint(least, most)))

    def phrase(self, most: int) -> str:
        return " ".join(printable(self.record()["title"]).split()[: self.rng.randint(1, most)]).strip(" ,.:") or "Data"

    def person(self) -> dict[str, str]:
        for _ in range(_TRIES):
            name: dict[str, str] = self.rng.choice(self.record().get("author") or [{}])
            if all(printable(name.get(part, "")) for part in ("given", "family")):
                return {part: printable(name[part]) for part in ("given", "family")}
        return {"given": "Ann", "family": "Other"}

    def mention(self) -> str:
        """A work as running text cites it."""
        return f"{self.person()['family']}{self.rng.choice(('', ' et al.'))} ({self.rng.randint(1960, 2024)})"

    def citation(self) -> tuple[str, str]:
        """A reference without its marker, as text and as TeX."""
        for _ in range(_TRIES):
            text, spans = print_reference(random_work(self.sources.library, self.style, self.rng), self.style, self.rng)
            marker = _MARKER_END.match(text, spans[0][1]) if spans and spans[0][2] == "marker" else None
            start = at = marker.end() if marker else 0
            if len(squashed(text[start:])) > 12 and not _UNPRINTABLE.search(text, start):
                break
        text = _UNPRINTABLE.sub("-", text)
        pieces = []
        for begin, end, label in spans:
            font = "\\textit" if label in self._italic else self._author_font if label == "author" else ""
            if font and begin >= at:
                pieces.append(f"{escaped(text[at:begin])}{font}{{{escaped(text[begin:end])}}}")
                at = end
        return text[start:], "".join(pieces) + escaped(text[at:])

    def _sentence(self) -> str:
        if self.style.language == "en":
            return self.rng.choice(self._prose)
        # The corpus has no prose in other languages, but titles have their words.
        first, *others = (printable(self.record()["title"]).strip(" .") for _ in range(self.rng.randint(2, 3)))
        return " ".join([first, *(other[:1].lower() + other[1:] for other in others)]) + "."
