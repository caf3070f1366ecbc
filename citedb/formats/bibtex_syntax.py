"""BibTeX's syntax: entries, `@string` macros and `#`. Values stay LaTeX."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from citedb.formats.checked import TOO_LARGE
from citedb.formats.entry import Problem
from citedb.formats.latex import BALANCED, DEEPEST_BRACES
from citedb.formats.stray import stray_text
from citedb.formats.window import pieces

_LINE_WITH_ENTRY = re.compile(r"\n[ \t]{0,40}@\w+ ?[{(]")
_OPENING = re.compile(r"%.*|@(?<!\w@)[ \t]*(\w+)\s*([{(])")
_KEY = re.compile(r"\s*+([^,={}\n]*+)\s*+(?:,|(?=\}))|")
_GAP = r"(?:[\s,]++|%.*+)*+"
_QUOTED = rf'(?:[^"{{}}\\]++|\\"?|\{{{BALANCED}\}})*+'
_BARE = r'[^\s,#{}")]++'
_PART = rf'(?:\{{(?P<braced>{BALANCED})\}}|"(?P<quoted>{_QUOTED})"|(?P<word>{_BARE}))\s*+(?P<more>#\s*+)?'
_NAME = r'[^\s=,{}"]++'
_FIELD = re.compile(rf"{_GAP}(?P<name>{_NAME}(?:[^\S\n]{_NAME}){{0,3}})\s*+=\s*+(?:{_PART}|(?=[,}}]))")
_MORE = re.compile(_PART)
_CLOSING = re.compile(rf"{_GAP}([}})])?")
_GROUP = re.compile(BALANCED)
_TOO_DEEP = re.compile(rf"(?:[^{{}}]{{0,200}}+\{{){{{DEEPEST_BRACES + 2}}}")
_FIELD_ON_A_LINE = re.compile(r"(?m)^(?P<name>[ \t]*[\w-]+ *= *\{)(?P<value>.*)(?=\}, *\n\s*+(?:[\w-]+ *=|\}))")
_LONGEST_MACRO = 10_000


class RawEntry(NamedTuple):
    line: int
    type: str
    key: str
    fields: dict[str, str]
    repeats: tuple[tuple[str, str], ...] = ()
    """Later fields of a name that is in `fields`. BibTeX passes over them, but Scopus writes one for each funder."""


def raw_entries(stream: TextIO) -> Iterator[RawEntry | Problem]:
    macros: dict[str, str] = {}
    for line, text in pieces(stream, _LINE_WITH_ENTRY):
        if text is None:
            yield Problem(line, TOO_LARGE)
        else:
            yield from _entries(line, _without_lone_braces(text), macros)


def _without_lone_braces(text: str) -> str:
    """BibTeX counts escaped braces too, but some programs write them as if it did not, and databases escape none."""
    if text.count("{") == text.count("}"):
        return text
    if text.count("\\{") != text.count("\\}"):
        return text.replace("\\{", "{\\textbraceleft}").replace("\\}", "{\\textbraceright}")
    mended = _FIELD_ON_A_LINE.sub(_balanced_field, text)
    return mended if mended.count("{") == mended.count("}") else text


def _balanced_field(field: re.Match[str]) -> str:
    value = field["value"]
    return field[0] if value.count("{") == value.count("}") else field["name"] + re.sub("[{}]", "", value)


def _entries(line: int, text: str, macros: dict[str, str]) -> Iterator[RawEntry | Problem]:
    position = counted = 0
    outside: int | None = 0  # Where the text between entries begins. After a broken entry that is not known.
    while opening := _OPENING.search(text, position):
        position, kind = opening.end(), (opening[1] or "").lower()
        if kind and outside is not None:
            yield from _between(line + text.count("\n", counted, outside), text[outside : opening.start()])
        if kind in ("comment", "preamble"):
            if opening[2] == "{" and (group := _GROUP.match(text, position)):
                position = group.end()
            outside = position
        elif kind:
            line, counted = line + text.count("\n", counted, position), position
            key = _KEY.match(text, position)
            assert key
            name = (key[1] or "").rstrip()
            try:
                pairs, position = fields_at(text, key.end(), macros)
                outside = position
                if kind == "string":
                    macros.update(map(_macro, pairs))
                else:
                    yield raw_entry(line, kind, name, pairs)
            except ValueError as error:
                outside = None
                yield Problem(line, f"@{kind} {name[:60]}: {error}")
    if outside is not None:
        yield from _between(line + text.count("\n", counted, outside), text[outside:])


def _between(line: int, text: str) -> Iterator[Problem]:
    """To BibTeX all of it is comment, even references and the fields after a brace too many."""
    if text.strip():
        yield from stray_text(line, re.sub("%.*", "", text), allows_remarks=True)


def raw_entry(line: int, kind: str, key: str, pairs: list[tuple[str, str]]) -> RawEntry:
    fields: dict[str, str] = {}
    repeats = [(name, value) for name, value in pairs if fields.setdefault(name, value) != value]
    return RawEntry(line, kind, key, fields, tuple(repeats))


def fields_at(text: str, position: int, macros: dict[str, str]) -> tuple[list[tuple[str, str]], int]:
    """The names and values up to the entry's closing brace, and the position after it."""
    pairs = []
    while field := _FIELD.match(text, position):
        name, value, position, more = field["name"], _value(field, macros), field.end(), field["more"]
        while more and (part := _MORE.match(text, position)):
            value, position, more = value + _value(part, macros), part.end(), part["more"]
            if len(value) > len(text) + 10 * _LONGEST_MACRO:
                raise ValueError(f"the macros in {name} expand to too long a text")
        pairs.append((name.lower().replace("\xa0", " "), value))
    closing = _CLOSING.match(text, position)
    if not closing or not closing[1]:
        if _TOO_DEEP.match(text, position):
            raise ValueError(f"braces are nested more than {DEEPEST_BRACES} deep")
        place = f"after the field {pairs[-1][0][:40]}" if pairs else "in the first field"
        raise ValueError(f"a brace, quotation mark or equals sign is missing {place}")
    return pairs, closing.end()


def _value(part: re.Match[str], macros: dict[str, str]) -> str:
    """A macro that is defined in another file stands for itself."""
    return macros.get(word.lower(), word) if (word := part["word"]) else part["braced"] or part["quoted"] or ""


def _macro(pair: tuple[str, str]) -> tuple[str, str]:
    if len(pair[1]) > _LONGEST_MACRO:
        raise ValueError(f"the macro {pair[0][:40]} is longer than {_LONGEST_MACRO:,} characters")
    return pair
