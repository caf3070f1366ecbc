"""The numbers that databases and trial registries give to records, known by their form."""

import re

from citedb.formats.fields import whole_number
from citedb.records import Fields

_TRIAL = (
    r"NCT\d{8}|ISRCTN\d{8}|ACTRN\d{14}|DRKS\d{8}|UMIN\d{9}|ChiCTR[\w-]{8,16}|IRCT\d{8,}N\d+|jRCTs?\d{9,10}|KCT\d{7}"
    r"|CTRI/\d{4}/\d{2,3}/\d{6}|PACTR\d{15}|TCTR\d{11}|EUCTR\d{4}-\d{6}-\d\d"
)
_AFTER_SCHEME = "|".join(f"{scheme}:(?P<{scheme}>[^ ;]+)" for scheme in ("dblp", "mag", "oai", "proquest", "s2"))
_NUMBER = re.compile(
    rf"""\b(?=\w)(?: (?:WOS|ISI):(?P<wos>\w{{15}})
    | (?P<scopus>2-s2\.0-\d+)
    | (?:L|EMBASE\ )(?P<embase>\d{{7,10}})
    | (?P<cochrane>CN-\d{{8}})
    | (?P<dimensions>pub\.\d{{10}})
    | (?P<eric>E[DJ]\d{{6,7}})
    | (?P<psycinfo>(?:19|20)\d\d-\d{{5}}-\d{{3}})
    | (?:^|openalex\.org/)(?P<openalex>W\d{{3,}})
    | (?P<lens>(?:\d{{3}}-){{4}}\d\d[\dX])
    | {_AFTER_SCHEME}
    | arXiv:(?P<arxiv>[\w./-]+)
    | (?P<trial>{_TRIAL})
    | (?:PUBMED\ |PMID:\ ?|MEDLINE:|mdl-|nih\.gov/(?:pubmed/)?|(?=\d+\ \[PMID\]))(?P<PMID>\d{{1,9}})
    | (?P<PMCID>PMC\d{{4,9}})
    )\b""",
    re.VERBOSE,
)
_BEFORE_PMID = re.compile(r"(?i)^(?:pubmed|pmid):? ?|^http.*nih\.gov/(?:pubmed/)?")
_PREFIXES = {"embase": "L"}


def pmid_of(text: str) -> str:
    return whole_number(_BEFORE_PMID.sub("", text).rstrip("/")).lstrip("0")


def numbers_in(text: str) -> list[str]:
    """Each as `scheme:value`."""
    found = ((number.lastgroup or "", number) for number in _NUMBER.finditer(text))
    return [f"{scheme}:{_PREFIXES.get(scheme, '')}{number[scheme]}" for scheme, number in found]


def add_numbers(record: Fields, text: str) -> None:
    """Takes the record's own numbers from fields that hold nothing about other works."""
    for number in numbers_in(text):
        scheme, _, value = number.partition(":")
        if scheme in ("PMID", "PMCID", "arxiv"):
            record[scheme] = record.get(scheme) or value
        else:
            record.setdefault("other-ids", []).append(number)
