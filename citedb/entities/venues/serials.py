"""The venue that a record gives, and what its ISSNs prove."""

import re
from collections.abc import Set

from citedb.entities.stored import Spelling
from citedb.entities.venues.names import Venue, is_meeting
from citedb.records import Record
from citedb.records.identifiers import issns_in
from citedb.records.text import letters

_LONGEST = 300
_PARTS_OF_VOLUMES = ("paper-conference", "chapter")
_OF_A_BOOK = re.compile(r"(?i)/(?:[a-z]*\W?)?97[89]")
_PERIODICAL = re.compile(r"(?i)\b(?:j|journal|t|trans|p|proc|c|conf|s|symp|rev|lett|ann|bull|mag|ieee|acm|worksh\w*)\b")


def venue_in(record: Record) -> Spelling | None:
    """A paper that names only its series has that for a venue. The ISSN and the short name that come with a volume
    of a series are the series', and say nothing of the meeting or book."""
    name, short, series = (
        str(record.get(field, ""))[:_LONGEST]
        for field in ("container-title", "container-title-short", "collection-title")
    )
    is_in_volume = record.get("type") in _PARTS_OF_VOLUMES
    name = name or (series if is_in_volume else short)
    if not name or _is_cited_book(record, name):
        return None
    issns = tuple(f"issn:{issn}" for issn in issns_in(record))
    aliases = (short,) if len(letters(short)) > 1 and letters(short) != letters(name) else ()
    is_in_series = name != series and (series or is_in_volume or record.get("type") == "book")
    if not (issns or aliases) or is_in_series or is_meeting(name):
        return Spelling(name, "")
    return Spelling(name, record.get("DOI", "").partition("/")[0][:20] if issns else "", issns, aliases)


def _is_cited_book(record: Record, source: str) -> bool:
    """The Web of Science cites a page of a book as it does an article, with the title for the source."""
    if "title" in record or "volume" in record or "ISSN" in record or not source.isupper():
        return False
    if doi := record.get("DOI"):
        return bool(_OF_A_BOOK.search(doi)) and not _PERIODICAL.search(source)
    return "page" in record and not _PERIODICAL.search(source)


def are_two_journals(own: Set[str], other: Set[str], a: Venue, b: Venue) -> bool:
    """Two ISSNs under one name may be those of its print and its online edition, unless both are from the blocks
    that were used up before there were online journals. More are one journal's only if its publisher is the same."""
    if a.links and b.links and a.links != b.links:
        return True
    if a.publisher and a.publisher == b.publisher:
        return False
    return len(own | other) > 2 or all(issn.startswith("issn:0") for issn in own | other)
