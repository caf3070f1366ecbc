"""Funders and grant numbers, from the acknowledgements and the notes."""

import re
from collections.abc import Iterator

import numpy as np

from citedb.extract.lines import REFERENCE, Label, Lines
from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.records import Funder, Span
from citedb.records.repair import repair

_MONEY = re.compile(r"upport|[Ff]und|[Gg]rant|inanc|ponsor|ellowship|cholarship|ward|ontract|örder")
# Outside the acknowledgements, only a sentence that is plainly about this work's funding counts.
_THIS_WORK = r"(?:[Tt]his|[Oo]ur|[Tt]he present) (?:\w+ )?(?:work|research|study|project|paper|material|trial)"
_FUNDED_BY = r"(?:supported|funded|financed|sponsored|funding|support)\b[^.]{0,30}\b(?:by|from|through|under)"
_HEADING = "Funding|FUNDING|Financial [Ss]upport|Grant [Ss]upport|Sources? of [Ss]upport"
_STATEMENT = re.compile(rf"\b{_THIS_WORK}\b[^.]{{0,60}}\b{_FUNDED_BY}\b|^\W*(?:{_HEADING})\b")
_FROM_THE = re.compile(r"(?:[^a-z(]|and)*(?:\w+ )?(?<!and )(?:from|of|by) (?:the )?")
_HINT = re.compile(r"upported|unded|unding|UNDING|inanc|ponsored|f [Ss]upport")
_NO_FUNDING = re.compile(r"(?i)(?:: ?(?:nil|none)\b|\b(?:no|not receive any) specific (?:grant|funding))[^.]*")
_PLAINLY_A_FUNDER = re.compile(r"\b(?:[A-Z][a-z]+ ){1,5}(?:Council|Foundation|Agency|Trust)\b|\b[A-Z]{2,6}(?= grant)")
_PREFIX = re.compile(r"[A-Z]{3,}\b")
_NEW_SENTENCE = re.compile(r"[\w)]{3}\. (?!Grant|Award|Project|Contract)[A-Z][a-z]* (?:\S+ ){3}")
_NEAR = 60
_LONGEST_PASSAGE = 25
_MOST_PASSAGES = 20


def read_funders(lines: Lines) -> list[Funder]:
    """`[{"name", "award": []}]`, as Crossref has them."""
    passages = (_NO_FUNDING.sub("", text) for text in _passages(lines))
    return funders_in([text for text in passages if _MONEY.search(text)][:_MOST_PASSAGES])


def funders_in(texts: list[str]) -> list[Funder]:
    awards: dict[str, dict[str, None]] = {}
    for text, spans in zip(texts, find_spans(shipped_tagger("funding"), texts), strict=True):
        funders = _with_untagged(text, spans)
        for start, end, _ in funders:
            awards.setdefault(text[start:end], {})
        for number in (span for span in spans if span[2] == "grant_number"):
            if giver := _giver(text, number, funders):
                awards[text[giver[0] : giver[1]]][text[number[0] : number[1]]] = None
    return [{"name": name, "award": list(numbers)} for name, numbers in awards.items()]


def _with_untagged(text: str, spans: list[Span]) -> list[Span]:
    """A funder that the tagger missed would leave its grant to the one before."""
    funders = [span for span in spans if span[2] == "funder"]
    numbers = [span for span in spans if span[2] == "grant_number"]
    for found in _PLAINLY_A_FUNDER.finditer(text):
        is_free = not any(start < found.end() and found.start() < end for start, end, _ in funders + numbers)
        if is_free and any(0 <= start - found.end() < _NEAR for start, _, _ in numbers):
            funders.append((*found.span(), "funder"))
    return sorted(funders)


def _giver(text: str, number: Span, funders: list[Span]) -> Span | None:
    """The funder whose acronym begins the number, or the one before it in its sentence, unless it reads "grant 12
    from the ..."."""
    before = [funder for funder in funders if funder[0] < number[0]]
    after = funders[len(before) :]
    if prefix := _PREFIX.match(text, number[0]):
        named = (
            funder for funder in (*reversed(before), *after) if prefix[0] in re.split(r"\W", text[slice(*funder[:2])])
        )
        if own := next(named, None):
            return own
    if after and _FROM_THE.fullmatch(text[number[1] : after[0][0]][:100]):
        return after[0]
    if before and not _NEW_SENTENCE.search(text, before[-1][1], number[0]):
        return before[-1]
    return after[0] if after and not _NEW_SENTENCE.search(text, number[1], after[0][0]) else None


def _passages(lines: Lines) -> Iterator[str]:
    thanks = lines.having(Label.ACKNOWLEDGEMENT)
    for run in np.split(thanks, np.flatnonzero(np.diff(thanks) > 1) + 1):
        yield _text_of(lines, run[: 4 * _LONGEST_PASSAGE].tolist())
    hints = lines.starts.searchsorted([found.start() for found in _HINT.finditer(lines.text)], "right") - 1
    done = -1
    for row in hints.tolist():
        if row <= done or lines.labels[row] in (Label.ACKNOWLEDGEMENT, *REFERENCE):
            continue
        near = [max(row - 1, 0), row, min(row + 1, len(lines) - 1)]
        if _STATEMENT.match(lines.line(row)) or _STATEMENT.search(" ".join(map(lines.line, near))):
            done = _paragraph_end(lines, row)
            text = _text_of(lines, list(range(row if lines.line(row)[0].isupper() else near[0], done + 1)))
            yield text[found.start() :] if (found := _STATEMENT.search(text)) else text


def _paragraph_end(lines: Lines, row: int) -> int:
    last = min(row + _LONGEST_PASSAGE, len(lines)) - 1
    return next((end for end in range(row, last) if lines.line(end).endswith(".")), last)


def _text_of(lines: Lines, rows: list[int]) -> str:
    return repair(" ".join(map(lines.line, rows)).replace("\t", " "))
