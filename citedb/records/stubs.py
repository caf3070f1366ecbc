"""A citation index's short form of a reference: one author, a year, and a source that is abbreviated and cut off."""

import re

from citedb.records import Record

STUB_AUTHOR = r"[^,]*(?:, (?:[A-Z]\.? ?){1,3}|, Jr\.?)?"
_HEAD = rf"(?:{STUB_AUTHOR}, )?[12]\d{{3}}, "
_SHAPE = re.compile(rf"{_HEAD}(?:[^a-z,]+$|.*, (?:V[A-Z]{{0,2}}\d|[Pp][A-Za-z]{{0,3}}\d|DOI \S))")
_LONGEST = 400


def is_stub(kind: str, text: str | None, record: Record, is_parsed: bool) -> bool:
    """An export says so by giving its fields without a type. In a list of strings only the shape tells."""
    if kind != "reference" or len(record.get("author", ())) > 1:
        return False
    if is_parsed:
        return text is not None and len(text) < _LONGEST and _SHAPE.match(text) is not None
    is_described = "title" in record and "container-title" in record
    return record.get("type", "thesis") == "thesis" and not is_described


def source_of(stub: Record) -> str:
    """It may stand for the work's title as well as for its journal, meeting or series."""
    return " ".join(filter(None, (stub.get("title"), stub.get("container-title"))))
