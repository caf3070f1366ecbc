"""What the filter measures: signs of a paper and of other documents, in structure and in words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from citedb.extract.contexts import count_cited
from citedb.extract.entries import PrintedEntry
from citedb.extract.lines import REFERENCE, Flags, Label, Lines, codes_of
from citedb.records.text import words


class Sign(NamedTuple):
    steps: tuple[float, ...]
    """Each gives a feature: is the measure at least this?"""
    complaint: str
    """What it means when the sign speaks against a paper."""
    is_of_papers: bool = True


_VOCABULARIES = {
    "front matter": (
        "abstract keywords summary zusammenfassung resume resumen resumo doi issn journal proceedings received "
        "accepted correspondence corresponding arxiv preprint thesis dissertation zeitschrift aufsatz beitrag paper "
        "article аннотация 摘要"
    ),
    "teaching": (
        "homework syllabus lecture lectures assignment assignments exam exams midterm instructor semester grading "
        "pset exercise exercises due quiz prerequisites textbook handout vorlesung aufgabe aufgaben ubung ubungsblatt"
        " klausur ubungen exercice exercices cours corrige devoir ejercicio ejercicios asignatura"
    ),
    "career": (
        "curriculum vitae cv lebenslauf resume skills employment education experience awards honors hobbies "
        "publications appointments linkedin gpa berufserfahrung ausbildung internship intern"
    ),
    "event": (
        "cfp call deadline deadlines submission submissions notification registration camera chairs organizers "
        "organizing committee invite invited solicit welcome announcement agenda newsletter dates attendees"
    ),
    "business": (
        "invoice rechnung facture factura vat iban payment eur receipt signature unterschrift sincerely dear regards "
        "geehrte geehrter grussen betrag datum applicant antrag menu customer"
    ),
    "instruction": (
        "manual install installation click tutorial usage guide handbook readme download anleitung handbuch cheat "
        "documentation faq commands"
    ),
    "sections": (
        "introduction background methods method methodology results discussion conclusion conclusions experiments "
        "acknowledgments acknowledgements einleitung fazit ergebnisse diskussion introduccion conclusiones resultados"
        " introducao введение заключение"
    ),
}
_WORDS = {name: frozenset(text.split()) for name, text in _VOCABULARIES.items()}
_TO_THE_READER = frozenset({"you", "your", "please", "bitte", "vous", "votre"})

SIGNS = {
    "references": Sign((1, 3, 6, 12), "it has few references or none"),
    "cited": Sign((1, 2, 4, 8), "its text cites few works or none"),
    "cited share": Sign((0.2, 0.5), "its text cites few works or none"),
    "length": Sign((1500, 4000, 10_000, 20_000), "it is short"),
    "prose": Sign((0.3, 0.5, 0.65, 0.8), "little of it is running text"),
    "density": Sign((500, 1000, 1600), "its pages hold little text"),
    "front matter": Sign((1, 2, 3), "it does not open as a paper does"),
    "sections": Sign((1, 2, 3), "it lacks a paper's sections"),
    "landscape": Sign((0.5,), "its pages are shaped like slides", False),
    "teaching": Sign((1, 2, 3, 5), "it reads like course material", False),
    "career": Sign((2, 3, 5), "it reads like a CV", False),
    "event": Sign((2, 3, 5), "it reads like a call or a notice", False),
    "business": Sign((1, 2, 4), "it reads like a letter, a form or an invoice", False),
    "instruction": Sign((1, 2, 4), "it reads like a manual", False),
    "reader": Sign((0.002, 0.006), "it tells its reader what to do", False),
}
SIGN_OF_FEATURE = [sign for sign in SIGNS.values() for _ in sign.steps]

_OPENING, _SAMPLE = 3000, 10_000


def sign_features(lines: Lines, entries: Sequence[PrintedEntry]) -> Flags:
    measures = _structure(lines, entries) | _wording(lines)
    return np.array([measures[name] >= step for name, sign in SIGNS.items() for step in sign.steps])


def _structure(lines: Lines, entries: Sequence[PrintedEntry]) -> dict[str, float]:
    codes = codes_of(lines.text)
    # A Chinese or Japanese character says as much as three letters.
    lengths = np.add.reduceat(np.where(codes >= 0x3000, 3, 1), lines.starts[:-1])
    letters = np.add.reduceat(np.where(codes >= 0x3000, 3, (codes >= ord("a")) & (codes < 0x2000)), lines.starts[:-1])
    is_text = ~np.isin(lines.labels, (*REFERENCE, Label.FURNITURE, Label.COVER))
    is_prose = is_text & (lengths > 32) & (letters > 0.68 * lengths)
    length, cited = int(lengths[is_text].sum()), count_cited(lines, entries)
    return {
        "references": len(entries),
        "cited": cited,
        "cited share": cited / max(len(entries), 1),
        "length": length,
        "prose": lengths[is_prose].sum() / max(length, 1),
        "density": lengths.sum() / len(lines.page_sizes),
        "landscape": lines.typeset and np.mean(lines.page_sizes[:, 0] > lines.page_sizes[:, 1]),
    }


def _wording(lines: Lines) -> dict[str, float]:
    start = lines.starts[np.argmax(lines.labels != Label.COVER)]
    opening = set(words(lines.text[start : start + _OPENING]))
    sample = words(lines.text[start : start + _SAMPLE])
    short = np.flatnonzero(np.diff(lines.starts) < 40)
    headings = set(words(" ".join(text for text in map(lines.line, short[:1500].tolist()) if not text.islower())))
    counts = {name: len(known & (headings if name == "sections" else opening)) for name, known in _WORDS.items()}
    return counts | {"reader": sum(map(_TO_THE_READER.__contains__, sample)) / max(len(sample), 1)}
