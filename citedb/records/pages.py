"""Page ranges."""

import re

from citedb.records import Record

_DASH = r"(?:[-‐-―−~～〜_?=±\ufffd]+|to|à|bis|e)"
_PAGE = r"([A-Za-z]{0,3})(\d{1,9})"
_RANGE = re.compile(rf"{_PAGE}(?P<letter>[A-Za-z]??)(?P<dash> ?{_DASH} ?| ){_PAGE}(?!\d)(?P<rest>.*)")
_CUE = re.compile(r"(?:pp?|pages?|pgs?|[Ss]|[Сс])\. ?|(?:pp|pages?) ?(?=\d)", re.IGNORECASE)
_PAGE_COUNT, _AND_FOLLOWING = r" ?\(\d+ ?pp?\.?\)?$", r"(?<=\d) ?(?:ff?\.?|\+)$"
_LENGTH = re.compile(f"{_PAGE_COUNT}|{_AND_FOLLOWING}")
_DASHES = re.compile(r" ?[-‐-―−]+ ?")


def clean_pages(text: str) -> str:
    """ "pp. 115–32" gives "115-132". An article number such as "e1004" stays as it is."""
    if text.isdecimal():
        return text
    first, _, last = text.replace("–", "-").partition("-")
    if first.isdecimal() and last.isdecimal():
        return f"{first}-{_in_full(first, last)}"
    text = " ".join(text.split())
    if cue := _CUE.match(text):
        text = text[cue.end() :]
    text = _LENGTH.sub("", text)
    if found := _RANGE.fullmatch(text):
        prefix, first, letter, dash, last_prefix, last, rest = found.groups()
        # Some fonts put an "e" in place of the dash.
        if dash not in (" ", "e") or int(last) > int(first):
            return f"{prefix}{first}{letter}-{last_prefix or prefix}{_in_full(first, last)}{plain_dashes(rest)}"
    return plain_dashes(text)


def set_pages(record: Record, text: str) -> None:
    if pages := clean_pages(text):
        record["page"] = pages


def plain_dashes(text: str) -> str:
    return _DASHES.sub("-", text)


def _in_full(first: str, last: str) -> str:
    if len(last) >= len(first):
        return last
    full = first[: -len(last)] + last
    # A leading zero marks an article number, after which "-1" is its first page.
    return full if full > first and first[0] != "0" else last
