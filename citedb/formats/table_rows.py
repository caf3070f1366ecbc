"""A table's row as an entry."""

import re

from citedb.formats.cited import packed_references
from citedb.formats.csl import TEXT_FIELDS, clean
from citedb.formats.dates import dated
from citedb.formats.entry import Draft, Entry
from citedb.formats.fields import add_addresses, funders_of, items_of, keywords_of, pages, standard_numbers
from citedb.formats.kinds import type_of
from citedb.formats.remainder import with_remainder
from citedb.records import Fields
from citedb.records.name_fields import names_of

_ABSENT = re.compile(r"NA|N/A|n/a|#N/A|NULL|NaN|nan|None|-|\[No .{1,30} available\]")
_SCOPUS_ID = re.compile(r" \(\d{5,}\)")
_WHOLE_NUMBER = re.compile(r"\d+[.,]0")


def entry_of(row: dict[str, list[str]]) -> Draft:
    """`row` has, for each field of `columns`, the cells that may hold it."""
    row = {field: [cell for cell in cells if cell and not _ABSENT.fullmatch(cell)] for field, cells in row.items()}
    cell = {
        field: cells[0][:-2] if _WHOLE_NUMBER.fullmatch(cells[0]) else cells[0] for field, cells in row.items() if cells
    }
    if "text" in cell and "title" not in cell:
        return Entry(clean(cell["text"]), external_id=cell.get("id"))
    record: Fields = {field: text for field, text in cell.items() if field in TEXT_FIELDS and field != "id"}
    record |= {role: names_of(_SCOPUS_ID.sub("", cell[role])) for role in ("author", "editor") if role in cell}
    record |= {
        "type": type_of(cell.get("type")),
        "issued": dated(cell.get("year"), cell.get("date")),
        "page": cell.get("page") or pages(cell.get("first page"), cell.get("last page")),
        "ISSN": standard_numbers(cell.get("ISSN")).get("ISSN") or cell.get("ISSN"),
        "keyword": keywords_of(row.get("keyword", ())),
        "funder": funders_of(cell.get("funder")),
    }
    addresses = items_of(cell.get("addresses", ""))
    if not _pair_addresses(record.get("author", []), items_of(cell.get("addressed authors", "")), addresses):
        add_addresses(record, addresses)
    # Lens lists the ids of cited works, which say nothing outside Lens.
    described = re.search(r"[^\W\d]{2}|\b10\.\d{4}", cell.get("references", ""))
    references = packed_references(record.pop("references")) if described else []
    return Entry(record=with_remainder(record, cell.get("rest")), external_id=cell.get("id"), references=references)


def _pair_addresses(authors: list[Fields], addressed: list[str], addresses: list[str]) -> bool:
    """From Scopus's `Name, Address, Address`, Dimensions' `Name (Address; Address)` or IEEE's one address each."""
    if any(address.startswith("[") for address in addresses) or len(addressed or addresses) != len(authors):
        return False
    longest_first = sorted(addresses, key=len, reverse=True)
    for author, text in zip(authors, addressed or addresses, strict=True):
        found = []
        for address in longest_first if addressed else [text]:
            if address in text:
                found.append(address)
                text = text.replace(address, "")
        author["affiliation"] = found or items_of(text.partition("(")[2].removesuffix(")"))
    return True
