"""BibTeX's lists of names: `First von Last`, `von Last, First` and `von Last, Jr, First`, joined by `and`."""

import re

from citedb.formats.latex import BALANCED, to_text
from citedb.records import Name, as_name
from citedb.records.name_fields import from_inverted, name_of, names_of, person

_AND = re.compile(r" (?:and|AND|And) ")
_WORD = re.compile(rf"(?:\\.|[^\s,~{{}}]|\{{{BALANCED}\}})+|,")
_BRACED = re.compile(rf"\{{(?!\\[^t]){BALANCED}\}}")
_CAPITALS_LAST = re.compile(r"[^,]+ (?!I[IV]+$)([A-Z]{1,3})")
_SHORT_FAMILY_NAME = re.compile(r"[^AEIOU]U|[JLNQX]I|[GHKLY]E|[DHKL]O|MA|NG|OH|[^AEIOU][AEIOU][AEIOUMNY]|[CSZ]H[AEIOU]")
"""Tells `Jie WU`, which BibTeX reads rightly, from `Doe JR`, which was pasted from PubMed."""
_NAMED_PARTS = {"family": "family", "given": "given", "prefix": "non-dropping-particle", "suffix": "suffix"}


def parted_names(latex: str) -> list[str]:
    names: list[str] = []
    depth = 0
    for part in _AND.split(" ".join(latex.split())):
        names.append(f"{names.pop()} and {part}" if depth > 0 else part)
        depth += part.count("{") - part.count("}")
    return names


def bibtex_names(latex: str) -> list[Name]:
    names = parted_names(latex)
    endings = (found[1] for found in map(_CAPITALS_LAST.fullmatch, names) if found)
    capitals_are_names = all(map(_SHORT_FAMILY_NAME.fullmatch, endings))
    return [name for text in names if text != "others" for name in _names(text, capitals_are_names)]


def _names(latex: str, capitals_are_names: bool) -> list[Name]:
    if _BRACED.fullmatch(latex):
        text = to_text(latex)
        # Zotero braces a person's name too, if it was typed into one field.
        return [name_of(text) if re.fullmatch(r"\S+, \S+( \w\.?)*", text) else {"literal": text}]
    parts: list[list[str]] = [[]]
    for word in _WORD.findall(latex):
        if word == ",":
            parts.append([])
        else:
            parts[-1].append(to_text(word))
    texts = [" ".join(part) for part in parts]
    if "family=" in latex:
        named = (text.partition("=") for text in texts)
        return [as_name({_NAMED_PARTS[key]: value for key, _, value in named if key in _NAMED_PARTS})]
    if len(texts) == 1:
        return [_given_first(parts[0], texts[0], capitals_are_names)]
    name = from_inverted(texts)
    return [name] if name and (";" not in latex or "{" in latex) else names_of(", ".join(texts))


def _given_first(words: list[str], text: str, capitals_are_names: bool) -> Name:
    if len(words) < 2:
        return {"family": text}
    is_name = capitals_are_names and _SHORT_FAMILY_NAME.fullmatch(words[-1])
    if words[-1].endswith(".") or (words[-1].isupper() and len(words[-1]) < 4 and not is_name):
        return name_of(text)
    start = next((place for place, word in enumerate(words) if word[:1].islower()), len(words) - 1)
    return person(" ".join(words[start:]), " ".join(words[:start]))
