"""The step that every entry passes on its way out of a reader."""

from collections.abc import Callable
from typing import TypeVar

from citedb.formats.csl import well_formed
from citedb.formats.entry import Draft, Outcome, Problem
from citedb.records import loose

LARGEST_ENTRY = 1 << 24
"""In characters. A paper with 5,000 authors and their addresses has a tenth of this."""
TOO_LARGE = f"the entry is longer than {LARGEST_ENTRY:,} characters"

_Raw = TypeVar("_Raw")


def checked(line: int, build: Callable[[_Raw], Draft], raw: _Raw) -> Outcome:
    """Builds an entry and makes its records well formed. `build` raises ValueError to say why it cannot."""
    try:
        entry = build(raw)
        entry.line = line
        entry.references = list(filter(_tidy, entry.references))
        if not _tidy(entry) and not entry.references:
            return Problem(line, "the entry has no title, author or other field that describes a publication")
    except ValueError as error:
        return Problem(line, str(error))
    except RecursionError:
        return Problem(line, "the entry is nested too deeply")
    return entry  # type: ignore[return-value]  # Its records were made well formed in place.


def _tidy(entry: Draft) -> bool:
    if entry.external_id:
        entry.external_id = entry.external_id.replace("\x00", "\ufffd")
    if entry.record is not None:
        record = loose(well_formed(entry.record))
        entry.record = record if len(record) > ("type" in record) + ("id" in record) else None
    return entry.record is not None or bool(entry.text)
