"""EndNote's tagged text (`.enw`), which Google Scholar and many publishers offer. It is RIS with other tags."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats import ris
from citedb.formats.entry import Draft, Outcome
from citedb.formats.kinds import type_of
from citedb.formats.tagged import Layout, Tags, read_tagged

_LAYOUT = Layout(re.compile(r"\n%(\S) "), re.compile(r"%0(?<!\S%0) (?=[A-Z])"))
_RIS_TAGS = "0TY AAU EED TTI JJF BT2 ST3 DPY 8DA VVL NIS PSP IPB CCY RDO UUR @SN XAB KKW GLA 7ET 9M3 ZN1 +AD FID MAN"
_TO_RIS = {pair[0]: pair[1:] for pair in _RIS_TAGS.split()}


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, lambda tags: entry_of([(_TO_RIS.get(t, ""), v) for t, v in tags.pairs]))


def entry_of(pairs: list[tuple[str, str]]) -> Draft:
    """Takes RIS tags, but with EndNote's name for the type."""
    entry = ris.entry_of(Tags([(t, ris.CODES.get(type_of(v) or "", "") if t == "TY" else v) for t, v in pairs]))
    entry.original = None
    return entry
