"""BibTeX that Biber reads too."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

from citedb.formats import bibtex
from citedb.formats.bibtex_names import bibtex_names, parted_names
from citedb.formats.bibtex_syntax import raw_entry
from citedb.formats.csl import printable_text, well_formed
from citedb.formats.entry import Draft
from citedb.formats.latex import letter_as_command, to_latex
from citedb.formats.writers import Paper, lists
from citedb.formats.writers.entries import Pairs, Spelled, Syntax, entry_for
from citedb.formats.writers.facets import facets_of
from citedb.formats.writers.keys import UniqueKeys, key_of
from citedb.records import Fields, Name, Record, family_name, loose
from citedb.records.display import date_text, given_names

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TYPES = {kind: name for name, kind in reversed(bibtex.TYPES.items())}
_TYPES |= dict.fromkeys(("article-magazine", "article-newspaper", "review", "review-book"), "article")
_TYPES |= dict.fromkeys(("entry", "entry-dictionary", "entry-encyclopedia"), "incollection")
_SUBTYPES = {"article": "preprint", "article-magazine": "magazine", "article-newspaper": "newspaper"}
_NAMES = {field: names[0] for field, names in bibtex.FIELDS.items() if field not in ("accessed", "ISSN", "ISBN")}
_NAMES_BY_TYPE = {
    "inproceedings": {"container-title": "booktitle"},
    "incollection": {"container-title": "booktitle"},
    "phdthesis": {"publisher": "school"},
    "mastersthesis": {"publisher": "school"},
    "techreport": {"publisher": "institution"},
}
_CONTEXT = frozenset(("@", "source", "unique-id"))
_NOT_FOR_CITING = ("affiliation", "funding-acknowledgement", "orcid-numbers", "times-cited", "other-ids")
_NOT_KEPT = (bibtex.KEY, bibtex.REMAINDER_FIELD, "crossref", "xdata")
"""An original has the fields that it inherits, and BibTeX fails on a link to an entry that is not exported after it."""
_CAPITALISED = re.compile(r"(?<![\w\\])\w+[A-Z]\w*")
_NOT_IN_KEYS = re.compile(r"""[\s"#%'(),={}\\~\x00-\x1f]""")
_NOT_IN_NAMES = re.compile(r"[^\w:./+@-]", re.ASCII)
_BRACED = re.compile(r"\{[^{}]*\}")
_FOREIGN_INITIAL = re.compile(r"(?<![^\s.~-])[^\W\x00-\x7f][\u0300-\u036f]*")


def write(papers: Iterable[Paper], stream: TextIO) -> None:
    keys = UniqueKeys()
    for paper in papers:
        originals = [_kept(original) for original in paper.entries_in("bibtex")]
        key, *other_keys = _keys(paper)
        key = keys.take(key)
        syntax = Syntax(partial(_read, key), _CONTEXT, repeats=False)
        pairs, rest = entry_for(paper.record, originals, partial(_spelled, paper.record), syntax)
        if originals and pairs[0] != originals[0][0]:
            pairs = _for_new_type(pairs)
        links = ";".join(map(_file_link, paper.pdfs))
        more = {"ids": ", ".join(other_keys), "file": links, bibtex.REMAINDER_FIELD: rest}
        pairs += [(name, value) for name, value in more.items() if value and name not in dict(pairs)]
        stream.write(_entry(key, pairs) + "\n\n")


def write_for_citing(papers: Iterable[Paper], stream: TextIO) -> None:
    """Entries to be copied: without the remainder, and without the private fields of their originals."""
    keys = UniqueKeys()
    for paper in papers:
        spelled = _spelled(paper.record, facets_of(paper.record))
        pairs = [(name, value) for _, name, value in spelled if value and name not in _NOT_FOR_CITING]
        stream.write(_entry(keys.take(_keys(paper)[0]), pairs) + "\n\n")


def _read(key: str, pairs: Pairs) -> Draft:
    return bibtex.entry_of(raw_entry(0, pairs[0][1], key, pairs[1:]))


def _keys(paper: Paper) -> list[str]:
    """Those that it was imported with, or else a new one."""
    own = [value for original in paper.entries_in("bibtex") for name, value in original if name == bibtex.KEY]
    usable = (_NOT_IN_KEYS.sub("", key) for key in own or [paper.record.get("citation-key", "")] if key)
    return list(dict.fromkeys(filter(None, usable))) or [key_of(paper)]


def _for_new_type(pairs: Pairs) -> Pairs:
    """Styles print only the field for the venue that belongs to the type."""
    wanted = _NAMES_BY_TYPE.get(pairs[0][1], {}).get("container-title", "journal")
    venue = next((name for name, _ in pairs if name in bibtex.FIELDS["container-title"]), None)
    if wanted in dict(pairs) or pairs[0][1] not in ("article", "inproceedings", "incollection"):
        return pairs
    return [(wanted if name == venue else name, value) for name, value in pairs]


def _entry(key: str, pairs: Pairs) -> str:
    (_, kind), *fields = pairs
    lines = (
        f"  {name} = {value if name == 'month' and value in _MONTHS else f'{{{value}}}'},\n" for name, value in fields
    )
    return f"@{kind}{{{key},\n{''.join(lines)}}}"


def _kept(original: Pairs) -> Pairs:
    """Scopus writes names with a space in them, at which BibTeX and Biber give up the entry."""
    return [
        (_NOT_IN_NAMES.sub("_", name), printable_text(_readable_names(value) if name in bibtex.NAMES else value))
        for name, value in original
        if name not in _NOT_KEPT
    ]


def _file_link(path: Path) -> str:
    """JabRef's `description:path:type`, which Zotero reads too."""
    escaped = re.sub(r"[:;\\]", r"\\\g<0>", str(path))
    return f":{escaped}:PDF"


def _spelled(record: Record, facets: Fields) -> Spelled:
    return [(facet, name, value and printable_text(value)) for facet, name, value in _fields(record, facets)]


def _entry_type(facets: Fields, genre: str) -> str:
    kind = facets.get("type")
    if kind == "thesis" and genre.lower().startswith("m"):
        return "mastersthesis"
    return _TYPES.get(kind or "", "article" if "container-title" in facets else "misc")


def _fields(record: Record, facets: Fields) -> Iterator[tuple[str, str, str]]:
    entry_type, kind = _entry_type(facets, record.get("genre", "")), facets.get("type")
    yield "type", "@", entry_type
    for role in bibtex.NAMES:
        others = ["others"] if role == "author" and role in record and record.get("custom", {}).get("et-al") else []
        yield role, role, _with_safe_initials(" and ".join([*map(_name, loose(record).get(role, ())), *others]))
    is_alone = bibtex.TYPES.get(entry_type) in bibtex.NUMBERED_ALONE
    # Styles take a number beside a volume only in an article.
    has_room = entry_type == "article" or not (is_alone or "volume" in facets)
    numbers = {"issue": "number" if has_room else "issue"} | ({"number": "number"} if is_alone else {})
    for field, name in (_NAMES | _NAMES_BY_TYPE.get(entry_type, {}) | numbers).items():
        if field in facets:
            text = to_latex(record["note"] if field == "note" else facets.get(field, ""))
            # Styles lower the case of titles, except within braces.
            text = _CAPITALISED.sub(r"{\g<0>}", text) if field == "title" else text
            yield field, name, re.sub(r"(?<=\w)-(?=\w)", "--", text) if field == "page" else text
    year, month, day, *_ = *lists.date_parts(record), None, None, None
    yield "issued", "year", "" if year is None else str(year)
    yield "issued", "month", _MONTHS[month - 1] if month else ""
    yield "issued", "day", str(day or "")
    for facet, name in (("DOI", "doi"), ("URL", "url"), ("arxiv", "eprint")):
        if facet in facets:
            yield facet, name, re.sub(r"[{}\\]", lambda sign: f"%{ord(sign[0]):02X}", facets[facet])
    yield "arxiv", "archiveprefix", "arXiv" if "arxiv" in facets else ""
    yield "accessed", "urldate", date_text(lists.date_parts(record, "accessed"))
    subtype = kind if kind and kind != bibtex.TYPES.get(entry_type) else ""
    yield from ((facet, name, text and to_latex(text)) for facet, name, text in _descriptors(record, subtype, is_alone))


def _descriptors(record: Record, subtype: str, has_genre: bool) -> Iterator[tuple[str, str, str]]:
    yield "type", "entrysubtype", _SUBTYPES.get(subtype, subtype)
    yield "standard numbers", "isbn", record.get("ISBN", "")
    yield "standard numbers", "issn", record.get("ISSN", "")
    if has_genre and "genre" in record:
        yield "kinds", "type", record["genre"]
    yield "kinds", "document_type", "; ".join(record.get("publication-types", ()) if has_genre else lists.kinds(record))
    keywords = lists.keywords(record)
    yield "keywords", "keywords", ("; " if any("," in keyword for keyword in keywords) else ", ").join(keywords)
    yield "affiliation", "affiliation", ";\n    ".join(lists.addresses(record))
    yield "ORCID", "orcid-numbers", "; ".join(lists.orcids(record))
    yield "funder", "funding-acknowledgement", "; ".join(lists.funders(record))
    yield "times-cited", "times-cited", str(record.get("times-cited", ""))
    yield "other-ids", "other-ids", "; ".join(record.get("other-ids", ()))


def _name(name: Name) -> str:
    parts = [to_latex(part) for part in (family_name(name), name.get("suffix", ""), given_names(name)) if part]
    if not given_names(name):
        return "{" + " ".join(parts) + "}" if "family" not in name or not parts[0].isalpha() else parts[0]
    return ", ".join(f"{{{part}}}" if re.search(r"(?i),|\band\b|^-|-$", part) else part for part in parts)


def _readable_names(latex: str) -> str:
    """BibTeX and Biber refuse a name with over two commas, which is how Scopus lists editors."""
    if any(_BRACED.sub("", name).count(",") > 2 for name in parted_names(latex)):
        names = well_formed({"author": bibtex_names(latex)}).get("author", ())
        latex = " and ".join(map(_name, names)) + " and others" * latex.endswith("and others")
    return _with_safe_initials(latex)


def _with_safe_initials(names: str) -> str:
    """BibTeX abbreviates a given name to its first byte, unless it begins with a command in braces."""
    if names.isascii():
        return names
    safe = []
    for name in parted_names(names):
        family, comma, given = name.rpartition(",")
        if comma:
            safe.append(f"{family},{_commanded(given)}")
        else:
            given, space, family = name.rpartition(" ")
            safe.append(_commanded(given) + space + family)
    return " and ".join(safe)


def _commanded(given: str) -> str:
    if given.count("{") != given.count("}"):
        return given  # It is the end of a body's name.
    return _FOREIGN_INITIAL.sub(lambda found: letter_as_command(found[0]), given)
