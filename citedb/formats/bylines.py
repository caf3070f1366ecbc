"""The people of a tagged record or a table's row, with the addresses that other fields give them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from citedb.formats.csl import unescaped
from citedb.formats.fields import items_of
from citedb.records import Fields, Name, family_name, loose
from citedb.records.name_fields import name_of, names_of
from citedb.records.names import split_names
from citedb.records.patterns import EMAIL
from citedb.records.text import filled_lines, letters, words

_OTHERS = r"\b(?:et\.? al|and others)\.?,?"
_NO_NAME = re.compile(rf"{_OTHERS}|\[?anon(?:ymous)?\]?\.?,?", re.IGNORECASE)
_ENDS_IN_OTHERS = re.compile(rf"(?:{_OTHERS}|\.\.\.|…)$", re.IGNORECASE)
_APPENDAGE = re.compile(r"(?:(?P<name>,[^,;]+), (?:Ed|Comp)\.?|, ?null|, \S+@\S+)(?=;|$)| \(\d[\d, ]*\)| \[Ed\]")
_ENDS_IN_INITIALS = r"\S.{1,40} (?:[A-Z]\.?-?){1,3}"
_SEVERAL = re.compile(rf"[^,]+(?:,[^,]+){{2}}|{_ENDS_IN_INITIALS}, {_ENDS_IN_INITIALS}$|.*(?:;| and | & )")
_PARTICLE = re.compile(r"\b(?:Ma?c|D[aeiu]|De[ls]|L[aeo]|V[ao]n|Vander|[AE]l|Fitz|St)$")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
"""An item of a list as Python prints it, which is how pandas saves one."""
_OWNERS = re.compile(r"\[(?P<names>[^\[\]]*)\]|\((?P<embase>[^()]*)\)(?= \S)")
_END_OF_NAME = re.compile("[.,:]|$")
_EMAIL = re.compile(rf",? ?{EMAIL}\.?")


def one_to_a_line(values: list[str]) -> list[Name]:
    """Some programs put all the names on the one line."""
    lines = list(map(_bare, filled_lines("\n".join(values))))
    if len(lines) == 1 and _SEVERAL.match(lines[0]) and not lines[0].endswith(","):
        names, whole = listed(lines), name_of(lines[0])
        if len(names) > 1 and "suffix" not in whole and (";" in lines[0] or all("given" in name for name in names)):
            return names
    return [name_of(line.removesuffix(";")) for line in lines if line and not _NO_NAME.fullmatch(line)]


def listed(values: list[str]) -> list[Name]:
    """From the first of the cells that each hold all the names."""
    text = _bare(values[0])
    if text.startswith(("['", '["')):
        return one_to_a_line([a or b for a, b in _QUOTED.findall(text)])
    if "\n" in text and ";" not in text and not re.search(r"[,&]\s*\n|\sand\s", text):
        return one_to_a_line([text])
    first, _, groups = text.partition("; ")
    # PubMed parts people by commas, and groups by semicolons.
    if groups and "," not in groups and _SEVERAL.match(first) and "," in first:
        return split_names(first) + names_of(f"{groups};")
    return [] if _NO_NAME.fullmatch(text) else names_of(text)


def _bare(names: str) -> str:
    """Also puts semicolons where EndNote's tables have two slashes, and Ovid has two spaces after initials."""
    if "//" in names and "://" not in names:
        names = names.replace("//", "; ")
    elif ".  " in names and names.endswith(".") and "," not in names:
        names = names.replace(".  ", ".; ")
    return _APPENDAGE.sub(lambda found: found["name"] or "", unescaped(names))


def ends_in_others(text: str) -> bool:
    return bool(_ENDS_IN_OTHERS.search(text[-15:]))


def unglued(text: str) -> str:
    """SpringerLink writes `Ann McLeodJoAnn Roe`. A piece of one word is part of a name."""
    cuts = [place for place, (a, b) in enumerate(pairwise(text), 1) if a.islower() and b.isupper()]
    names: list[str] = []
    for start, end in pairwise([0, *cuts, len(text)]):
        piece = text[start:end]
        if names and (" " not in names[-1] or (" " not in piece and (end == len(text) or _PARTICLE.search(names[-1])))):
            names[-1] += piece
        else:
            names.append(piece)
    return "; ".join(names)


def add_addresses(record: Fields, addresses: list[str], named_only: Iterable[str] = ()) -> None:
    """Gives each address to the authors that it begins with, and a sole address to all.

    The record itself keeps, as `affiliation`, those that cannot be assigned. `named_only` may hold other things.
    """
    authors: list[Name] = record.get("author") or []
    roster = Roster(authors)
    for place, text in enumerate((*addresses, *named_only)):
        owners, address = roster.owners_of(text)
        if owners is None and place >= len(addresses):
            continue
        if owners is None:
            owners = authors if 1 in (len(authors), len(addresses)) else []
        if address := address.strip(" .,"):
            for owner in map(loose, owners) if owners else [record]:
                owner.setdefault("affiliation", []).append({"name": address})


def pair_addresses(authors: list[Fields], addressed: list[str], addresses: list[str]) -> bool:
    """From Scopus's `Name, Address, Address`, Dimensions' `Name (Address; Address)` or IEEE's one address each."""
    if any(map(_OWNERS.match, addresses)) or len(addressed or addresses) != len(authors):
        return False
    longest_first = sorted(addresses, key=len, reverse=True)
    for author, text in zip(authors, addressed or addresses, strict=True):
        found = []
        for address in longest_first if addressed else [text]:
            if address in text:
                found.append(address)
                text = text.replace(address, "")
        author["affiliation"] = found or items_of(text.partition("(")[2].removesuffix(")"))
    return True


class Roster:
    """Finds authors by their whole names, in any order, or by family name alone, or else by family name and initial."""

    def __init__(self, authors: list[Name]) -> None:
        self._authors = authors
        self._by_key: dict[tuple[str, ...], list[Name]] = {}
        self._written: dict[str, list[Name]] = {}
        self._families = {family_name(author).partition(",")[0] for author in authors}

    def named(self, text: str) -> list[Name]:
        if not self._by_key:
            for author in self._authors:
                for key in dict.fromkeys(_keys(author)):
                    self._by_key.setdefault(key, []).append(author)
        keys = _keys(name := name_of(" ".join(text.split())))
        if found := self._by_key.get(keys[0]) or self._sole(tuple(words(text))) or self._sole(keys[3]):
            return found
        return [author for author in self._sole(keys[1]) or self._sole(keys[4]) if _may_be(author, name)]

    def _sole(self, key: tuple[str, ...]) -> list[Name]:
        return found if len(found := self._by_key.get(key, [])) == 1 else []

    def owners_of(self, text: str) -> tuple[list[Name] | None, str]:
        """None if it begins with no names. The address comes second."""
        if found := _OWNERS.match(text):
            names = _without_emails(found["names"] or found["embase"] or "")
            parts = names.split("," if found["embase"] and ";" not in names else ";")
            owners = [author for name in parts for author in self.named(name)]
            return (owners, text[found.end() :]) if owners or found["embase"] is None else (None, text)
        if not self._written:
            for author in self._authors:
                written = f"{family_name(author)}, {author.get('given', '')}".rstrip(".")
                self._written.setdefault(written, []).append(author)
        if text.partition(",")[0] not in self._families:
            return None, text
        for end in reversed(list(_END_OF_NAME.finditer(text, 0, 80))):
            if owners := self._written.get(text[: end.start()], []):
                return owners, _without_emails(text[end.start() :]).lstrip(".,: ")
        return None, text


def _without_emails(text: str) -> str:
    return _EMAIL.sub("", text) if "@" in text else text


def _keys(name: Name) -> list[tuple[str, ...]]:
    family, given = words(family_name(name)), words(name.get("given", ""))
    initial = "".join(given)[:1]
    in_any_order, by_last_word = ("", *sorted(family + given)), ("", "", *family[-1:], initial)
    return [(*family, *given), (*family, initial), tuple(family), in_any_order, by_last_word]


def _may_be(a: Name, b: Name) -> bool:
    """Yang, Ying is not Yang, Yu, though the Web of Science lists the one's ids on the other's papers."""
    firsts = (name.get("given", "").partition(" ")[0] for name in (a, b))
    short, long = sorted((letters(word)[: 1 if word.isupper() or "." in word else 3] for word in firsts), key=len)
    return long.startswith(short)
