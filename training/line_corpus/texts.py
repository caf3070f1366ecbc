"""Labelled documents without layout: the corpus's labelled lines, and lists made of its reference strings."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from citedb.extract.labels.headings import Heading, known_headings
from citedb.extract.lines import Label
from training.line_corpus.labelled import ANY, MORE, REFERENCE, RUNNING_TEXT, START, Labelled, from_rows, masks
from training.reference_corpus import rows

_SHARED: dict[str, Iterable[Label]] = {
    "header": {Label.HEADER},
    "footnote": {Label.FOOTNOTE},
    "page_furniture": {Label.FURNITURE},
    "ref": REFERENCE,
    "other": ANY - REFERENCE,
}
_MEANINGS: dict[str, dict[str, Iterable[Label]]] = {
    "grobid_segmentation": _SHARED
    | {"body": RUNNING_TEXT, "appendix": RUNNING_TEXT, "acknowledgement": {Label.ACKNOWLEDGEMENT}},
    "grobid_references": {"ref_start": START, "ref_cont": MORE, "other": ANY - REFERENCE},
    "sectlabel": _SHARED
    | {
        "title": {Label.HEADER},
        "heading": {Label.HEADING},
        "body": {Label.BODY},
        "equation": {Label.BODY},
        "table": {Label.TABLE},
        "figure": {Label.TABLE},
        "caption": {Label.CAPTION},
    },
}
"""The sources that a shipped model may learn from. Text inside a figure counts as a table."""

_TITLE = frozenset({Label.HEADING})
_TITLES = (
    "References",
    "Bibliography",
    "Works Cited",
    "Reading list",
    "{Topic}",
    "{Topic}: a bibliography",
    "Selected readings in {topic}",
    "Publications, {year}",
    "Reading list for {Topic} (Spring {year})",
    "Sources on {topic}, last updated {year}",
    "# {Topic}",
    "Exported from my library on 12 May {year}",
)


def labelled_texts(corpus: Path, split: str) -> Iterator[tuple[str, Labelled]]:
    """Each document with its name, which is the same in every source that has it."""
    for source, meanings in _MEANINGS.items():
        for row in rows(corpus / "lines" / split / f"{source}.jsonl.gz"):
            document = from_rows(source, ((" ".join(text.split()), meanings[label]) for text, label in row["lines"]))
            _settle_headings(document)
            yield row["id"].partition(":")[2], document


def _settle_headings(document: Labelled) -> None:
    """The sources count a heading with its section, and one counts the abstract and thanks as body."""
    kinds, gold, section = known_headings(document.lines).tolist(), document.gold, Heading.NONE
    for line, kind in enumerate(kinds):
        is_short = len(document.lines.line(line)) < 30
        if kind and is_short and (kind == Heading.REFERENCES or gold[line, Label.ACKNOWLEDGEMENT]):
            gold[line] = masks([{Label.HEADING}])
        if document.layout == "sectlabel":
            section = Heading(kind) if gold[line, Label.HEADING] else section
            if gold[line, Label.BODY] and (section == Heading.THANKS or line < 45):
                gold[line] = masks([{Label.ACKNOWLEDGEMENT} if line >= 45 else {Label.HEADER, Label.BODY}])


def reference_strings(corpus: Path, split: str) -> list[list[str]]:
    """By source, without markers. Sources of damaged strings and of citation lines are left out."""
    return [
        [_unmarked(row["text"], row["spans"]) for row in rows(path)]
        for path in sorted((corpus / "references" / split).glob("*.jsonl"))
        if path.stem not in ("grobid_respaced", "grobid_venue")
    ]


def _unmarked(text: str, spans: list[tuple[int, int, str]]) -> str:
    return " ".join(text[spans[1][0] if len(spans) > 1 and spans[0][2] == "marker" else 0 :].split())


def as_list(strings: Sequence[str], rng: Random) -> Labelled:
    """One a line or wrapped, numbered or not, with or without indents and blank lines."""
    width = rng.choice((45, 55, 65, 72, 80, 90, 100, 120, 10_000))
    marker = rng.choice(("", "", "", "", "", "[{}] ", "{}. ", "{} "))
    indent, parted = " " * rng.choice((0, 0, 0, 2, 4)), rng.random() < 0.2
    listed: list[tuple[str, frozenset[Label]]] = []
    if rng.random() < 0.5:
        listed += [(_title(rng.choice(strings), rng), _TITLE), *[("", ANY)] * (parted or rng.random() < 0.7)]
    for number, text in enumerate(strings, 1):
        first, *others = textwrap.wrap(marker.format(number) + text, width, subsequent_indent=indent)
        listed += [(first, START), *((other, MORE) for other in others), *[("", ANY)] * parted]
    return from_rows("list", listed)


def _title(reference: str, rng: Random) -> str:
    topic = " ".join([word for word in reference.split() if word.isalpha() and word.islower()][: rng.randint(1, 5)])
    return rng.choice(_TITLES).format(
        topic=topic or "history", Topic=topic.title() or "History", year=rng.randint(1990, 2026)
    )


def lists_of(strings: Sequence[str], rng: Random) -> Iterator[Labelled]:
    start = 0
    while start < len(strings):
        end = start + rng.choice((1, 1, 2, 3, 5, 10, 20, 40))
        yield as_list(sorted(strings[start:end]) if rng.random() < 0.5 else strings[start:end], rng)
        start = end
