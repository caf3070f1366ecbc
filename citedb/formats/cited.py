"""Cited references, as the Web of Science, Scopus and Dimensions pack them into one field."""

import re

from citedb.formats.csl import clean
from citedb.formats.entry import Draft, Entry
from citedb.records import Fields, Name
from citedb.records.name_fields import name_of, names_of, person
from citedb.records.stubs import STUB_AUTHOR
from citedb.records.text import filled_lines

_WOS = re.compile(rf"(?:(?P<author>{STUB_AUTHOR}), )??(?P<year>[12]\d{{3}})(?:, (?P<rest>.*))?")
_VOLUME_CUE, _PAGE_CUE = r"V(?=[A-Z]{0,2}\d|[IVXLC]+\b)", r"[Pp](?=[A-Za-z]{0,3}\d)"
_WOS_PART = re.compile(rf"(?:^|, )(?:{_VOLUME_CUE}|{_PAGE_CUE}|ARTN |UNSP |PII |DOI )")
_WOS_FIELDS = {"V": "volume", "P": "page", "p": "page", "ARTN ": "page", "UNSP ": "page", "DOI ": "DOI"}
_WOS_NAME = re.compile(r"([^,]+) ([A-Z]{1,4})")
_OTHER_SCRIPT = re.compile("[\u0400-\u04ff\u2e80-\ud7ff]+")
_IN_TWO_SCRIPTS = re.compile(rf"\[([^\[\]]{{0,200}}{_OTHER_SCRIPT.pattern[:-1]}[^\[\]]{{0,200}})\]")
_PREPRINT = re.compile(r"(?i)arxiv:? ?(\d\d[01]\d)\.?(\d{4,5})(?:v\d)?")
_PATENT = re.compile(r"(.*?)(?:, )?Patent No\. \[?((?:[^,\]]|,(?=\d))+).*")
_UNPUBLISHED = re.compile(r"(IN PRESS|UNPUB(?:LISHED)?|(?:PRIVATE |PERSONAL )?COMMUNICATION$)\b ?(.*)")
_NO_TITLE = r"(?:[\[(]No title(?: captured| available)?[\])]|\*\*[A-Z -]+\*\*)"
_NOTHING_CAPTURED = re.compile(rf"(?:\[Anonymous\], )?(?:\d{{4}}, )?{_NO_TITLE}(?:,? \(\d{{4}}\))?\.?", re.IGNORECASE)
"""A database's stand-in for a reference that it could not read."""
_YEAR_LAST = re.compile(r"\(\d{4}\)$")
_STARTS_WITH_AUTHOR = re.compile(r"[^\W\d][^,;:.]{0,40},? (?:[^\W\da-z]\.[ -]?){1,4}(?:,|$)")
_PARSED_BY_SCOPUS = re.compile(rf"{_STARTS_WITH_AUTHOR.pattern}.{{0,999}}\([12]\d{{3}}\)|\([12]\d{{3}}\)")
_IMPRINT = re.compile(
    rf"(?!{_STARTS_WITH_AUTHOR.pattern})[^\d:/]{{2,120}}: [^\d:]{{2,80}}|\D{{0,200}}\b(?:Eds?|Orgs?)\.\D{{0,200}}"
)
"""What follows a book's title without a year of its own, as in `Doe, J., Ed.; Publisher: Town, Country`."""
_CELL = r"([^|]*)\|"
_DIMENSIONS = re.compile(rf"\[(?P<authors>[^\]]*)\]\|\[[^\]]*\]\|{_CELL}(?P<year>\d*)\|{_CELL * 4}")
_DIMENSIONS_FIELDS = ("container-title", "issued", "volume", "issue", "page", "DOI")


def wos_reference(text: str) -> Draft:
    """`Doe J, 1999, J CAT RES, V12, P34, DOI 10.1/x`. It names only the first author, and no article's title."""
    text = clean(text)
    if not _is_reference(text):
        return Entry()
    latin = _IN_TWO_SCRIPTS.sub(_latin_part, text) if not text.isascii() else text
    found = _WOS.fullmatch(latin)
    author, year, rest = found.groups("") if found else (*latin.partition(", ")[:1], "", latin.partition(", ")[2])
    if not rest and not year:
        return Entry(text)
    record: Fields = {"issued": year}
    marks = list(_WOS_PART.finditer(rest))
    for mark, end in zip(marks, [*(mark.start() for mark in marks[1:]), len(rest)], strict=False):
        if field := _WOS_FIELDS.get(mark[0].lstrip(", ")):
            record.setdefault(field, rest[mark.end() : end].split(", ")[0].strip("[]"))
    record |= _wos_source(rest[: marks[0].start()] if marks else rest, is_located=len(record) > 1)
    if author.startswith("*"):
        record["author"] = [{"literal": author[1:]}]
    elif author and not author.startswith("["):
        record["author"] = [_wos_name(author)]
        record["custom"] = {"et-al": True}
    return Entry(text, record)


def _latin_part(both: re.Match[str]) -> str:
    """Of `[王明 Wang Ming]`, as regional indexes give journals and, with the family name first, authors."""
    latin = _OTHER_SCRIPT.sub("", both[1]).strip(" ,")
    family, _, given = latin.partition(" ")
    return (f"{family} {given[:1]}." if both.start() == 0 and given else latin) or both[1]


def _wos_source(source: str, is_located: bool) -> Fields:
    """With no volume, page or DOI, the source is most likely a book's title."""
    if source.partition(" ")[0].rstrip(".") == "THESIS":
        return {"type": "thesis", "publisher": source.partition(" ")[2]}
    if _NOTHING_CAPTURED.fullmatch(source):
        return {}
    if found := _PREPRINT.fullmatch(source):
        return {"container-title": "arXiv", "arxiv": f"{found[1]}.{found[2]}"}
    if found := _PATENT.fullmatch(source):
        return {"type": "patent", "number": found[2], "title": "" if "patent" in found[1].lower() else found[1]}
    if is_located:
        return {"container-title": source}
    if found := _UNPUBLISHED.match(source):
        return {"status": found[1].lower(), "container-title": found[2]}
    if source.endswith(" IN PRESS"):
        return {"status": "in press", "container-title": source.removesuffix(" IN PRESS")}
    return {"title": source}


def _wos_name(text: str) -> Name:
    """The initials always come last, even where they could be a name, as in `CHU ATW`."""
    name, found = name_of(text), _WOS_NAME.fullmatch(text)
    return person(found[1], found[2]) if found and name.get("family") == found[2] else name


def packed_references(text: str) -> list[Draft]:
    """References parted by line ends or semicolons, which new Scopus exports also put between authors."""
    if _DIMENSIONS.match(text):
        return [_dimensions_reference(found) for found in _DIMENSIONS.finditer(text)]
    lines = filled_lines(text)
    if len(lines) > 1 and (";" not in text or all(line.endswith(";") for line in lines[:-1])):
        parts = [part for line in lines for part in _on_one_line(clean(line).removesuffix(";"))]
        return [Entry(part) for part in parts if _is_reference(part)]
    parts = [part for part in clean(text).removesuffix(";").split("; ") if _is_reference(part)]
    if 2 * sum(1 for part in parts if _WOS.fullmatch(part) and "(" not in part) > len(parts):
        return list(map(wos_reference, parts))
    year_last = 8 * sum(1 for part in parts if _YEAR_LAST.search(part)) > len(parts) or text.endswith(")")
    references: list[list[str]] = []
    for part in parts:
        if references and _continues(references[-1][-1], part, year_last):
            references[-1].append(part)
        else:
            references.append([part])
    return [Entry("; ".join(reference)) for reference in references]


def _on_one_line(line: str) -> list[str]:
    """After a reference that it could not parse, Scopus leaves out the line end."""
    first, *parts = line.split("; ")
    references = [[first]]
    for part in parts:
        if _PARSED_BY_SCOPUS.match(part) and not _continues(references[-1][-1], part, year_last=False):
            references.append([])
        references[-1].append(part)
    return ["; ".join(reference) for reference in references]


def _is_reference(text: str) -> bool:
    return bool(text) and not _NOTHING_CAPTURED.fullmatch(text)


def _continues(before: str, part: str, year_last: bool) -> bool:
    if _YEAR_LAST.search(before):
        return False
    if len(before) < 45 and before.count(",") < 2 and (year_last or _STARTS_WITH_AUTHOR.fullmatch(before)):
        return "/" not in before
    if _IMPRINT.fullmatch(part):
        return True
    if _STARTS_WITH_AUTHOR.match(part):
        return False
    return year_last or (part[0].islower() and " " in part)


def _dimensions_reference(found: re.Match[str]) -> Draft:
    record: Fields = dict(zip(_DIMENSIONS_FIELDS, found.groups()[1:], strict=True))
    return Entry(record={"author": names_of(found["authors"] + ";"), **record})
