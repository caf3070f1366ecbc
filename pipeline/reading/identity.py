"""What makes an entry of a bibliography the same entry in another export."""

import re
from hashlib import blake2b
from typing import NamedTuple

import orjson
from rapidfuzz import fuzz

from citedb.formats.accessions import numbers_in
from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS
from citedb.records import Record, as_record, family_name, loose, year_of
from citedb.records.descriptors import KEYWORD_FIELDS, pooled
from citedb.records.text import letters

_VOLATILE = {"accessed", "id", "note", "source", "URL"}
"""Databases write the day of the export, the number of citations and the user's session into these."""
_LASTING = (TEXT_FIELDS | NAME_FIELDS | DATE_FIELDS) - _VOLATILE
_PREFIXES_OF_KEYS = {"wos": ("WOS:", "ISI:"), "openalex": ("https://openalex.org/",)}
_PREFIXES_OF_KEYS |= dict.fromkeys(("scopus", "cochrane", "dimensions", "eric"), ("",))
"""The numbers that name an entry in any file. Others of its `other-ids` may be shared, or be anyone's citation key."""
_STORED_NAMES = {"wos": "web_of_science"}
_KEYS_OF_A_DATABASE = {"medline": "pubmed", "pubmed-xml": "pubmed", "oai-pmh": "oai"}
_LONGEST_ROW_NUMBER = 5
_HOST = re.compile(r"\w+://[^/]*")
_LIST_NUMBER = re.compile(r"\s*(?: \[\d{1,7}\] | \(\d{1,3}\) | \d{1,7}[.)]\s )\s*", re.VERBOSE)
_ALIKE = 85
_TELLING_TITLE = 20


class Identity(NamedTuple):
    value: int
    """A hash of the accession number, the citation key or the content; 0 if it holds within its own source only."""
    is_accession: bool
    digest: int
    """A hash of the content, without the fields that differ from one export to the next."""


def identify(format: str, key: str | None, text: str | None, record: Record | None, list_name: str | None) -> Identity:
    digest = _hash(list_name, text, record and _lasting(record))
    # Each row of these is a mention of its own, whatever other files hold.
    if format == "jsonl" or list_name is not None:
        return Identity(0, False, digest)
    if number := _accession(format, key, record or {}):
        return Identity(_hash(number), True, digest)
    return Identity(_hash(key) if key and not is_row_number(key) else digest, False, digest)


def is_row_number(key: str) -> bool:
    return key.isdecimal() and len(key) <= _LONGEST_ROW_NUMBER


def unnumbered(text: str | None) -> str:
    """One entry put into a numbered list changes the numbers of all that follow."""
    return text[number.end() :] if text and (number := _LIST_NUMBER.match(text)) else text or ""


def is_same_publication(old: Record, new: Record, most_changes: int) -> bool:
    """Whether an entry under a known key is that entry revised. Keys such as `Wang2020` or `1` get used again, and to
    take another publication for a revision would lose one."""
    titles = letters(old.get("title", "")), letters(new.get("title", ""))
    known = {name: a == b for name, a, b in zip(_FACTS, _facts(old), _facts(new), strict=True) if a and b}
    changes = sum(not is_equal for is_equal in known.values())
    if titles[0] and titles[0] == titles[1]:
        is_telling = len(titles[0]) >= _TELLING_TITLE and known.get("author", True)
        return changes <= (most_changes if is_telling else min(most_changes, 1))
    if known.get("DOI") and most_changes:
        return True
    is_retouched = all(titles) and (fuzz.ratio(*titles) >= _ALIKE or max(titles).startswith(min(titles)))
    is_in_same_place = len(known) >= 3 and ("volume" in known or "page" in known)
    return not changes and (is_retouched or is_in_same_place)


def completed(old: Record, new: Record) -> Record:
    """A later export may have been asked for fewer fields, or for names without their addresses."""
    record = old | new
    for role in NAME_FIELDS & old.keys() & new.keys():
        earlier, later = loose(old)[role], loose(new)[role]
        if list(map(family_name, earlier)) == list(map(family_name, later)):
            loose(record)[role] = [before | after for before, after in zip(earlier, later, strict=True)]
    schemes = {each.partition(":")[0] for each in new.get("other-ids", ())}
    if kept := [each for each in old.get("other-ids", ()) if each.partition(":")[0] not in schemes]:
        record["other-ids"] = [*new.get("other-ids", ()), *kept]
    if (old.keys() - new.keys()) & KEYWORD_FIELDS and new.keys() & KEYWORD_FIELDS:
        record["keyword"] = pooled([record])["keyword"]
    return record


_FACTS = "author", "year", "container-title", "volume", "page", "DOI"


def _facts(record: Record) -> list[str]:
    author = family_name(record["author"][0]) if record.get("author") else ""
    values = author, year_of(record), *(record.get(name) for name in _FACTS[2:])
    return [letters(str(value or "")) for value in values]


def _accession(format: str, key: str | None, record: Record) -> tuple[str | None, str] | None:
    """The database, and its number for the record."""
    if key and format in _KEYS_OF_A_DATABASE:
        return _KEYS_OF_A_DATABASE[format], key
    # A reference manager keeps a database's link too, under a key of its own. Scopus's BibTeX shows itself by its note.
    link = record.get("URL", "")[:500] if not key or "cited by" in record.get("note", "").lower() else ""
    for scheme, _, number in (each.partition(":") for each in numbers_in(f"{key or ''} {link}")):
        is_key = any(key == prefix + number for prefix in _PREFIXES_OF_KEYS.get(scheme, ()))
        if is_key or (scheme in ("scopus", "embase") and f"{scheme}.com/" in link):
            return _STORED_NAMES.get(scheme, scheme), number
    return None


def _lasting(record: Record) -> Record:
    content = as_record({name: record.get(name) for name in _LASTING & record.keys()})
    content["source"] = record.get("source", "").partition("<")[0]
    # The address is all that tells some web pages apart.
    address = record.get("URL", "")
    host = _HOST.match(address) if {"DOI", "volume", "page", "abstract"} & record.keys() else None
    return content | {"URL": host[0] if host else address}


def _hash(*values: object) -> int:
    data = orjson.dumps(values, option=orjson.OPT_SORT_KEYS)
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)
