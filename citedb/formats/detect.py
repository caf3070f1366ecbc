"""Tells a bibliography file's format from its content. The extension counts only where content cannot tell."""

import re
from pathlib import Path

from citedb.errors import InputError, cause_of
from citedb.records.encoding import glimpse
from citedb.records.signatures import NOT_TEXT, office_kind

_HEAD = 1 << 16
OPENINGS = {
    "wos": r"PT [A-Z] *\n+[A-Z][A-Z0-9] [^ -]|FN .{0,80}\n+VR \d",
    "ris": r"[ \t]{0,4}TY[ \t\xa0]{1,3}[-–].{0,40}\n+[ \t]{0,4}[A-Z][A-Z0-9][ \t\xa0]{1,3}[-–]",
    "medline": r"PMID- *\d+ *\n+[A-Z ]{4}- |OWN - ERIC",
    "endnote": r"%0 \w.{0,40}\n+%\S ",
    "refworks": r"RT [A-Z].{0,40}\n+(?:SR|ID|A1|T1) ",
    "ovid": r"<\d+\.? ?> *\n+(?:VN|UI|DB|AN) {1,2}- |ID: C(?:N-|D)\d+ *\n",
    "bibtex": r"[ \t]*@\w+\s*[{(]\s*(?:[^\n,{}]*,\s*)?[\w-]+\s*=",
}
"""How an entry begins, at the start of a line."""
_BBL = r"[ \t]*\\(?:begin *\{(?:mcite)?thebibliography\}|bibitem\b|entry\{.*\}\{|bib\{.*\}\{)"
_TELLING_LINES = (
    ("ris", "T[I1] {1,2}- ", "ER {1,2}-"),
    ("medline", "TI  - ", "FAU - |JT  - |DP  - "),
    ("ovid", "TI  - ", "UI  - |VN  - "),
    ("ris", "T[I1]  - ", "A[U1]  - |PY  - "),
    ("endnote", "%T ", "%[ADJB] "),
    ("refworks", r"T1 \w", r"A1 \w|YR \d"),
    ("wos", r"TI \w", "ER *$"),
    ("ovid", "TI: ", "AU: |SO: "),
)
"""For records that lack their opening line: two lines that together tell the format."""
_SUFFIXES = {
    ".bib": "bibtex",
    ".bibtex": "bibtex",
    ".bbl": "bbl",
    ".ris": "ris",
    ".nbib": "medline",
    ".enw": "endnote",
    ".ciw": "wos",
    ".ovd": "ovid",
    ".json": "csl-json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}
_PROSE = 2000
"""A paper about BibTeX quotes entries too, but only after more text than any export has above its first."""
_LONGEST_UNTITLED = 8000
"""A record's abstract can come before its title."""


def detect(path: Path, suffix: str | None = None) -> str | None:
    """The format to pass to `read`, or None for what is no bibliography file: a PDF, a web page, plain text."""
    try:
        with path.open("rb") as stream:
            if stream.read(8).startswith((*NOT_TEXT, b"%!")):
                return "workbook" if office_kind(path) in ("xlsx", "xls", "ods") else None
            stream.seek(0)
            head = glimpse(stream.read(4 * _HEAD))[:_HEAD]
    except OSError as error:
        raise InputError(cause_of(error)) from error
    suffix = (suffix or path.suffix).lower()
    if head.lstrip().startswith(("<", "{", "[", "```", "//", "#")) and not head.lstrip().startswith("<RECORD 1>"):
        from citedb.formats import trees

        if trees.is_tree(head):
            return trees.tree_format(path, head, suffix)
    return _text_format(head, suffix) or _SUFFIXES.get(suffix)


def _text_format(head: str, suffix: str) -> str | None:
    from citedb.formats.columns import find_header
    from citedb.formats.labelled import layout_of
    from citedb.formats.unknown_tags import unknown_tags

    header = find_header(head.split("\n"))
    head = re.sub(r"(?m)^%(?!\S ).*|^% .*", "", head)
    openings = (OPENINGS | {"bbl": _BBL}).items()
    found = sorted((sign.start(), name) for name, form in openings for sign in re.finditer(f"(?m)^(?:{form})", head))
    if header and header.certain and not (found and head.count("\n", 0, found[0][0]) < header.line):
        return "csv"
    if found:
        start, name = found[0]
        is_telling = name == "bbl" or _SUFFIXES.get(suffix) == name or (name != "bibtex" and len(found) > 2)
        if start < _PROSE or is_telling:
            return name
    for name, *lines in _TELLING_LINES:
        first, second = (re.search(f"(?m)^(?:{line})", head) for line in lines)
        if first and second and first.start() < _LONGEST_UNTITLED:
            return name
    return "labelled" if layout_of(head) else "unknown-tags" if unknown_tags(head) else None
