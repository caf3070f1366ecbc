"""The names in a paper's byline, where marks, degrees and missing separators are too much for rules.

The tagger sees the same classes of words as the rules of `records.names` do.
"""

import re
from functools import lru_cache
from itertools import groupby

from citedb import models
from citedb.crf.features import hash_features
from citedb.crf.tagger import Tagger
from citedb.extract.spans.word_kinds import FAMILY_NAME, GIVEN_NAME, kinds_of
from citedb.records import Name, as_name
from citedb.records.name_words import word_class
from citedb.records.repair import repair
from citedb.records.text import fold

# State -> the part that it is in. A state that ends in "1" opens a name; one in capitals has the given name first.
PARTS = {
    "GIVEN1": "given",
    "GIVEN": "given",
    "FAMILY": "family",
    "FAMILY+": "family",
    "family1": "family",
    "family": "family",
    "given": "given",
    "suffix": "suffix",
    "literal1": "literal",
    "literal": "literal",
    "other": "",
}

_LEANINGS = {str(GIVEN_NAME): 1, "i": 1, str(FAMILY_NAME): -1}
_LAST_WORD = r"[A-Z][a-z]+ ?(?:[,\d*]|$|and )"
_NICKNAME = re.compile(rf"(?<=[a-z] )[(“\"]([A-Z][a-z]+)[)”\"] ?(?={_LAST_WORD})")
_UNRAISED_LETTERS = r"[^\W\d_ªº¹²³⁰-⁹ᵃ-ᶻ]+"
_WORD = re.compile(rf"{_UNRAISED_LETTERS}(?:(?:[-'’]| -(?=[A-Z])){_UNRAISED_LETTERS})*")
_NUMBER = re.compile(r"[\d¹²³⁰-⁹]+(?:[ ,]+[\d¹²³⁰-⁹]+)*")
_SYMBOLS = re.compile(r"[^\s\d.,;&()\-]+")
_SMALL_ICON = re.compile(r"(?<=[a-z]{2})(?:ID|iD)\b")
_LINE_END = re.compile(r"(?<![-\xad])[ \t]*\n\s*")


def split_byline(text: str) -> list[Name]:
    """People and bodies in order. Line ends help, so leave them in."""
    text = cleaned(text)
    words = find_words(text)
    if not words:
        return []
    states = models.load("bylines", Tagger).tag(hash_features([word_features(text, words)]))[0]
    groups: list[list[tuple[str, re.Match[str]]]] = []
    for state, word in zip(states, words, strict=True):
        if state.endswith("1"):
            groups.append([])
        if groups and PARTS[state]:
            groups[-1].append((PARTS[state], word))
    return [_name(text, group) for group in groups]


def cleaned(text: str) -> str:
    """Without the ORCID icon, which PDFs give as "ID", and without the brackets around a nickname."""
    text = "\n".join(map(repair, _LINE_END.split(text)))
    return _NICKNAME.sub(r"\1 ", _SMALL_ICON.sub("", text))


def find_words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def word_features(text: str, words: list[re.Match[str]]) -> list[list[str]]:
    """Only words are labelled. What stands between them is a feature."""
    edges = [0, *(edge for word in words for edge in word.span()), len(text)]
    gaps = ["", *(_gap(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)), ""]
    gaps[1], gaps[-2] = f"^{gaps[1]}", f"{gaps[-2]}$"
    traits = [("", "", "")] * 2 + [_traits(word[0]) for word in words] + [("", "", "")] * 2
    has_commas = any("," in gap for gap in gaps[2:-2])
    order = _order(traits[2:-2], gaps[2:-1])
    features = []
    for place in range(len(words)):
        before2, (last, last_shape, last_kind), (word, shape, kind), (coming, next_shape, next_kind), after2 = traits[
            place : place + 5
        ]
        far_left, left, right, far_right = gaps[place : place + 4]
        features.append(
            [
                f"word={word}",
                f"end={word[-3:]}",
                f"short end={word[-2:]}",
                f"start={word[:3]}",
                f"last={last}",
                f"next={coming}",
                f"shape={shape} {kind}",
                f"kind={kind} {has_commas}",
                f"order={order} {left == ' '} {right == ' '}",
                f"class={shape[0]}",
                f"left={left}",
                f"right={right}",
                f"left shape={left}|{shape}",
                f"shape right={shape}|{right}",
                f"around={left}|{shape}|{right}",
                f"word around={left[-2:]}|{word}|{right[:1]}",
                f"behind={last_shape}|{left}|{shape}",
                f"ahead={shape}|{right}|{next_shape}",
                f"kinds behind={last_kind}|{left == ' '}|{kind}",
                f"kinds ahead={kind}|{right == ' '}|{next_kind}",
                f"far behind={before2[1]}|{far_left[-2:]}|{last_shape}|{left[-2:]}",
                f"far ahead={right[:2]}|{next_shape}|{far_right[:2]}|{after2[1]}",
                f"far kinds={right == ' '}|{next_kind}|{far_right == ' '}|{after2[2]}",
                f"shapes={last_shape}|{shape}|{next_shape}",
            ]
        )
    return features


def _order(traits: list[tuple[str, str, str]], gaps: list[str]) -> int:
    """From -3, where the whole byline seems to put family names first, to 3. `gaps` follow the words."""
    votes = 0
    for joined, run in groupby(range(len(traits)), lambda place: gaps[place] == " "):
        places = list(run)
        if joined and len(places) == 1:
            (_, shape, kind), (_, next_shape, next_kind) = traits[places[0] : places[0] + 2]
            votes += _LEANINGS.get(kind[0], 0) - _LEANINGS.get(next_kind[0], 0)
            votes += 2 * (("Aa" in shape and "A3" in next_shape) - ("A3" in shape and "Aa" in next_shape))
    return max(-3, min(3, round(votes / 1.5)))


@lru_cache(maxsize=1 << 15)
def _traits(word: str) -> tuple[str, str, str]:
    folded = fold(word)
    case = "A" if word.isupper() else "a" if word.islower() else "Aa"
    shape = f"{word_class(word)}{case}{min(len(word), 3)}{'-' * ('-' in word)}"
    kind, _, commonness = kinds_of(folded.partition("-")[0])
    return folded, shape, f"{kind}{commonness > 1:d}" if len(word) > 1 else "initial"


@lru_cache(maxsize=1 << 12)
def _gap(gap: str) -> str:
    gap = _SYMBOLS.sub("*", _NUMBER.sub("1", gap))
    return gap if len(gap) < 3 else gap.replace(" ", "")[:4] + " " * gap.endswith(" ")


def _name(text: str, words: list[tuple[str, re.Match[str]]]) -> Name:
    name: dict[str, str] = {}
    for part, run in groupby(words, lambda word: word[0]):
        found = [word for _, word in run]
        end = found[-1].end()
        keeps_dot = part == "suffix" or (part == "given" and word_class(found[-1][0] + ".") == "I")
        value = text[found[0].start() : end + (keeps_dot and text.startswith(".", end))]
        name.setdefault(part, " ".join(value.replace(" -", "-").split()))
    if "family" not in name and "given" in name:
        name["family"] = name.pop("given")
    return as_name({part: name[part] for part in ("family", "given", "suffix", "literal") if part in name})
