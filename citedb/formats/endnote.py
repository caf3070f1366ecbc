"""EndNote's tagged text (`.enw`), and refer, from which it stems. They are RIS with other tags."""

from collections.abc import Iterator
from typing import TextIO

from citedb.formats import ris
from citedb.formats.entry import Draft, Outcome
from citedb.formats.kinds import type_of
from citedb.formats.tagged import Layout, Tags, read_tagged

_LAYOUT = Layout("endnote", "%{} ", r"[^\s%]", "0", ("T",), ("D",), prose=("X", "Z"))
_RIS_TAGS = (
    "0TY AAU EED YA3 ?A4 TTI !ST JJF BT2 ST3 DPY 8DA VVL NIS PSP IPB CCY RDO UUR @SN XAB KKW GLA 7ET 9M3 ZN1 +AD FID"
    " MAN ~DB WDP"
)
_TO_RIS = {pair[0]: pair[1:] for pair in _RIS_TAGS.split()}
_REFER_TYPES = {"J": "journal article", "B": "chapter", "R": "report", "I": "book"}
"""refer has no tag for the type. The first of these tags that a record has tells it."""


def read(stream: TextIO) -> Iterator[Outcome]:
    return read_tagged(stream, _LAYOUT, _entry)


def _entry(tags: Tags) -> Draft:
    # CNKI writes `%A Doe %A Roe` on one line.
    pairs = [(_TO_RIS.get(tag, ""), value.replace(" %A ", "\n")) for tag, value in tags.pairs]
    if "0" not in tags.values:
        pairs += [("TY", kind) for tag, kind in _REFER_TYPES.items() if tag in tags.values]
        pairs += [("AU", f"{body},") for body in tags.values.get("Q", ())]
        pairs = [("M1" if tag == "DO" and "10." not in value else tag, value) for tag, value in pairs]
    return entry_of(pairs)


def entry_of(pairs: list[tuple[str, str]]) -> Draft:
    """Takes RIS tags, but with EndNote's name for the type."""
    return ris.entry_of(Tags([(t, ris.CODES.get(type_of(v) or "", "") if t == "TY" else v) for t, v in pairs]))
