"""Text that stands outside every entry. It is reported, unless it is what databases print around their records."""

import re
from collections.abc import Iterator

from citedb.formats.csl import clean
from citedb.formats.entry import Problem
from citedb.records.patterns import YEAR

_FURNITURE = re.compile(
    r"""[\W\d_]*                                           # a rule, a bare number, or nothing
    | \W*+ [^\W\d]{0,20} [ :\#.]* \d+ (?:\ of\ \d+)? \W*   # Record #1 of 936
    | (?:provider|content|database|tagformat|export\ date|source|search\ query)\b.{0,300}
    | [\w\ ]{0,60}: \s* https?://.*                        # Link to the full text: ...
    | \d+ \s\s .* \(\d+\)                                  # a line of Ovid's search strategy, with its hits
    | EF | (?:EF)?FN\ .{0,80} | VR\ [\d.]+ | (?:```|%\ |\#\ ).*""",
    re.VERBOSE | re.IGNORECASE,
)
_FOUR_WORDS = r"(?:.*?[^\W\d]{2}\b){4}"
_REFERENCE = re.compile(rf"(?=.*\b{YEAR}){_FOUR_WORDS}")
_INITIALS_LAST = r"\w[\w' -]{1,40},? [A-Z]{1,3}[.,]"
_INVERTED, _INITIAL_FIRST = r"[\w'-]+, [A-Z][a-z]+[.,]", r"[A-Z]\. ?[A-Z]"
_AUTHOR_FIRST = re.compile(rf"\W*+\d*+\W*+(?:{_INITIALS_LAST}|{_INVERTED}|{_INITIAL_FIRST})")
_BIBTEX_FIELD = re.compile(r'\W*+[\w-]++ *= *[{"\d]')
_TAG_OR_CELL = re.compile(r"(?:[A-Z][A-Z0-9]{1,3} *[-:]|%[A-Z]) \S|[^,;\t]*[,;\t]\S")


def is_reference(line: str) -> bool:
    return bool(_REFERENCE.match(line[:400]))


def _is_signed_reference(line: str) -> bool:
    return bool(_AUTHOR_FIRST.match(line)) and is_reference(line)


def is_furniture(line: str) -> bool:
    return bool(_FURNITURE.fullmatch(line.strip()[:2000]))


def stray_text(line: int, text: str, allows_remarks: bool = False) -> Iterator[Problem]:
    """One problem for the whole text, which begins on `line`.

    Where people write remarks, as above the first record, only what looks like a reference or a record counts.
    """
    lost = [(number, each) for number, each in enumerate(text.split("\n"), line) if not is_furniture(each)]
    if allows_remarks:
        rows = [(number, each) for number, each in lost if _TAG_OR_CELL.match(each[:400])]
        whole = [(number, each) for number, each in lost if _BIBTEX_FIELD.match(each) or _is_signed_reference(each)]
        lost = sorted({*whole, *(rows if len(rows) > 1 else ())})
    if lost:
        (first, words), last = lost[0], lost[-1][0]
        extent = f", down to line {last}," if last > first else ""
        yield Problem(first, f'this text{extent} is in no entry and was not read: "{clean(words.lstrip()[:200])[:60]}"')
