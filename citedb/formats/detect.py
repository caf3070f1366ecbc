"""Tells a bibliography file's format from its content. The extension counts only where content cannot tell."""

import re
from pathlib import Path

from citedb.errors import InputError, cause_of
from citedb.records.encoding import open_text
from citedb.records.signatures import NOT_TEXT

_HEAD = 1 << 16
_XML_PROLOG = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<![^\[>]*+(?:\[.*?\]\s*)?>)*+"
_XML_ROOT = re.compile(rf"{_XML_PROLOG}<(?:\w+:)?([\w-]+)", re.DOTALL)
_XML_ROOTS = {
    "OAI-PMH": "oai-pmh",
    "PubmedArticleSet": "pubmed-xml",
    "PubmedBookArticleSet": "pubmed-xml",
    "PubmedArticle": "pubmed-xml",
    "pmc-articleset": "jats",
    "ref-list": "jats",
    "TEI": "grobid-tei",
    "teiCorpus": "grobid-tei",
    "listBibl": "grobid-tei",
    "biblStruct": "grobid-tei",
}
_SIGNS = {
    "wos": r"^PT [A-Z] *\n+[A-Z][A-Z0-9] [^ -]|^FN .*\n+VR \d",
    "ris": r"^TY {1,2}- ?\w* *\n+[A-Z][A-Z0-9] {1,2}-",
    "medline": r"^PMID- *\d+ *\n+[A-Z ]{4}- ",
    "endnote": r"^%0 \w.*\n+%\S ",
    "bibtex": r"^[ \t]*@\w+\s*[{(]\s*(?:[^\n,{}]*,\s*)?[\w-]+\s*=",
    "bbl": r"^[ \t]*\\(?:begin *\{(?:mcite)?thebibliography\}|bibitem\b|entry\{.*\}\{|bib\{.*\}\{)",
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_JSON_ROWS = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_JSON_KEY = re.compile(r'"(?:title|author|issued|DOI|container-title|text|record)"\s*:')
_SUFFIXES = {
    ".bib": "bibtex",
    ".bibtex": "bibtex",
    ".bbl": "bbl",
    ".ris": "ris",
    ".nbib": "medline",
    ".enw": "endnote",
    ".ciw": "wos",
    ".json": "csl-json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}
_PROSE = 2000
"""A paper about BibTeX quotes entries too, but only after more text than any export has above its first."""


def detect(path: Path) -> str | None:
    """The format to pass to `read`, or None for what is no bibliography file: a PDF, a web page, plain text."""
    try:
        with path.open("rb") as stream:
            if stream.read(8).startswith((*NOT_TEXT, b"%!")):
                return None
        with open_text(path) as text:
            head = text.read(_HEAD)
    except OSError as error:
        raise InputError(cause_of(error)) from error
    suffix = path.suffix.lower()
    if root := _XML_ROOT.match(head):
        return _xml_format(root[1], head)
    if _JSON.match(head) and _JSON_KEY.search(head):
        named_rows = _SUFFIXES.get(suffix) == "jsonl" and head.lstrip().startswith("{")
        return "jsonl" if named_rows or _JSON_ROWS.match(head) else "csl-json"
    return _text_format(head, suffix) or _SUFFIXES.get(suffix)


def _xml_format(root: str, head: str) -> str | None:
    if root == "article" and "<front" in head:
        return "jats"
    if root in ("xml", "records") and "<record" in head:
        return "endnote-xml"
    return _XML_ROOTS.get(root)


def _text_format(head: str, suffix: str) -> str | None:
    from citedb.formats.columns import find_header

    head = re.sub(r"(?m)^%(?!\S ).*|^% .*", "", head)
    found = [(sign.start(), name) for name, pattern in _SIGNS.items() if (sign := re.search(pattern, head, re.M))]
    if found:
        start, name = min(found)
        if start < _PROSE or name == "bbl" or _SUFFIXES.get(suffix) == name:
            return name
    header = find_header(head.split("\n"))
    return "csv" if header and len(header.columns) > 1 and header.certain else None
