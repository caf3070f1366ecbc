"""Volumes and issues."""

import re

from citedb.records import Record
from citedb.records.dates import set_date
from citedb.records.pages import plain_dashes

_CUE = re.compile(r"(?:vol(?:ume)?|no|nr|n°|issue|bd|jg|heft)\b\.? ?", re.IGNORECASE)
_SECTION = re.compile(r"([A-E]) ?(\d+)|(\d+) ?([A-E])")
_WITH_NEIGHBOURS = re.compile(r"(?:(?P<year>\d{4}) ?; ?)?(?P<volume>\d+)(?: ?\((?P<issue>[^()]+)\)?)?")


def set_volume(record: Record, text: str) -> None:
    """A section letter goes with the journal, so that "Phys. Rev. D66" and "Phys. Rev. D 66" agree."""
    if not text.isdecimal():
        text = _without_cue(text)
        journal = record.get("container-title", "")
        if "Phys" in journal and (found := _SECTION.fullmatch(text)):
            gap = ". " if "." in journal and not journal.endswith(("Physics", "Letters", ".")) else " "
            record["container-title"] = journal + gap + (found[1] or found[4])
            text = found[2] or found[3]
        elif found := _WITH_NEIGHBOURS.fullmatch(text):
            year, text, issue = found.groups()
            if year and "issued" not in record:
                set_date(record, year)
            if issue:
                record["issue"] = issue
    if text:
        record["volume"] = text


def set_issue(record: Record, text: str) -> None:
    if issue := text if text.isdecimal() else _without_cue(text):
        record["issue"] = issue


def _without_cue(text: str) -> str:
    cue = _CUE.match(text)
    return plain_dashes(text[cue.end() :] if cue else text)
