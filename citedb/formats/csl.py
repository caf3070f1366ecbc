"""Makes any object a well-formed CSL-JSON record, so that later stages need not check."""

import html
import re
from html.entities import html5
from typing import Any

from citedb.formats.dates import date_of
from citedb.records import Date, Fields, Name, Record, as_record, loose
from citedb.records.addresses import find_doi
from citedb.records.identifiers import find_arxiv, find_ror
from citedb.records.name_fields import name_of, names_of
from citedb.records.pages import clean_pages, plain_dashes
from citedb.records.patterns import DOI_PREFIX


def _keys(shape: type, kind: object) -> frozenset[str]:
    return frozenset(key for key, annotation in shape.__annotations__.items() if annotation == kind)


TEXT_FIELDS, NAME_FIELDS, DATE_FIELDS = _keys(Record, str), _keys(Record, list[Name]), _keys(Record, Date)
LIST_FIELDS = _keys(Record, list[str])
_LISTS = frozenset(("keyword", "ISSN", "ISBN"))
NAME_PARTS = _keys(Name, str)
_CROSSREF_TYPES = {
    "journal-article": "article-journal",
    "proceedings-article": "paper-conference",
    "book-chapter": "chapter",
    "book-section": "chapter",
    "book-part": "chapter",
    "monograph": "book",
    "edited-book": "book",
    "reference-book": "book",
    "proceedings": "book",
    "reference-entry": "entry",
    "dissertation": "thesis",
    "posted-content": "article",
}
_UNSTORABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_ODD_SPACE = re.compile("[\x0b-\x0d\x1c-\x1f\u2028\u2029]")
_STEERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_DOI = re.compile(rf"{DOI_PREFIX}[\w./()-]*\w")
_FORMATTING = re.compile(r"</?(?:[bi]|em|strong|su[bp]|inf|scp?|span|jats:[\w-]+|mml:\w+)(?: [^<>]*)?>")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[\dA-Fa-f]{1,6}|[A-Za-z]\w{1,30});")
_COUNT = re.compile("[0-9]{1,9}")
_COCHRANE_PAGE = "10.1002/central/"
"""Such a DOI is that of the Cochrane Library's page on a paper, and would keep the paper apart from itself."""
_DEEPEST = 32


def clean(text: str) -> str:
    """One line with single spaces and no control characters."""
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(_UNSTORABLE.sub("", text).split())


def unescaped(text: str) -> str:
    """Without HTML's entities. Only whole ones count, so that `R&D` and `this&notes` stay."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = f"{entity[1]};"
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])


def printable_text(text: str) -> str:
    """Without what could steer a terminal or stop TeX. Tabs and line feeds stay."""
    return text if text.isprintable() else _STEERING.sub("", _ODD_SPACE.sub(" ", _UNSTORABLE.sub("", text)))


def printable_line(value: object) -> str:
    text = str(value)
    return text.strip() if text.isprintable() and "  " not in text else clean(printable_text(text))


def text_of(value: object) -> str:
    """A JSON value as text. Of several values, as Crossref gives for titles, the first counts."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool) or value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    if isinstance(value, list):
        return next(filter(None, (text_of(item) for item in value if not isinstance(item, list))), "")
    return text_of(value.get("name") or value.get("literal")) if isinstance(value, dict) else ""


def well_formed(fields: Fields) -> Record:
    """Coerces the fields that CSL defines, drops the empty ones and keeps all others."""
    record: Fields = {}
    for key, value in fields.items():
        if not value and value != 0:
            continue
        if key in TEXT_FIELDS:
            many = key in _LISTS and isinstance(value, list)
            value = ", ".join(_texts(value)) if many else text_of(value)
        elif key in NAME_FIELDS:
            value = _names(value)
        elif key in DATE_FIELDS:
            value = date_of(value)
        elif key in LIST_FIELDS:
            value = _texts(value)
        elif key == "times-cited":
            value = int(count) if _COUNT.fullmatch(count := text_of(value)) else None
        elif key == "custom" and not isinstance(value, dict):
            value = {"value": _storable(value, _DEEPEST)}
        elif key == "custom":
            value = {name: text_of(v) if name == "arxiv" else v for name, v in _storable(value, _DEEPEST).items()}
        elif key == "organisations":
            value = _places(value)
        elif key == "funder":
            value = [funder for funder in map(_funder, as_list(value)) if funder]
        else:
            key, value = clean(key), _storable(value, _DEEPEST)
        if value or value == 0:
            record[key] = value
    if record.get("type") in _CROSSREF_TYPES:
        record["type"] = _CROSSREF_TYPES[record["type"]]
    if "issued" not in record and isinstance(fields.get("issued"), str) and " " in fields["issued"].strip("- "):
        record.setdefault("status", clean(fields["issued"]))
    if keywords := [*record.get("author-keywords", ()), *record.get("index-keywords", ())]:
        record.setdefault("keyword", ", ".join(dict.fromkeys(keywords)))
    _normalise(record)
    return as_record(record)


def _normalise(record: Fields) -> None:
    """Brings what coreference compares into the form that parsed references have."""
    for key in ("title", "container-title", "abstract"):
        if "<" in record.get(key, "") or "&" in record.get(key, ""):
            record[key] = clean(_FORMATTING.sub("", unescaped(record[key]))) or record[key]
    if "page" in record:
        record["page"] = plain_dashes(clean_pages(record["page"][:500])) or record["page"]
    if _COCHRANE_PAGE in record.get("DOI", ""):
        record.setdefault("URL", f"https://doi.org/{find_doi(record.pop('DOI'))}")
    if "DOI" in record and not _DOI.fullmatch(record["DOI"]):
        written = record.pop("DOI")
        if doi := find_doi(written):
            record["DOI"] = doi
        else:
            record.setdefault("custom", {})["not-a-doi"] = written
    if "arxiv" in record and (number := find_arxiv(f"arxiv:{text_of(record['arxiv'])}")):
        del record["arxiv"]
        record.setdefault("custom", {})["arxiv"] = number


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(value: object) -> list[str]:
    return list(dict.fromkeys(filter(None, map(text_of, as_list(value)))))


def _names(value: object) -> list[Fields]:
    if isinstance(value, str):
        value = names_of(clean(value))
    return [name for name in map(_name, as_list(value)) if name]


def _name(value: object) -> Fields:
    if isinstance(value, str):
        return loose(name_of(clean(value)))
    if not isinstance(value, dict):
        return {}
    name: Fields = {}
    for key, part in value.items():
        if key in ("affiliation", "organisations"):
            part = _places(part)
        else:
            part = text_of(part) if key in NAME_PARTS else _storable(part, _DEEPEST)
        if part:
            name[clean(key)] = part
    if "family" in name or "literal" in name:
        return name
    whole = text_of(name.pop("name", None)) or name.pop("given", None)
    return {**name, "literal": whole} if whole else {}


def _places(value: object) -> list[Fields]:
    """Each once, with its ROR id under whatever key that was given. The id stands for a missing name."""
    places: dict[str, Fields] = {}
    for given in as_list(value):
        ror, country = (_ror_in(given), text_of(given.get("country"))) if isinstance(given, dict) else ("", "")
        if name := text_of(given) or ror:
            details = {key: detail for key, detail in (("ROR", ror), ("country", country)) if detail}
            places[name] = places.get(name, {"name": name}) | details
    return list(places.values())


def _ror_in(fields: Fields) -> str:
    return find_ror(text_of(fields.get("ROR"))) or find_ror(str(_storable(fields, _DEEPEST)))


def _funder(value: object) -> Fields:
    fields = _storable(value, _DEEPEST) if isinstance(value, dict) else {"name": value}
    name = text_of(fields.get("name")) or _ror_in(fields)
    return {**fields, "name": name, "award": _texts(fields.get("award"))} if name else {}


def _storable(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub("", value)
    if isinstance(value, list | dict) and not depth:
        raise ValueError(f"values are nested more than {_DEEPEST} deep")
    if isinstance(value, list):
        return [_storable(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {clean(key): _storable(item, depth - 1) for key, item in value.items()}
    return str(value) if isinstance(value, int) and abs(value) >> 63 else value
