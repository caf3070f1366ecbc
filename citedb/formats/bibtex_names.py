"""BibTeX's lists of names: `First von Last`, `von Last, First` and `von Last, Jr, First`, joined by `and`."""

import re

from citedb.formats.latex import BALANCED, to_text
from citedb.records import Name, as_name
from citedb.records.name_fields import from_inverted, name_of, names_of, person

_AND = re.compile(r" (?:and|AND|And) ")
_WORD = re.compile(rf"(?:\\.|[^\s,~{{}}]|\{{{BALANCED}\}})+|,")
_BRACED = re.compile(rf"\{{(?!\\[^t]){BALANCED}\}}")
_NAMED_PARTS = {"family": "family", "given": "given", "prefix": "non-dropping-particle", "suffix": "suffix"}


def bibtex_names(latex: str) -> list[Name]:
    names: list[str] = []
    depth = 0
    for part in _AND.split(" ".join(latex.split())):
        names.append(f"{names.pop()} and {part}" if depth > 0 else part)
        depth += part.count("{") - part.count("}")
    return [name for text in names if text != "others" for name in _names(text)]


def _names(latex: str) -> list[Name]:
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
        return [_given_first(parts[0], texts[0])]
    name = from_inverted(texts)
    return [name] if name and (";" not in latex or "{" in latex) else names_of(", ".join(texts))


def _given_first(words: list[str], text: str) -> Name:
    if len(words) < 2:
        return {"family": text}
    if words[-1].endswith(".") or (words[-1].isupper() and len(words[-1]) < 4):
        return name_of(text)
    start = next((place for place, word in enumerate(words) if word[:1].islower()), len(words) - 1)
    return person(" ".join(words[start:]), " ".join(words[:start]))
