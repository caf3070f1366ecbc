"""The `.bbl` files that BibTeX and Biber write: printed `\\bibitem`s, or the fields of BibLaTeX and amsrefs."""

import re
from collections.abc import Iterator
from typing import TextIO

from citedb.formats import bibtex
from citedb.formats.bibtex_syntax import RawEntry, fields_at
from citedb.formats.checked import TOO_LARGE, checked
from citedb.formats.csl import clean
from citedb.formats.entry import Draft, Entry, Outcome, Problem
from citedb.formats.latex import BALANCED, to_text, verbatim
from citedb.formats.window import pieces

_GROUP = rf"\{{({BALANCED})\}}"
_NOT_COMMENTED = r"(?<!%\\)(?<!% \\)"
_OPENING = re.compile(rf"\\{_NOT_COMMENTED}(?:bibitem\s*[\[{{%]|harvarditem\s*[\[{{]|entry\{{|bib\{{)")
_LABEL = rf"(?:\[(?:[^\]{{}}]++|\{{{BALANCED}\}})*+\])?\s*"
_ITEM = re.compile(rf"\\(?:bibitem\s*{_LABEL}|harvarditem\s*{_LABEL}(?:\{{{BALANCED}\}}\s*){{2}}){_GROUP}")
_TYPED = re.compile(r"\\(?P<command>entry|bib)\{(?P<key>[^{}]*)\}\{(?P<type>\w*)\}\s*\{")
_COMMENT = re.compile(r"(?<!\\)%(?![0-9A-Fa-f]{2}\S).*\n?[ \t]*")
_END = re.compile(r"\\end\s*\{\w*(?:bibliography|biblist)\}|\\endentry|\\mciteBstWould")
_LINKED_DOI = re.compile(r"\\href\s*\{(?:[^{}]*doi\.org/|\\doibase\s*)([^{}]+)\}")
_APACITE = {
    re.compile(r"\\APACinsertmetastar\s*\{[^{}]*\}"): "",
    re.compile(r"\\APACrefYear(?:MonthDay)?\{([^{}]*)\}(?:\{[^{}]*\}){0,2}"): r"(\1)",
    re.compile(rf"\\APACref[ab]title\s*{_GROUP}\s*{_GROUP}"): r"\2",
    re.compile(rf"\\APACjournalVolNumPages{_GROUP}{_GROUP}{_GROUP}{_GROUP}"): r"\1, \2(\3), \4",
    re.compile(rf"\\APACaddressPublisher{_GROUP}{_GROUP}"): r"\1: \2",
}
_FIELD = re.compile(rf"\\(?:field|list)\{{(\w+)\}}(?:\{{\d+\}}(?=\{{))?{_GROUP}")
_VERB = re.compile(r"\\verb\{(\w+)\}(.*?)\\endverb", re.DOTALL)
_NAMES = re.compile(rf"\\name\{{(\w+)\}}\{{\d+\}}(?:\{{[^{{}}]*\}})?{_GROUP}")
_NAME_PART = re.compile(rf"\b(family|given|prefix|suffix)={_GROUP}")


def read(stream: TextIO) -> Iterator[Outcome]:
    # Biber prints an entry once for each sorting order.
    seen: set[str] = set()
    for line, text in pieces(stream, _OPENING):
        if text is None:
            yield Problem(line, TOO_LARGE)
        elif typed := _TYPED.match(text):
            if typed["key"] not in seen:
                yield checked(line, _typed_entry, typed)
            seen.add(typed["key"])
        elif _OPENING.match(text):
            yield checked(line, _printed_entry, text)


def _body(text: str) -> str:
    return _END.split(_COMMENT.sub("", text), maxsplit=1)[0]


def _printed_entry(piece: str) -> Draft:
    piece = _body(piece)
    if not (item := _ITEM.match(piece)):
        raise ValueError("the \\bibitem has no key in braces")
    latex = piece[item.end() :]
    for command, printed in _APACITE.items() if "\\APAC" in latex else ():
        latex = command.sub(printed, latex)
    text = clean(to_text(latex)).replace(" ,", ",").replace(" .", ".").replace("()", "")
    if (link := _LINKED_DOI.search(latex)) and (doi := verbatim(link[1]).strip()) not in text:
        text += f" doi:{clean(doi)}"
    return Entry(text, external_id=item[1], source="")


def _typed_entry(opening: re.Match[str]) -> Draft:
    body = _body(opening.string[opening.end() :])
    fields = _biblatex_fields(body) if opening["command"] == "entry" else _amsrefs_fields(body)
    entry = bibtex.entry_of(RawEntry(0, opening["type"], opening["key"], fields))
    entry.source = ""
    return entry


def _amsrefs_fields(body: str) -> dict[str, str]:
    pairs, _ = fields_at(body, 0, {})
    return dict(pairs) | {role: " and ".join(value for name, value in pairs if name == role) for role in bibtex.NAMES}


def _biblatex_fields(body: str) -> dict[str, str]:
    fields = {name: value.strip() for name, value in _FIELD.findall(body)}
    fields |= {name: "".join(value.replace("\\verb", "").split()) for name, value in _VERB.findall(body)}
    for role, names in _NAMES.findall(body):
        fields[role] = " and ".join(map(_biblatex_name, re.findall(_GROUP, names)))
    return fields


def _biblatex_name(latex: str) -> str:
    parts = dict(_NAME_PART.findall(latex))
    if not parts:
        # Before BibLaTeX 3.3 the parts had fixed places, each followed by its initials.
        groups = re.findall(_GROUP, latex)[1::2]
        parts = dict(zip(("family", "given", "prefix", "suffix"), groups, strict=False))
    if not parts.get("given"):
        return f"{{{parts.get('family', '')}}}"
    return ", ".join(f"{part}={{{value}}}" for part, value in parts.items())
