"""The template language of styles.toml.

Chosen once for a style:
    <a~b~c>       one of the alternatives, which may be empty and may nest
    $NAME         a definition, the same wherever it recurs

Decided for each reference:
    a|b|c         segments. One is printed only if all its slots have a value.
    {title}       a slot: see values.py
    {?x} {!x}     print nothing, but need x to have a value, or to have none
    {%20}         holds 20 times in 100
    {note:text}   fixed text with a label
"""

import re
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from training.synthetic.marks import labelled

_CHOICE = re.compile(r"<([^<>]*)>")
_NAME = re.compile(r"\$([A-Z_]+)")
_CONDITION = re.compile(r"\{([?!%])(\w+)\}")
_FIXED = re.compile(r"\{(\w+):([^{}]*)\}")
_SLOT = re.compile(r"\{(\w+)\}")
_ESCAPES = str.maketrans("⟨⟩¦∼", "<>|~")


class Segment(NamedTuple):
    text: str
    needs: tuple[str, ...]
    lacks: tuple[str, ...]
    chance: float


class Choices(dict[str, str]):
    """The definitions of one style, each settled when it is first used."""

    def __init__(self, definitions: Mapping[str, str], seed: float) -> None:
        self.definitions, self.seed = definitions, seed

    def __missing__(self, name: str) -> str:
        # A generator for each name keeps a style the same whatever it prints first.
        rng = Random(f"{self.seed}{name}") if "<" in self.definitions[name] else None
        text = self.definitions[name]
        while rng and "<" in text:
            text = _CHOICE.sub(lambda found: rng.choice(found[1].split("~")), text)
        self[name] = _NAME.sub(lambda found: self[found[1]], text)
        return self[name]


def compiled(template: str) -> tuple[Segment, ...]:
    return tuple(_segment(text.translate(_ESCAPES)) for text in template.split("|") if text)


def _segment(text: str) -> Segment:
    conditions = _CONDITION.findall(text)
    text = _FIXED.sub(lambda found: labelled(found[1], found[2]), _CONDITION.sub("", text))
    needs = [name for sign, name in conditions if sign == "?"] + _SLOT.findall(text)
    lacks = [name for sign, name in conditions if sign == "!"]
    chance = min((int(number) / 100 for sign, number in conditions if sign == "%"), default=1.0)
    return Segment(text, tuple(needs), tuple(lacks), chance)


def rendered(segments: tuple[Segment, ...], values: Mapping[str, str], rng: Random) -> str:
    value_of = values.__getitem__
    return "".join(
        [
            text.format_map(values)
            for text, needs, lacks, chance in segments
            if (chance == 1.0 or rng.random() < chance)
            and all(map(value_of, needs))
            and not (lacks and any(map(value_of, lacks)))
        ]
    )
