"""A style is one family of styles.toml, in one language, with every choice settled."""

import tomllib
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from training.synthetic.grammar import Choices, Segment, compiled


class Style:
    """`style["NAME"]` is what the style chose for a definition."""

    def __init__(self, family: str, seed: float) -> None:
        own = _table("styles")[family]
        self.family = family
        self.language = Choices(_table("styles")["common"] | own, seed)["LANGUAGES"]
        self._choices = Choices(_definitions(family, self.language), seed)
        self._templates: dict[str, tuple[Segment, ...]] = {}

    def __getitem__(self, name: str) -> str:
        return self._choices[name]

    def template(self, kind: str) -> tuple[Segment, ...]:
        if kind not in self._templates:
            self._templates[kind] = compiled(f"{self['MARKER']}|{self[kind]}")
        return self._templates[kind]


def families() -> dict[str, float]:
    """Each family with its weight."""
    return {name: family["WEIGHT"] for name, family in _table("styles").items() if name != "common"}


def random_style(rng: Random, family: str | None = None) -> Style:
    """Reuse a style for many references: settling its choices costs more than printing one."""
    weights = families()
    return Style(family or rng.choices(list(weights), list(weights.values()))[0], rng.random())


def cue_words(language: str) -> dict[str, str]:
    words: dict[str, str] = _table("languages")["en"] | _table("languages")[language]
    return words


@cache
def _definitions(family: str, language: str) -> dict[str, str]:
    definitions: dict[str, str] = _table("styles")["common"] | cue_words(language) | _table("styles")[family]
    return definitions


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
