"""Finds the footer that follows the last reference of a page. A DOI in it is the citing paper's."""

import re

_FOOTER = re.compile(
    r"Publication date:|\b[Pp]age \d+ of \d+|\d \d+ / \d+\s*$|\S \| \S.* \| \S|\| https?://|\| DOI:|All rights reserved"
    r"|^\s*(?:©|Copyright ©|Authorized licensed use|This content downloaded|All use subject to|Received \w.*\baccepted)"
    r"|Author manuscript; available in PMC|copyright holder for this preprint|Electronic copy available at"
)
_DOWNLOADED = re.compile(r"\s*Downloaded (?:from|by|via)\b")
_PAGE_RANGE = re.compile(r"\d[-–]\d+[.,]")
_LAST_LINES = 4
_LONGEST_LINE = 300


def blank_footer(text: str) -> str:
    """The text with spaces in place of a footer on its last lines."""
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
