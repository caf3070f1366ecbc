"""Records to a text stream. Reading any of these files gives the same records back."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import orjson

from citedb.formats import bibtex, ris, table_rows
from citedb.formats.bibtex_syntax import RawEntry
from citedb.formats.cells import as_text_cell
from citedb.formats.columns import header_of
from citedb.formats.csl import printable_line
from citedb.formats.latex import to_latex
from citedb.formats.remainder import json_escape, remainder_of
from citedb.formats.tagged import Tags
from citedb.records import ROLES, Name, Record, family_name, loose, year_of
from citedb.records.display import date_text, family_first, given_names
from citedb.records.text import printable, words

_KEY = re.compile(r"[A-Za-z][\w:.-]*", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_BIBTEX_TYPES = {kind: name for name, kind in reversed(bibtex.TYPES.items())}
_BIBTEX_PUBLISHERS = {"thesis": "school", "report": "institution"}
_OTHER_RIS_TAGS = {"ISSN": "SN", "ISBN": "SN", "genre": "M3", "number": "M1", "PMCID": "C2", "note": "N1"}
_CAPITALISED = re.compile(r"(?<![\w\\])\w+[A-Z]\w*")
_COLUMNS = ("type", "title", "author", "editor", "year", "date", "container-title", "volume", "issue", "page")
_COLUMNS_OF_TEXT = ("publisher", "publisher-place", "DOI", "URL", "ISSN", "ISBN", "PMID", "keyword", "abstract")


def key_stem(record: Record) -> str:
    """Such as `doe1999`."""
    names = record.get("author") or record.get("editor")
    letters = "".join(words(family_name(names[0]) if names else record.get("title", ""))[: 3 if names else 1])
    return f"{re.sub('[^a-z]', '', letters)[:24] or 'paper'}{abs(year_of(record) or 0) or ''}"


def write_csl_json(records: Iterable[Record], stream: TextIO) -> None:
    separator = "\n"
    stream.write("[")
    for number, record in enumerate(records, 1):
        key = record.get("id") or f"{key_stem(record)}-{number}"
        stream.write(separator + json_text({"type": "document", **record, "id": key}))
        separator = ",\n"
    stream.write("\n]\n")


def write_bibtex(records: Iterable[Record], stream: TextIO) -> None:
    for key, record in _keyed(records):
        kind = _BIBTEX_TYPES.get(record.get("type", ""), "misc")
        if kind == "phdthesis" and re.match("m", record.get("genre", ""), re.IGNORECASE):
            kind = "mastersthesis"
        fields = {name: printable(value) for name, value in _bibtex_fields(record) if value}
        if rest := remainder_of(record, bibtex.entry_of(RawEntry(0, kind, key, fields)).record or {}):
            fields[bibtex.REMAINDER_FIELD] = rest
        lines = (f"  {name} = {value if name == 'month' else '{' + value + '}'},\n" for name, value in fields.items())
        stream.write(f"@{kind}{{{key},\n{''.join(lines)}}}\n\n")


def write_ris(records: Iterable[Record], stream: TextIO) -> None:
    for key, record in _keyed(records):
        pairs = [(tag, printable_line(value)) for tag, value in _ris_pairs(record, key) if value]
        if rest := remainder_of(record, ris.entry_of(Tags(pairs)).record or {}):
            pairs.append((ris.REMAINDER_TAG, rest))
        stream.write("".join(f"{tag}  - {value}\n" for tag, value in pairs) + "ER  - \n\n")


def write_csv(rows: Iterable[tuple[int, int, Record]], stream: TextIO) -> None:
    """Each row is a paper's id, its number of citations and its record."""
    columns = (*_COLUMNS, *_COLUMNS_OF_TEXT)
    header = header_of(list(columns))
    assert header
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(("id", *columns, "n_citations", "citedb"))
    for paper_id, citations, record in rows:
        parts = _date_parts(record)
        shown = loose(record) | {role: "; ".join(map(inverted_name, record.get(role, ()))) for role in ROLES}
        shown |= {"year": date_text(parts[:1]), "date": date_text(parts) if parts[1:] else ""}
        cells = {column: printable_line(shown.get(column, "")) for column in columns}
        rest = remainder_of(
            record, table_rows.entry_of_cells(header, list(map(as_text_cell, cells.values()))).record or {}
        )
        writer.writerow((paper_id, *map(as_text_cell, cells.values()), citations, rest))


def write_jsonl(rows: Iterable[tuple[int, int, Record]], stream: TextIO) -> None:
    for paper_id, citations, record in rows:
        stream.write(json_text({"id": paper_id, "n_citations": citations, "record": record}) + "\n")


def json_text(value: object) -> str:
    """JSON in which nothing can steer a terminal or be taken for a line end."""
    return re.sub("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", json_escape, orjson.dumps(value).decode())


def _keyed(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """A record's `id` is its key if it can be one. BibTeX takes keys that differ only in case for the same."""
    uses: Counter[str] = Counter()
    for record in records:
        key = stem = record["id"] if _KEY.fullmatch(str(record.get("id", ""))) else key_stem(record)
        # Numbered keys are not remembered one by one, so that memory grows only with the stems.
        base, _, number = stem.lower().rpartition("-")
        was_made = number.isdigit() and len(number) < 12 and 1 < int(number) <= uses[base]
        uses[stem.lower()] += 1
        if was_made or uses[stem.lower()] > 1:
            uses[stem.lower()] = max(2, uses[stem.lower()])
            while (key := f"{stem}-{uses[stem.lower()]}").lower() in uses:
                uses[stem.lower()] += 1
        yield key, record


def _date_parts(record: Record) -> list[int]:
    parts: list[int] = record.get("issued", {}).get("date-parts", [[]])[0]
    return parts


def inverted_name(name: Name) -> str:
    """As in EndNote, a final comma marks a body."""
    return family_first(name) if "family" in name else f"{name['literal']},"


def _bibtex_name(name: Name) -> str:
    parts = [to_latex(part) for part in (family_name(name), name.get("suffix", ""), given_names(name)) if part]
    if not given_names(name):
        return "{" + " ".join(parts) + "}" if "family" not in name or not parts[0].isalpha() else parts[0]
    return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\band\b|^-|-$", part) else part for part in parts)


def _bibtex_fields(record: Record) -> Iterator[tuple[str, str]]:
    kind, custom = record.get("type"), record.get("custom", {})
    for role in bibtex.NAMES:
        others = ["others"] if role == "author" and role in record and custom.get("et-al") else []
        yield role, " and ".join([*map(_bibtex_name, loose(record).get(role, ())), *others])
    names = {field: names[0] for field, names in bibtex.FIELDS.items() if field != "accessed"}
    names["container-title"] = "booktitle" if kind in ("paper-conference", "chapter") else "journal"
    names["publisher"] = _BIBTEX_PUBLISHERS.get(kind or "", "publisher")
    alone = bibtex.TYPES.get(_BIBTEX_TYPES.get(kind or "", "")) in bibtex.NUMBERED_ALONE
    names |= {"number": "number", "issue": "issue", "genre": "type"} if alone else {"issue": "number"}
    for field, name in (names | {"keyword": "keywords"}).items():
        if field in record:
            text = to_latex(loose(record)[field])
            # Styles lower the case of titles, except within braces.
            text = _CAPITALISED.sub(r"{\g<0>}", text) if field == "title" else text
            yield name, re.sub(r"(?<=\w)-(?=\w)", "--", text) if field == "page" else text
    for name, part in zip(("year", "month", "day"), _date_parts(record), strict=False):
        yield name, _MONTHS[part - 1] if name == "month" else str(part)
    for name, address in (("doi", record.get("DOI")), ("url", record.get("URL")), ("eprint", custom.get("arxiv"))):
        yield name, re.sub(r"[{}\\]", lambda sign: f"%{ord(sign[0]):02X}", address or "")
    yield "archiveprefix", "arXiv" if custom.get("arxiv") else ""


def _ris_pairs(record: Record, key: str) -> Iterator[tuple[str, Any]]:
    code = ris.CODES.get(record.get("type", ""), "GEN")
    yield from (("TY", code), ("ID", key))
    for role, tags in ris.NAMES.items():
        yield from ((tags[0], inverted_name(name)) for name in loose(record).get(role, ()))
    yield from ((tags[0], record.get(field)) for field, tags in ris.FIELDS.items())
    parts = _date_parts(record)
    yield from (("PY", date_text(parts[:1], "/")), ("DA", parts[1:] and date_text(parts, "/")))
    yield from zip(("SP", "EP"), record.get("page", "").split("-", 1), strict=False)
    places = (place["name"] for name in record.get("author", ()) for place in name.get("affiliation", ()))
    yield from (("AD", place) for place in dict.fromkeys(places))
    yield from (("KW", keyword) for keyword in record.get("keyword", "").split(", "))
    yield from ((tag, record.get(field)) for field, tag in _OTHER_RIS_TAGS.items())
