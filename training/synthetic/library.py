"""The records of a corpus, tidied for printing, and pools of real values with which to fill their gaps."""

import gzip
import re
from collections import defaultdict
from pathlib import Path
from random import Random

import orjson

from citedb.records import Fields
from training.synthetic.styles import cue_words

_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_WHEN = re.compile(rf"\b{_MONTH},? \d|\d(?:th)? {_MONTH}\b")
_NAMES_A_MEETING = re.compile(r"Conf|Workshop|Sympos|Proc|Meeting|Congress|[A-Z]{3}.*\d|\band\b")
_POOLED = ("publisher", "publisher-place", "collection-title", "editor", "container-title")
_ENGLISH = frozenset({"the", "of", "and", "for", "with", "on"})


class Library:
    """`records[language][type]` lists records, and `pools[type, key]` the values that such records have."""

    def __init__(self, corpus: Path, size: int, rng: Random) -> None:
        self.records: dict[str, dict[str, list[Fields]]] = defaultdict(lambda: defaultdict(list))
        self.pools: dict[tuple[str, str], list[object]] = defaultdict(list)
        common = {word: language for language in _LANGUAGES for word in cue_words(language)["COMMON_WORDS"].split()}
        for record in read_records(corpus, size, rng):
            self.records[_language(record["title"], common)][record["type"]].append(record)
            for key in _POOLED:
                if key in record:
                    self.pools[record["type"], key].append(record[key])
        self.organisations = _lines(corpus / "lexicons" / "organisations.jsonl.gz", size // 5, rng)
        self.journals = _lines(corpus / "lexicons" / "journals.jsonl.gz", size // 2, rng)

    def draw(self, language: str, kind: str, rng: Random) -> Fields:
        """A copy of a record of that type, or failing that of any type. Rare languages borrow English titles."""
        by_type = self.records[language if len(self.records[language][kind]) >= 20 else "en"]
        return dict(rng.choice(by_type[kind] or max(by_type.values(), key=len)))


def read_records(corpus: Path, size: int, rng: Random) -> list[Fields]:
    """Up to about `size` records in random order. Small sources count for more than their share, for variety."""
    paths = sorted((corpus / "records").glob("*.jsonl.gz"))
    records = [record for path in paths for record in _lines(path, 1 + 2 * size // len(paths), rng)]
    rng.shuffle(records)
    return [_tidied(record) for record in records[:size]]


def _lines(path: Path, count: int, rng: Random) -> list[Fields]:
    lines = gzip.decompress(path.read_bytes()).splitlines() if path.exists() else []
    return [orjson.loads(line) for line in rng.sample(lines, min(count, len(lines)))]


def _tidied(record: Fields) -> Fields:
    """Indexes put a meeting's place and days into its name, where a labelled reference has them as fields."""
    name = record.get("container-title", "")
    if record["type"] == "paper-conference" and _WHEN.search(name):
        first, *rest = name.split(", ")
        first = _WHEN.split(first)[0].removesuffix(" held").strip() or first
        kept = 0
        while kept < len(rest) and not _WHEN.search(rest[kept]) and _NAMES_A_MEETING.search(rest[kept]):
            kept += 1
        record["container-title"] = ", ".join([first, *rest[:kept]])
        if place := [part for part in rest[kept:] if not re.search(r"\d|Proc|Part|Paper|Volume", part)]:
            record["publisher-place"] = ", ".join(place[-3:])
    if record["type"] == "book" and re.search("(?i)thes[ie]s|diss|tesi", record.get("collection-title", "")):
        record["type"], record["genre"] = "thesis", record.pop("collection-title")
    return record


def _language(title: str, common: dict[str, str]) -> str:
    words = title.lower().split()
    if not _ENGLISH.isdisjoint(words):
        return "en"
    found = [common[word] for word in words if word in common]
    return max(found, key=found.count) if found else "en"
