"""A table's row as an entry."""

import re
from calendar import month_abbr

from citedb.formats import roles, wos
from citedb.formats.bylines import add_addresses, listed, pair_addresses, unglued
from citedb.formats.cells import from_text_cell
from citedb.formats.columns import Header
from citedb.formats.csl import clean
from citedb.formats.entry import Draft, Entry, Original
from citedb.formats.fields import items_of
from citedb.formats.remainder import with_remainder
from citedb.formats.source_lines import is_source_line

_ABSENT = re.compile(r"NA|N/A|n/a|#N/A|NULL|NaN|nan|None|-|\[No .{1,30} available\]")
_NUMBER_AS_SAVED = re.compile(r'(\d+)[.,]0|="([^"]*)"')
_MONTHS = {name.lower(): number for number, name in enumerate(month_abbr) if name}
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_RANGES_AS_DATES = (
    re.compile(rf"{_MONTH}-(?P<other>\d\d)", re.IGNORECASE),
    re.compile(rf"(?P<other>\d\d?)-{_MONTH}", re.IGNORECASE),
    re.compile(r"20\d\d-(?P<month>0\d|1[012])-(?P<other>(?!01)\d\d)"),
    re.compile(r"19(?P<other>\d\d)-(?P<month>0\d|1[012])-01"),
)
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}")
_RANGES = ("page", "issue", "IS")
_BETWEEN_ADDRESSES = re.compile(r"\||(?<=\.) , (?=\()")


def entry_of_cells(header: Header, cells: list[str]) -> Draft:
    cells = _fitted(header, cells)
    if cells[0].lower() in ("total", "sum") and not any(map(str.isalpha, "".join(cells[1:]))):
        raise ValueError("the row holds totals, not a publication")
    row = {role: [cells[place] and _text(cells[place]) for place in places] for role, places in header.columns.items()}
    flaws = tuple(flaw for role in _RANGES if role in row for flaw in _restore_ranges(row[role]))
    entry = wos.entry_of_row({tag: texts[0] for tag, texts in row.items()}) if header.is_wos else entry_of(row)
    if entry.record is None:
        sources = [clean(cell) for name, cell in zip(header.names, cells, strict=True) if name.lower() == "source"]
        entry.source = sources[0] if sources else ""
    else:
        entry.original = Original("csv", list(zip(header.names, cells, strict=True)))
    entry.flaws = flaws
    return entry


def entry_of(row: roles.Values) -> Draft:
    """`row` has, for each role of `columns`, the cells that may hold it."""
    values = {role: filled for role, cells in row.items() if any(cells) and (filled := _filled(cells))}
    if "text" in values and "title" not in values and ("title" not in row or " " in values["text"][0]):
        return Entry(clean(values["text"][0]), external_id=values.get("id", [None])[0])
    if "rest" in row and values.get("type") == ["article"]:
        values["type"] = ["preprint"]  # citedb's own export has CSL's types.
    if (source := values.pop("source line or venue", None)) and is_source_line(source[0]):
        values["source line"] = source
        values["container-title"] = [venue for venue in values.get("container-title", ()) if venue != source[0]]
    if "glued authors" in values:
        values["author"] = [unglued(values["glued authors"][0])]
    for role in {"author-keywords", "index-keywords"}.intersection(values):
        values[role] = [heading for cell in values[role] for heading in roles.headings([cell])]
    if "funder" in values:
        del values["funder"][1:]
    addresses = items_of(_BETWEEN_ADDRESSES.sub(";", values.pop("addresses", [""])[0]))
    entry = roles.entry_of({role: found for role, found in values.items() if found}, listed)
    record = entry.record or {}
    if not pair_addresses(record["author"], items_of(values.get("addressed authors", [""])[0]), addresses):
        add_addresses(record, list(dict.fromkeys(addresses)))
    entry.record = with_remainder(record, values.get("rest", [None])[0])
    return entry


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell and not _ABSENT.fullmatch(cell)]


def _text(cell: str) -> str:
    return (found[1] or found[2]) if (found := _NUMBER_AS_SAVED.fullmatch(cell)) else from_text_cell(cell)


def _fitted(header: Header, cells: list[str]) -> list[str]:
    """As many cells as the header has. Scopus gives each paragraph on funding a cell, whatever the header says."""
    width = len(header.names)
    surplus = len(cells) - width
    if surplus and {"Source title", "Funding Details"} <= set(header.names) and (surplus > 0 or "2-s2.0" in cells[-1]):
        end = max(place for place, name in enumerate(header.names) if name.startswith("Funding")) + 1
        if header.names[min(end - 1, end + surplus - 1)].startswith("Funding") and end + surplus > 0:
            funding = cells[: end + surplus] + [""] * -surplus
            return [*funding[: end - 1], "\n".join(filter(None, funding[end - 1 :])), *cells[end + surplus :]]
    if any(cells[width:]):
        raise ValueError(
            f"the row has {len(cells)} cells but the header has {width};"
            f" put quotation marks around text that holds {header.separator!r}"
        )
    return cells[:width] + [""] * -surplus


def _restore_ranges(cells: list[str]) -> list[str]:
    """Spreadsheets take 12-19 for December 2019. Returns a flaw for each date that no longer tells its range."""
    flaws = []
    for place, cell in enumerate(cells):
        if found := next(filter(None, (form.fullmatch(cell) for form in _RANGES_AS_DATES)), None):
            month = _MONTHS.get(found["month"].lower()) or int(found["month"])
            cells[place] = "{}-{}".format(*sorted((month, int(found["other"]))))
        elif _WHOLE_DATE.fullmatch(cell):
            flaws.append(f"a spreadsheet has turned the pages or issue into the date {cell}, so they are left out")
            cells[place] = ""
    return flaws
