"""CSV: citedb's own columns, and after them those of the tables that the papers came from."""

import csv
import pickle
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from tempfile import SpooledTemporaryFile
from typing import TextIO, TypeAlias

from citedb.formats import wos
from citedb.formats.cells import as_text_cell, from_text_cell
from citedb.formats.columns import EXPORTED, Header, header_of
from citedb.formats.csl import printable_line, printable_text, well_formed
from citedb.formats.remainder import remainder_of
from citedb.formats.table_rows import entry_of_cells
from citedb.formats.writers import Paper, lists
from citedb.formats.writers.entries import Pairs
from citedb.formats.writers.facets import facets_of, fields_for, missed
from citedb.records import ROLES, Fields, Record
from citedb.records.descriptors import author_keywords
from citedb.records.display import date_text

_Column: TypeAlias = tuple[str, int]
"""A name, and how often it has come before in its table."""

_ROLES_OF = {
    "author": ("author", "glued authors", "groups"),
    "issued": ("year", "date"),
    "page": ("page", "first page", "last page"),
    "standard numbers": ("ISSN", "ISBN"),
}
_NUMBER = re.compile(r'-[\d.]+|="(\w[^"]*)"')
_IMPORTED = " (imported)"
_BYTES_IN_MEMORY = 1 << 24


def write(papers: Iterable[Paper], stream: TextIO) -> None:
    """The header depends on all the rows, so they wait in a temporary file."""
    is_needed: dict[_Column, bool] = {}
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as waiting:
        count = 0
        for paper in papers:
            own, imported = _row(paper)
            for (name, turn), cell in imported.items():
                only_repeats = name in own and cell in ("", own[name])
                is_needed[name, turn] = is_needed.get((name, turn)) or not only_repeats
            pickle.dump((list(own.values()), imported), waiting)
            count += 1
        waiting.seek(0)
        columns = [column for column, needed in is_needed.items() if needed]
        writer = csv.writer(stream, lineterminator="\n")
        # Programs find columns by name, so none of citedb's own comes twice.
        writer.writerow([*EXPORTED, *(name + _IMPORTED if name in EXPORTED else _as_cell(name) for name, _ in columns)])
        for cells, imported in (pickle.load(waiting) for _ in range(count)):
            writer.writerow([*cells, *(imported.get(column, "") for column in columns)])


def _as_cell(text: str) -> str:
    """A negative number is no formula, and `="0123"` is only a way to keep digits as text."""
    if found := _NUMBER.fullmatch(text):
        return found[1] or text
    return text and as_text_cell(from_text_cell(printable_text(text)))


def _row(paper: Paper) -> tuple[dict[str, str], dict[_Column, str]]:
    wanted = facets_of(paper.record)
    texts = _texts(paper.record, wanted) | {"id": str(paper.id or ""), "n_citations": str(paper.n_citations)}
    own = {name: as_text_cell(texts.get(role or name, "")) for name, role in EXPORTED.items()}
    shown = _read(list(own.items()))
    if shown != paper.record:
        own["citedb"] = remainder_of(fields_for(missed(wanted, facets_of(shown)), paper.record), shown) or ""
    imported: dict[_Column, str] = {}
    for original in paper.entries_in("csv"):
        for column, cell in _imported_cells(original, wanted, texts):
            imported[column] = imported.get(column) or _as_cell(cell)
    return own, imported


def _texts(record: Record, facets: Fields) -> dict[str, str]:
    """By the roles that columns have."""
    parts = lists.date_parts(record)
    first, _, last = facets.get("page", "").partition("-")
    texts = {
        field: value for fields in (record, facets) for field, value in fields.items() if type(value) in (str, int)
    }
    texts |= {"year": date_text(parts[:1]), "date": date_text(parts) if parts[1:] else ""}
    texts |= {"first page": first, "last page": last}
    listed: dict[str, Iterable[str]] = {
        **{role: map(lists.inverted_name, record.get(role, ())) for role in ROLES},
        "author-keywords": author_keywords(record),
        "index-keywords": record.get("index-keywords", ()),
        "publication-types": lists.kinds(record),
        "numbers": lists.accession_numbers(record),
        "addresses": lists.addresses(record),
        "ORCIDs": lists.orcids(record),
        "funder": lists.funders(record),
    }
    texts |= {role: "; ".join(items) for role, items in listed.items()}
    return {role: printable_line(text) for role, text in texts.items() if text != ""}


def _imported_cells(original: Pairs, wanted: Fields, texts: dict[str, str]) -> Iterator[tuple[_Column, str]]:
    if any(name == "citedb" for name, _ in original):  # It was written here.
        original = [(name.removesuffix(_IMPORTED), cell) for name, cell in original if name not in EXPORTED]
    seen: Counter[str] = Counter()
    for name, cell in _corrected(original, wanted, texts):
        yield (name, seen[name]), cell
        seen[name] += 1


def _corrected(original: Pairs, wanted: Fields, texts: dict[str, str]) -> Pairs:
    """With the paper's value in each column that contradicts it."""
    header = _header(tuple(name for name, _ in original))
    if header is None:
        return original
    given = facets_of(_read(original))
    corrected = list(original)
    for facet in sorted(missed(wanted, given) & given.keys()):
        if not isinstance(given[facet], set):
            for role in _ROLES_OF.get(facet, (facet,)):
                filled = [place for place in _places(header, role) if original[place][1]]
                # All columns of names say the same. Of others the first counts, and the rest only stand in for it.
                for place in filled if facet == "author" else filled[:1]:
                    corrected[place] = original[place][0], texts.get("author" if role == "glued authors" else role, "")
    return corrected


def _places(header: Header, role: str) -> list[int]:
    roles = wos.ROLES.get(role, []) + ["AF"] * (role == "author") if header.is_wos else [role]
    return [place for each in roles for place in header.columns.get(each, ())]


@lru_cache(maxsize=1024)
def _header(names: tuple[str, ...]) -> Header | None:
    return header_of(list(names))


def _read(pairs: Pairs) -> Record:
    header = _header(tuple(name for name, _ in pairs))
    return well_formed((header and entry_of_cells(header, [cell for _, cell in pairs]).record) or {})
