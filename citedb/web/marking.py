"""Text cut into pieces for colouring: by its fields, or by where it differs from another."""

import re
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from citedb.formats.writers.lists import inverted_name as inverted
from citedb.records import Record
from citedb.records.display import value_text
from citedb.records.text import fold
from citedb.store.read.details import Details

Pieces = list[tuple[str, str]]
"""Text, each piece with its label, which is empty for what is plain."""

_LABEL_OF_FIELD = {
    "author": "author",
    "editor": "editor",
    "title": "title",
    "container-title": "journal",
    "issued": "date",
    "volume": "volume",
    "issue": "issue",
    "page": "pages",
    "publisher": "publisher",
    "DOI": "identifier",
}
FIELD_NAMES = {
    "author": "Authors",
    "editor": "Editors",
    "container-title": "Venue",
    "collection-title": "Series",
    "issued": "Date",
    "page": "Pages",
    "publisher-place": "Place",
    "keyword": "Keywords",
    "custom": "Other",
    "cited-ids": "Cites, by id",
    **{name.lower(): name for name in ("arXiv", "DOI", "PMID", "PMCID", "ISSN", "ISBN", "ORCID", "OpenAlex", "ERIC")},
    **{name.lower(): name for name in ("DBLP", "MAG", "OAI", "PsycINFO", "ProQuest")},
    "wos": "Web of Science",
    "s2": "Semantic Scholar",
}
_EDITABLE = (
    "title",
    "author",
    "container-title",
    "issued",
    "volume",
    "issue",
    "page",
    "publisher",
    "DOI",
    "URL",
    "type",
)
_NUMBER = re.compile(r"[ivx]+|\w*\d\w*")
_TOKEN = re.compile(r"\w+|\W")
_LONGEST_COMPARED = 3000


class Compared(NamedTuple):
    field: str
    first: Pieces
    second: Pieces


def field_name(field: str) -> str:
    return FIELD_NAMES.get(field) or field[:1].upper() + field[1:].replace("-", " ")


def editable_fields(record: Record) -> list[tuple[str, str]]:
    """The fields of the form for corrections, each in a spelling that is read back as the same value."""
    texts = {field: value_text(record.get(field, "")) for field in _EDITABLE}
    texts["author"] = "; ".join(map(inverted, record.get("author", ())))
    return [(field, " ".join(text.split())) for field, text in texts.items()]


def field_pieces(mention: Details) -> Pieces:
    """A string by its spans. A mention that came as a record is written out field by field."""
    pieces: Pieces = []
    if mention["spans"] is None:
        for field, label in _LABEL_OF_FIELD.items():
            if field in mention["record"]:
                pieces += (value_text(mention["record"][field]), label), (". ", "")
        return pieces[:-1]
    text, done = mention["text"] or "", 0
    for start, end, label in mention["spans"]:
        pieces += (text[done:start], ""), (text[start:end], label)
        done = end
    return [*pieces, (text[done:], "")]


def compared_fields(first: Record, second: Record) -> list[Compared]:
    fields = [field for field in _LABEL_OF_FIELD if field in first or field in second]
    return [Compared(f, *differences(value_text(first.get(f, "")), value_text(second.get(f, "")))) for f in fields]


def differences(first: str, second: str) -> tuple[Pieces, Pieces]:
    """Words that the other side lacks are labelled `differs`. Case, accents and abbreviation make no difference."""
    sides = [_TOKEN.findall(text[:_LONGEST_COMPARED]) for text in (first, second)]
    places = [[place for place, token in enumerate(tokens) if token[0].isalnum()] for tokens in sides]
    a, b = ([fold(tokens[place]) for place in own] for tokens, own in zip(sides, places, strict=True))
    labels = [[""] * len(tokens) for tokens in sides]
    for change, *ends in SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if a and b else ():
        if change == "equal" or _are_shortened(a[ends[0] : ends[1]], b[ends[2] : ends[3]]):
            continue
        for side, (start, end) in enumerate((ends[:2], ends[2:])):
            if start < end:
                low, high = places[side][start], places[side][end - 1] + 1
                labels[side][low:high] = ["differs"] * (high - low)
    return _joined(sides[0], labels[0]), _joined(sides[1], labels[1])


def _are_shortened(first: list[str], second: list[str]) -> bool:
    """Initials and abbreviations; but Part I is not Part II, nor page 12 page 120."""
    return len(first) == len(second) and all(
        max(a, b).startswith(min(a, b)) and not _NUMBER.fullmatch(max(a, b)) for a, b in zip(first, second, strict=True)
    )


def _joined(tokens: list[str], labels: list[str]) -> Pieces:
    runs = groupby(zip(tokens, labels, strict=True), lambda piece: piece[1])
    return [("".join(token for token, _ in run), label) for label, run in runs]
