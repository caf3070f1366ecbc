"""Tells papers from other documents."""

from collections.abc import Sequence

from citedb.extract.entries import Entry
from citedb.extract.lines import Lines


def judge(lines: Lines, entries: Sequence[Entry]) -> tuple[bool, str]:
    return (True, "") if len(entries) > 2 else (False, "it cites almost nothing")
