"""Names as VOSviewer writes them: "smith, j", "smith j.a.", "smith, john" or "ecol econ"."""

from collections.abc import Iterator

from citedb.entities.person_names import name_parts, person_name
from citedb.records import Name
from citedb.records.text import letters, words

_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "de", "der", "van", "von"}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_MOST_WORDS = 8


def label_keys(kind: str, label: str) -> set[str]:
    """A label fits the names that have one of these."""
    if kind != "person":
        return {_title_key(label)}
    return _author_keys(label) | _author_keys(label.lower().translate(_UMLAUTS))


def _author_keys(label: str) -> set[str]:
    family, comma, given = label.partition(",")
    parts = words(label)
    if comma:
        return {_key(words(given), words(family)), letters(label)}
    inverted = (_key(parts[cut:], parts[:cut]) for cut in range(1, min(len(parts), _MOST_WORDS)))
    return {*inverted, _key(parts[:-1], parts[-1:]), letters(label)}


def name_keys(kind: str, name: str) -> Iterator[str]:
    """A person's name is written with the family name last, and any of its words may begin that."""
    if kind != "person":
        yield _title_key(name)
        return
    if (parts := words(name))[-1:] in (["jr"], ["sr"], ["ii"], ["iii"]):
        yield from name_keys(kind, " ".join(parts[:-1]))
    if not name.isascii() and (plain := name.lower().translate(_UMLAUTS)) != name.lower():
        yield from name_keys(kind, plain)
    if len(parts) == 2:  # A Chinese given name has an initial for each syllable.
        yield _key([word[0] for word in person_name(parts[1], parts[0]).given], parts[1:])
    if len(parts) == 1 or len(parts) > 2:
        yield "".join(parts)
    for cut in range(1, min(len(parts), _MOST_WORDS)):
        initials = [word[0] for word in parts[:cut]]
        yield _key(parts[:cut], parts[cut:])
        yield _key(initials, parts[cut:])
        yield _key([parts[0], *initials[1:]], parts[cut:])


def author_labels(author: Name) -> list[str]:
    """In full, and then with initials as from the Web of Science and from Scopus."""
    family, given = name_parts(author)
    if not words(given):
        return [family]
    initials = given.replace(".", "").lower() if given.isupper() and given.isalpha() and len(given) < 4 else None
    first = list(initials or (word[0] for word in words(given)))
    return [f"{family}, {given}", f"{family}, {''.join(first)}", f"{family} {'.'.join(first)}."]


def has_given_name(label: str) -> bool:
    return any(len(word) > 2 for word in words(label.partition(",")[2]))


def as_name(kind: str, label: str) -> str:
    """VOSviewer's labels are in lower case."""
    name = label
    if kind == "person":
        family, comma, given = label.partition(",")
        if not comma and label.endswith("."):
            family, _, given = label.rpartition(" ")
        is_initials = len(letters(given)) <= 2 and label.islower()
        name = f"{given.upper() if is_initials else given} {family}".strip()
    if not label.islower():
        return name
    parts = enumerate(name.split())
    return " ".join(word if not word.islower() or (at and word in _SMALL_WORDS) else word.title() for at, word in parts)


def _key(given: list[str], family: list[str]) -> str:
    return f"{''.join(given)} {''.join(family)}"


def _title_key(name: str) -> str:
    return letters(name.replace("&", " and "))
