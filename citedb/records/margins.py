"""What the margins of a page leave in a reference: line numbers, and a footer, whose DOI is the citing paper's."""

import re
from itertools import pairwise

_PAGE_COUNT = r"\b[Pp]age \d+ of \d+|\d \d+ / \d+\s*$"
_WITH_BARS = r"\S \| \S.* \| \S|\| https?://|\| DOI:"
_OPENING = r"©|Copyright ©|Authorized licensed use|This content downloaded|All use subject to|Received \w.*\baccepted"
_STAMP = "Author manuscript; available in PMC|copyright holder for this preprint|Electronic copy available at"
_FOOTER = re.compile(rf"Publication date:|{_PAGE_COUNT}|{_WITH_BARS}|All rights reserved|^\s*(?:{_OPENING})|{_STAMP}")
_DOWNLOADED = re.compile(r"\s*Downloaded (?:from|by|via)\b")
_PAGE_RANGE = re.compile(r"\d[-–]\d+[.,]")
_LAST_LINES = 4
_LONGEST_LINE = 300
_AT_LINE_START = re.compile(r"^[ \t]*(\d{1,5})(?=\s|$)", re.MULTILINE)
_AT_LINE_END = re.compile(r"(?<!\S)(\d{1,5})[ \t\r]*$", re.MULTILINE)
_FIRST_NUMBER = re.compile(r"(\d{2,5}) ")
_LINE_LENGTHS = range(30, 140)


def blank_margins(text: str) -> str:
    """The text with spaces in place of line numbers and a footer. Offsets into it stay right."""
    return _blank_line_numbers(_blank_footer(text) if "\n" in text else text)


def _blank_footer(text: str) -> str:
    kept, *lines = text.rsplit("\n", _LAST_LINES)
    for line in lines:
        # A cited web page may well be "downloaded from" somewhere, but then it has no page range.
        if len(line) < _LONGEST_LINE and (
            _FOOTER.search(line) or (_DOWNLOADED.match(line) and _PAGE_RANGE.search(kept))
        ):
            last = kept.rstrip()[-1:]
            if last.isdecimal() or last in (".", ")", "]"):
                return kept.ljust(len(text))
        kept += f"\n{line}"
    return text


def _blank_line_numbers(text: str) -> str:
    if "\n" in text:
        places = _numbered_lines(text, _AT_LINE_START) or _numbered_lines(text, _AT_LINE_END)
    elif text[:2].isdecimal():
        places = _joined_lines(text)
    else:
        return text
    pieces, position = [], 0
    for start, end in places:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


def _numbered_lines(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """Numbers that count up by one, on every line but perhaps one."""
    found = list(pattern.finditer(text))
    counts_up = all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(found))
    return [number.span(1) for number in found] if counts_up and len(found) >= max(2, text.strip().count("\n")) else []


def _joined_lines(text: str) -> list[tuple[int, int]]:
    """Once the line ends are gone, it takes three numbers, each a line apart, to rule out a marker and a volume."""
    first = _FIRST_NUMBER.match(text)
    if not first:
        return []
    places, number = [first.span(1)], int(first[1])
    while True:
        number += 1
        last = places[-1][1]
        start = text.find(f" {number} ", last + _LINE_LENGTHS.start, last + _LINE_LENGTHS.stop) + 1
        if not start:
            return places if len(places) >= 3 else []
        places.append((start, start + len(str(number))))
