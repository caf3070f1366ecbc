"""Brings other tools' labelled fields to the parser's convention: the value alone, without separators or cue words."""

import re
from collections.abc import Iterator

from citedb.records import Span
from citedb.records.patterns import ALPHANUMERIC

_EDITING = r"eds?|editors?|edited(?: by)?|hrsg|hgg?|dir|éds?|a cura di"
_TRANSLATING = r"trans|tr|trad|translated(?: by)?|translators?"
_CUES = {
    "editor": (rf"(?:(?:in|dans|{_EDITING}|by)\b\W*)+", rf"\W+(?:{_EDITING})"),
    "translator": (rf"(?:{_TRANSLATING})\b", rf"\W+(?:{_TRANSLATING})"),
    "journal": (r"in:|in(?= [A-Z])(?! vi)", None),
    "booktitle": (r"(?:in|dans)\b", None),
    "pages": (r"(?:pp?|pages?|s)\b", r"\W+(?:pp?|pages)"),
    "edition": (None, r"\W+(?:edn?|edition|aufl|auflage|éd)"),
    "identifier": (r"(?:doi|arxiv|isbn|issn|pmid|pmcid)\b", None),
    "url": (r"(?:(?:url|retrieved|available|online|from|at)\b\W*)+", None),
}
_LEADING = {label: re.compile(cue, re.I) for label, (cue, _) in _CUES.items() if cue}
_TRAILING = {label: re.compile(rf"(?:{cue})$", re.I) for label, (_, cue) in _CUES.items() if cue}
_VALUE = re.compile(f"{ALPHANUMERIC}(?:.*{ALPHANUMERIC})?", re.S)
_NUMBERING = re.compile(
    r"(?P<issue>\b(?:nos?|nr|n|number|issue|heft)\b)|(?P<volume>\b(?:vols?|v|volume|bd|band|jg|tome)\b)"
    r"|\w*\d\w*(?:[-–/]\d+)?|(?-i:\b[IVXLC]+\b)",
    re.I,
)


def conventional(text: str, start: int, end: int, label: str) -> Iterator[Span]:
    if label == "volume" and (numbers := list(_volume_and_issue(text, start, end))):
        yield from numbers
        return
    value = _VALUE.search(text, start, end)
    if value and label in _LEADING and (cue := _LEADING[label].match(text, *value.span())):
        value = _VALUE.search(text, cue.end(), end)
    if value and label in _TRAILING and (cue := _TRAILING[label].search(text, *value.span())):
        value = _VALUE.search(text, value.start(), cue.start())
    if value:
        yield *value.span(), label
    elif label == "author" and (dash := text[start:end].strip(" .,:")):
        yield text.index(dash, start), text.index(dash, start) + len(dash), label


def _volume_and_issue(text: str, start: int, end: int) -> Iterator[Span]:
    label = "volume"
    for found in _NUMBERING.finditer(text, start, end):
        if found.lastgroup and found[0] != "V":
            label = found.lastgroup
        else:
            yield *found.span(), label
            label = "issue"
