"""Identifiers are found by their own form, in the whole string, whatever the model labelled them,
and are normalised for looking up."""

import re
from collections.abc import Iterable

from citedb.records import Record, loose
from citedb.records.addresses import find_doi, find_url

_YEAR_AND_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_NEW_ARXIV = rf"({_YEAR_AND_MONTH})\s?\.\s?(\d{{4,5}})(?!\d)"
_ARCHIVES = (
    r"astro-\s?ph|cond-\s?mat|gr-\s?qc|hep ?-?\s?(?:ex|lat|ph|th)|math-\s?ph|nucl-\s?(?:ex|th)|quant-\s?ph"
    r"|q- ?(?:alg|bio)|alg-geom|dg-ga|funct-an|chao-dyn|solv-int|patt-sol|adap-org|comp-gas|chem-ph"
    r"|cmp-lg|physics|math|nlin|cs"
)
_ARXIV = re.compile(rf"(?:ar[xχ]iv|abs/)\D{{0,30}}?{_NEW_ARXIV}")
_OLD_ARXIV = re.compile(rf"({_ARCHIVES})(?:\.[a-z-]{{2,10}})?\s?/\s?({_YEAR_AND_MONTH}\d{{3}})(?!\d)")
_OLD_ARXIV_NUMBER = re.compile(r"/\s?[09]\d{6}(?!\d)")
_BARE_ARXIV = re.compile(rf"(?:[a-z-]+/)?{_NEW_ARXIV}(?:v\d+)?(?: ?\[.*)?")
_PMID = re.compile(r"(?:pmid|pubmed(?: id)?|pubmed\.ncbi\.nlm\.nih\.gov)[\s:=/]{0,3}(\d{1,9})(?!\d)")
_PMCID = re.compile(r"pmc(?:id:)?\s?(\d{4,9})(?!\d)")
_ISBN = re.compile(r"isbn(?:[- ]?1[03](?=[:\s]))?[\s:]{0,3}(\d[-‐–\s\dx]{9,24})")
_ISSN = re.compile(r"issn[\s:]{0,3}(\d{4})[-‐–\s]{0,2}(\d{3}[\dx])")
_MATH_REVIEW = re.compile(r"MR ?(\d{5,8})\b")

_CSL_IDENTIFIERS = "DOI", "PMID", "PMCID", "ISSN", "ISBN"
IDENTIFIER_FIELDS = frozenset((*_CSL_IDENTIFIERS, "custom", "other-ids"))
_OF_MANY_PAPERS = "issn", "orcid", "trial"
_ARXIV_DOI = "10.48550/arxiv."
_GAP, _FOUR, _CHECKED_FOUR = "[-‐‑– ]?", "([0-9]{4})", "([0-9]{3}[0-9X])(?![0-9])"
_WHOLE_NUMBER = re.compile(r"(?<![0-9.])0*([1-9][0-9]{0,8})(?![0-9]|\.[0-9]*[1-9])")
_BARE_ISSN = re.compile(rf"(?<![0-9-]){_FOUR}{_GAP}{_CHECKED_FOUR}")
_ORCID = re.compile(rf"(?<![0-9]){(_FOUR + _GAP) * 3}{_CHECKED_FOUR}")
_BARE_ISBN = re.compile(rf"(?<![0-9])(?:97[89]{_GAP})?(?:[0-9]{_GAP}){{9}}[0-9X](?![0-9])")
_ROR = re.compile(r"(?:ror\.org/|^)(0[a-hj-km-np-tv-z0-9]{6}[0-9]{2})\b")
_FUNDER = re.compile(r"10\.13039/([0-9]{6,12})\b")


def find_ror(text: str) -> str:
    """As a link, which is how ROR writes its ids."""
    return f"https://ror.org/{found[1]}" if (found := _ROR.search(text)) else ""


def organisation_ids(text: str) -> tuple[str, ...]:
    """The ROR id and Crossref's funder id in the text, as `scheme:value`."""
    found = (("funder", _FUNDER.search(text)), ("ror", _ROR.search(text)))
    return tuple(f"{scheme}:{number[1]}" for scheme, number in found if number)


def find_identifiers(text: str) -> Record:
    """`DOI`, `URL`, `PMID`, `PMCID`, `ISBN`, `ISSN`, and `arxiv` under `custom`, where the text has them."""
    found: Record = {}
    lower = text.lower()
    has_slash = "/" in text
    if (has_slash or "%" in text) and (doi := find_doi(text)):
        found["DOI"] = doi
    if ((has_slash and "tp" in lower) or "www." in lower) and (url := find_url(text)):
        found["URL"] = url
    if (has_slash or "xiv" in lower or "χiv" in lower) and (arxiv := find_arxiv(lower)):
        found["custom"] = {"arxiv": arxiv}
    has_pm = "pm" in lower
    if (has_pm or "pubmed" in lower) and (pmid := _PMID.search(lower)):
        found["PMID"] = pmid[1]
    if has_pm and (pmcid := _PMCID.search(lower)):
        found["PMCID"] = f"PMC{pmcid[1]}"
    if "isbn" in lower and (cued := _ISBN.search(lower)) and (isbn := clean_isbn(cued[1])):
        found["ISBN"] = isbn
    if "issn" in lower and (issn := _ISSN.search(lower)):
        found["ISSN"] = f"{issn[1]}-{issn[2].upper()}"
    return found


def find_arxiv(text: str) -> str | None:
    """ "1502.01689" or "hep-th/9802109", without a version."""
    text = text.lower()
    if ("arxiv" in text or "abs/" in text or "χ" in text) and (new := _ARXIV.search(text)):
        return f"{new[1]}.{new[2]}"
    if _OLD_ARXIV_NUMBER.search(text) and (old := _OLD_ARXIV.search(text)):
        archive = re.sub("^hep-?", "hep-", "".join(old[1].split()))
        return f"{archive}/{old[2]}"
    return None


def clean_isbn(text: str) -> str | None:
    """The 13 or 10 characters of the ISBN that the text starts with. A wrong check digit is kept as printed."""
    digits = re.sub(r"[^\dX]", "", text.upper())
    if len(digits) >= 13 and digits.startswith(("978", "979")) and digits[:13].isdecimal():
        return digits[:13]
    return digits[:10] if len(digits) >= 10 and digits[:9].isdecimal() else None


def set_uncued_identifier(record: Record, text: str) -> None:
    """For a span labelled as an identifier, whose form alone would not be proof."""
    if arxiv := _BARE_ARXIV.fullmatch(text):
        record.setdefault("custom", {}).setdefault("arxiv", f"{arxiv[1]}.{arxiv[2]}")
    elif review := _MATH_REVIEW.match(text):
        record.setdefault("custom", {})["mr"] = review[1]
    elif text.startswith(("978", "979")) and (isbn := clean_isbn(text)):
        record.setdefault("ISBN", isbn)


def identifiers_of(record: Record) -> set[tuple[str, str]]:
    """Each scheme with a value, in the one form by which it is looked up."""
    written = [(field.lower(), loose(record)[field]) for field in _CSL_IDENTIFIERS if field in record]
    written += (("orcid", loose(name)["ORCID"]) for name in record.get("author", ()) if "ORCID" in name)
    if arxiv := record.get("custom", {}).get("arxiv"):
        written.append(("arxiv", arxiv))
    if (doi := record.get("DOI", "").lower()).startswith(_ARXIV_DOI):
        written.append(("arxiv", doi.removeprefix(_ARXIV_DOI)))
    return normalised([*written, *map(_scheme_and_value, record.get("other-ids", ()))])


def cited_identifiers(record: Record) -> set[tuple[str, str]]:
    found = normalised(map(_scheme_and_value, record.get("cited-ids", ())))
    return {(scheme, value) for scheme, value in found if scheme not in _OF_MANY_PAPERS}


def _scheme_and_value(prefixed: str) -> tuple[str, str]:
    scheme, _, value = prefixed.partition(":")
    return scheme.strip().lower(), value.strip()


def normalised(written: Iterable[tuple[str, object]]) -> set[tuple[str, str]]:
    """A field may hold several values, or none that is well formed."""
    return {(scheme, value) for scheme, text in written for value in _values(scheme, str(text)) if scheme and value}


def _values(scheme: str, text: str) -> Iterable[str | None]:
    match scheme:
        case "openalex" | "wos":
            return [text.rpartition("/" if scheme == "openalex" else ":")[2].upper()]
        case "doi":
            return [text.lower() if text.startswith("10.") else (find_doi(text) or "").lower()]
        case "pmid":
            return (number for number in _WHOLE_NUMBER.findall(text) if "PMC" not in text)
        case "pmcid":
            return (f"PMC{number}" for number in _WHOLE_NUMBER.findall(text))
        case "arxiv":
            return [find_arxiv(f"arxiv:{text}")]
        case "issn" | "orcid":
            return map("-".join, (_BARE_ISSN if scheme == "issn" else _ORCID).findall(text.upper()))
        case "isbn":
            return (_as_isbn_13(re.sub(_GAP, "", isbn)) for isbn in _BARE_ISBN.findall(text.upper()))
    return [text]


def _as_isbn_13(isbn: str) -> str:
    if len(isbn) == 13:
        return isbn
    stem = f"978{isbn[:9]}"
    return f"{stem}{-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(stem)) % 10}"


def issns_in(record: Record) -> list[str]:
    """Those whose check digit is right."""

    def is_right(issn: str) -> bool:
        digits = ("0123456789X".index(digit) for digit in issn.replace("-", ""))
        return sum(digit * (8 - place) for place, digit in enumerate(digits)) % 11 == 0 and issn != "0000-0000"

    return sorted(issn for _, issn in normalised([("issn", record.get("ISSN", ""))]) if is_right(issn))
