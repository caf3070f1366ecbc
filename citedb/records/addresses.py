"""DOIs and URLs, which lines break anywhere and which run into their neighbours."""

import re
from itertools import islice
from urllib.parse import unquote

from citedb.records import Record
from citedb.records.patterns import MODERN_YEAR

_DOI_START = re.compile(r"10\s?\.\s?(?P<registrant>\d{4,9}(?:\.\d+)*)\s?(?:/|%2[Ff])\s?(?=\S)")
_URL_HINT = re.compile("tps? ?:|ww\\.|TPS? ?:|WW\\.")
_URL_START = re.compile(r"(?:https?|ftp) ?:\s?/ ?/\s?(?=\w)|(?<![\w./])www\.\s?(?=\w)", re.IGNORECASE)
_NOT_IN_AN_ADDRESS = r"\s\x00-\x1f\x7f-\x9f\ud800-\udfff\"“”«»，。；、）"
_PIECE = re.compile(rf"(?P<gap>\s*)(?P<piece>[^{_NOT_IN_AN_ADDRESS}]+)")
_NEIGHBOUR = r"PMC?ID|PubMed|Epub|arXiv:|ISBN|ISSN|URL(?:\b|http)|Accessed|Retrieved|Available|Cited"
_REMARK = rf"\[[A-Za-z]{{3}}|\((?i:accessed|last|visited|in[a-z]{{5}})|\({MODERN_YEAR}\)?[.,;]?$"
_GLUED_TO_DOI = re.compile(rf"{_NEIGHBOUR}|{_REMARK}|https?:|www\.|(?i:doi:|pmid:)|[?&]\w+=|,(?!\d)")
_GLUED_TO_URL = re.compile(rf"(?<![/=_-])(?:{_NEIGHBOUR}|{_REMARK}|(?i:doi:))|[,;]https?:")
_WITHOUT_SCHEME = re.compile(r"(?:\w+:/)?((?:[a-z\d-]+\.)+[a-z]{2,}(?:/\S*)?)")
_CUE = r"https?:|www\.|doi\b|pmid|arxiv|accessed|retrieved"
_LONE_YEAR = rf"\(?{MODERN_YEAR}[a-z]?\)?[.,;]?$"
_PROSE = r"[^\W\d]\.$|p+\.|vol\.|(?:on|in|at|and|last)$"
_NEW_FIELD = re.compile(rf"{_NEIGHBOUR}|[\[<]|\(\D|(?i:{_CUE}|{_LONE_YEAR})|{_PROSE}")
_JOINED_WORDS, _PATH_ENDING = r"\w[/=_]|\w\.\w|\w-\w+-\w", r"^(?:html?|pdf|php|aspx?|org|com|edu|gov|x)\b"
_LOOKS_LIKE_PATH = re.compile(f"{_JOINED_WORDS}|{_PATH_ENDING}")
_PAGE_OF_DOI = re.compile(r"(?:/(?:abstract|full|pdf|epdf|meta|html|fulltext)|\.pdf|\.full|\.abstract)+$")
_RESOLVER = re.compile(r"(?:\w+://)?(?:dx\.|www\.)?doi\.org/", re.IGNORECASE)
_HYPHENS = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "∼": "~", "˜": "~"}
    | dict.fromkeys("\xad\u200b", "")
)
_BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}
_MOST_PIECES = 12
_MOST_URLS_TRIED = 20
_LONGEST = 2000


def find_doi(text: str) -> str | None:
    """The first DOI in the text, in the letter case in which it is written."""
    start = _DOI_START.search(text)
    if not start:
        return None
    suffix = _PAGE_OF_DOI.sub("", _trimmed(_read_on(text, start.end(), _GLUED_TO_DOI)).rstrip("/"))
    return f"10.{start['registrant']}/{unquote(suffix)}" if suffix else None


def find_url(text: str) -> str | None:
    """The first web address in the text that is not merely a DOI."""
    hint = _URL_HINT.search(text)
    for start in islice(_URL_START.finditer(text, max(hint.start() - 2, 0)), _MOST_URLS_TRIED) if hint else ():
        if text.startswith("doi.org/", start.end()):
            continue
        url = _trimmed("".join(start[0].split()).lower() + _read_on(text, start.end(), _GLUED_TO_URL))
        if not _RESOLVER.match(url) and "." in url.removeprefix("www."):
            return url
    return None


def set_bare_url(record: Record, text: str) -> None:
    """For a span labelled as a URL that has neither a scheme nor "www."."""
    found = _WITHOUT_SCHEME.fullmatch(text[:_LONGEST].replace(" ", "")) if "URL" not in record else None
    if found and "doi.org" not in found[1]:
        record["URL"] = found[1]


def _read_on(text: str, position: int, glued: re.Pattern[str]) -> str:
    """An address from `position` on, across the gaps that look like breaks."""
    address = ""
    for _ in range(_MOST_PIECES):
        found = _PIECE.match(text, position, position + _LONGEST)
        if not found or (address and not _continues(address, *found.groups())):
            break
        address += found[2]
        position = found.end()
    if not address.isascii():
        address = address.translate(_HYPHENS)
    neighbour = glued.search(address, 1)
    return (address[: neighbour.start()] if neighbour else address).replace("\\", "")


def _continues(address: str, gap: str, piece: str) -> bool:
    last = address[-1]
    if last in "-‐–_=%(":
        return True
    if last in ",;>]" or _NEW_FIELD.match(piece):
        return False
    if piece[0] in "./-_?#" and piece[1:2].isalnum():
        return True
    has_digit = any(map(str.isdecimal, piece))
    if last == "/":
        return has_digit or piece[0].islower() or bool(_LOOKS_LIKE_PATH.search(piece))
    if last == ".":
        # A short number on the same line is more likely the next entry's, or a page that cites this one.
        is_stray = "\n" not in gap and len(piece.rstrip(".,")) < 3
        return (piece[0].isdecimal() and not is_stray) or bool(_LOOKS_LIKE_PATH.search(piece))
    is_page_number = len(piece) < 4 and piece.isdecimal()
    return ("\n" in gap and has_digit and not is_page_number) or (bool(_LOOKS_LIKE_PATH.search(piece)) and "/" in piece)


def _trimmed(address: str) -> str:
    """Without the punctuation of the sentence, or a bracket that was opened before it."""
    for _ in range(4):
        address = address.rstrip(".,;:'’([<")
        last = address[-1:]
        if last not in _BRACKETS or address.count(_BRACKETS[last]) >= address.count(last):
            break
        address = address[:-1]
    return address
