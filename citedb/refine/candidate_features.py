"""What the potentials know about the candidate values of a field."""

import re
from collections.abc import Container, Sequence
from math import log
from typing import TypeAlias

from rapidfuzz.distance import LCSseq

from citedb.records.text import words
from citedb.refine.spelling import commonness, is_given_name

Features: TypeAlias = Sequence[float]
"""Features that are missing at the end count as zero."""

WORDING_FEATURES = (
    "likeness to the others",
    "votes of shorter forms of it",
    "votes of its beginnings",
    "votes of its endings",
    "-1 if it has an unknown word for a rival's known one",
    "minus how much rarer its words are than a rival's",
    "in the header, by likeness",
    "in the header",
    "log votes",
    "share of votes",
    "log length",
    "has a colon",
    "has a comma",
    "has a sentence break",
    "has brackets, quotes or slashes",
    "given names where family names belong",
)
FORM_FEATURES = (
    "log votes",
    "in the header",
    "all capitals",
    "no capitals",
    "share of capitals",
    "accents",
    "debris",
    "full stops",
    "spaces",
    "hyphens before a capital or digit",
    "other hyphens",
    "length",
    "unknown words",
)

_LONGEST_COMPARED = 1000
_RIVAL_LIKENESS = 0.7
_SENTENCE_BREAK = re.compile(r"\. (?<=[^\W\d]{7}\. )")
_ODD_MARK = re.compile(r'[(\[/"“”«「]')
_BROKEN_WORD, _MOJIBAKE, _STRAY_SIGN = r"\w- ", "[ÃÂ][^ A-Za-z]|â€", "[¨´`ˆ˜\\\\{}\ufb00-\ufb06\ufffd]"
_DEBRIS = re.compile(f"{_BROKEN_WORD}|{_MOJIBAKE}|{_STRAY_SIGN}| [,.:;]")
_JOINING_HYPHEN = re.compile(r"-[A-Z\d]")
_NOT_CAPITALS = bytes(set(range(256)) - set(range(ord("A"), ord("Z") + 1)))


def wording_features(
    keys: list[str], values: list[str], votes: list[int], owns: list[bool], are_names: bool, table: bytes
) -> list[list[float]]:
    """Each wording comes as its letters, its commonest form, its votes and whether the header has it."""
    total = sum(votes)
    shares = [weight / total for weight in votes]
    rows = _relations(keys, values, shares, table)
    for row, key, value, weight, share, is_own in zip(rows, keys, values, votes, shares, owns, strict=True):
        row[0] /= 1 - share
        row += (is_own and row[0], is_own, log(weight), share, log(len(key) + 1), ": " in value)
        if are_names:
            row += (0, 0, 0, sum([is_given_name(table, word) for word in words(value)]) / (value.count(",") + 1))
        else:
            row += (", " in value, _SENTENCE_BREAK.search(value) is not None, _ODD_MARK.search(value) is not None)
    return rows


def form_features(forms: list[str], votes: dict[str, int], own: Container[str], table: bytes) -> list[Features]:
    lowered = [form.lower() for form in forms]
    only_case_differs = lowered.count(lowered[0]) == len(forms)
    vocabularies = [] if only_case_differs else [set(words(form)) for form in forms]
    shared = set.intersection(*vocabularies) if vocabularies else set()
    rows: list[Features] = []
    for place, form in enumerate(forms):
        capitals = len(form.encode(errors="replace").translate(None, _NOT_CAPITALS)) / (len(form) + 1)
        row = [log(votes[form]), form in own, form.isupper(), form == lowered[place], capitals]
        if vocabularies:
            debris = _DEBRIS.search(form) is not None
            joining = len(_JOINING_HYPHEN.findall(form))
            unknown = [commonness(table, word) for word in vocabularies[place] - shared].count(0)
            row += (not (debris or form.isascii()), debris, form.count("."), form.count(" "))
            row += (joining, form.count("-") - joining, len(form), unknown)
        rows.append(row)
    return rows


def _relations(keys: list[str], values: list[str], shares: list[float], table: bytes) -> list[list[float]]:
    """The first six features, which compare each wording with each other one."""
    rows = [[0.0] * 6 for _ in keys]
    for second in range(1, len(keys)):
        for first in range(second):
            short, long = (first, second) if len(keys[first]) <= len(keys[second]) else (second, first)
            short_key, long_key = keys[short][:_LONGEST_COMPARED], keys[long][:_LONGEST_COMPARED]
            common = LCSseq.similarity(short_key, long_key)
            likeness = common / len(long_key)
            rows[short][0] += likeness * shares[long]
            rows[long][0] += likeness * shares[short]
            if common == len(short_key) < len(long_key) - 2:
                column = 2 if long_key.startswith(short_key) else 3 if long_key.endswith(short_key) else 1
                rows[long][column] += shares[short]
            elif likeness >= _RIVAL_LIKENESS:
                known, lead = _spelling_lead(values[short], values[long], table)
                for own, sign in ((short, 1), (long, -1)):
                    rows[own][4] = min(rows[own][4], sign * known)
                    rows[own][5] = min(rows[own][5], sign * lead)
    return rows


def _spelling_lead(first: str, second: str, table: bytes) -> tuple[int, int]:
    """By the rarest word that only one value has: whether the first's alone is known, and how much commoner it is."""
    first_words, second_words = set(words(first)), set(words(second))
    own = [commonness(table, word) for word in first_words - second_words]
    other = [commonness(table, word) for word in second_words - first_words]
    if not own or not other:
        return 0, 0
    return (min(own) > 0) - (min(other) > 0), min(own) - min(other)
