"""The fields that a curator can set, and the values that they take."""

import re
from datetime import date
from difflib import get_close_matches
from typing import Any

from citedb.errors import UsageError
from citedb.formats.csl import DATE_FIELDS, NAME_FIELDS, TEXT_FIELDS, well_formed
from citedb.records import loose
from citedb.store.read.paper_columns import FIELD_OF_COLUMN

_FIELDS = {field.lower(): field for field in (*TEXT_FIELDS, *NAME_FIELDS, *DATE_FIELDS) if field != "id"}
_FIELDS |= FIELD_OF_COLUMN | {"authors": "author", "editors": "editor", "year": "issued", "journal": "container-title"}
_CSL_TYPES = """article article-journal article-magazine article-newspaper bill book broadcast chapter classic
    collection dataset document entry entry-dictionary entry-encyclopedia event figure graphic hearing interview
    legal_case legislation manuscript map motion_picture musical_score pamphlet paper-conference patent performance
    periodical personal_communication post post-weblog regulation report review review-book software song speech
    standard thesis treaty webpage""".split()  # noqa: SIM905
_YEARS_AHEAD = 10


def corrected_field(name: str, value: str) -> tuple[str, Any]:
    """The CSL variable and its value, which is None to take the field away."""
    field = _FIELDS.get(name.strip().lower())
    if field is None:
        raise UsageError(
            f"{name}: there is no such field; use a column of `papers` or a CSL variable such as publisher"
        )
    checked = loose(well_formed({field: value.lower() if field == "type" else value})).get(field)
    if not value.strip():
        return field, None
    if checked is None or (field in DATE_FIELDS and not _is_date(value, checked.get("date-parts", [[]])[0])):
        raise UsageError(f"{name}: cannot read {value!r}" + "; write 2014 or 2014-03-21" * (field in DATE_FIELDS))
    if field == "type" and checked not in _CSL_TYPES:
        close = get_close_matches(checked, _CSL_TYPES, n=1) or ["article-journal"]
        raise UsageError(f"{name}: {value!r} is not a CSL type, such as {close[0]}")
    return field, checked


def _is_date(written: str, parts: list[int]) -> bool:
    """The readers of files take what they can of a date. Here every number has to be part of it."""
    try:
        day = date(*[*parts, 1, 1][:3])
    except (TypeError, ValueError):
        return False
    return set(map(int, re.findall(r"\d+", written))) <= set(parts) and day.year <= date.today().year + _YEARS_AHEAD
