"""Decides whether a hyphen at the end of a line belongs to the word."""

import re

_BREAK = re.compile(r"(?<![^\W_])([^\W_]+)- +(?=([^\W_]+))")
_CONJUNCTIONS = frozenset({"and", "or", "to", "und", "oder", "bzw", "en", "og", "och", "et", "ou", "versus", "vs"})
_FIRST_PARTS = frozenset(
    {"self", "non", "well", "cross", "high", "low", "long", "short", "large", "real", "two", "three"}
)
_SECOND_PARTS = frozenset({"based", "related", "induced", "dependent", "specific", "like", "free", "driven", "scale"})


def join_broken_words(text: str) -> str:
    """ "admis- sions" loses its hyphen, "COVID-19- related" keeps it, and "pre- and post-" stays as it is."""
    return _BREAK.sub(_joined, text)


def _joined(found: re.Match[str]) -> str:
    first, second = found.groups()
    if second in _CONJUNCTIONS:
        return found[0]
    return f"{first}-" if keeps_hyphen(first, second) else first


def keeps_hyphen(first: str, second: str) -> bool:
    """Whether the letters before and after a line-end hyphen are two words."""
    if len(first) < 2 or len(second) < 2 or not (first.isalpha() and second.isalpha()):
        return True
    if first[-1].isupper() != second[0].isupper() or second.istitle():
        return True
    return first.lower() in _FIRST_PARTS or second.lower() in _SECOND_PARTS
