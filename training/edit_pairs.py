"""Matches and near misses for the edit distances: real ones where the corpus has them, and made ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import TypeAlias, TypeVar

from rapidfuzz import fuzz

from citedb.coref.edit_distance.model import LONGEST_SOURCE, Field, names_as_text
from citedb.coref.edit_distance.training import LabelledPair
from citedb.records import Fields, Name, Record, family_name
from citedb.records.from_spans import to_record
from citedb.records.text import letters
from training.edit_variants import mistype, other_title, same_names, same_title, same_venue
from training.reference_corpus import rows
from training.stubs import abbreviated

Pair: TypeAlias = tuple[str, str]
_Item = TypeVar("_Item")

VALUE_OF: dict[Field, Callable[[Record], str]] = {
    "title": lambda record: str(record.get("title", "")),
    "authors": lambda record: names_as_text(record.get("author", [])),
    "venue": lambda record: str(record.get("container-title", "")),
}


def duplicate_sets(corpus: Path, split: str) -> list[list[list[Record]]]:
    """The clusters of each coreference set whose rows have a record or labelled spans."""
    sets = []
    for path in sorted((corpus / "coreference" / split).glob("*.jsonl*")):
        clusters = defaultdict(list)
        for row in rows(path):
            if "record" in row or "spans" in row:
                clusters[row["cluster"]].append(row.get("record") or to_record(row["text"], row["spans"]))
        sets.append(list(clusters.values()))
    return sets


def real_matches(sets: list[list[list[Record]]], field: Field, most: int, rng: Random) -> list[Pair]:
    """Different spellings within a cluster, at most `most` from each set."""
    found = []
    for clusters in sets:
        pairs: set[Pair] = set()
        for cluster in clusters:
            values = {letters(value): value for value in map(VALUE_OF[field], cluster) if value}
            pairs.update(list(pairwise(values.values()))[:6])
        # Clusters also hold translations, versions in other venues and wrongly filled fields.
        found += _some([pair for pair in sorted(pairs) if _likeness(*pair) > 55], most, rng)
    return found


def near_misses(values: Iterable[str], least_likeness: int) -> list[Pair]:
    """Different values that are neighbours when sorted from the front or from the back."""
    distinct = {letters(value): value for value in values if value}
    orders = sorted(distinct), sorted(distinct, key=lambda key: key[::-1])
    neighbours = sorted({pair for order in orders for pair in pairwise(order)})
    return [(distinct[a], distinct[b]) for a, b in neighbours if fuzz.ratio(a, b) >= least_likeness]


def title_pairs(records: Sequence[Record], real: list[Pair], size: int, rng: Random) -> list[LabelledPair]:
    titles = [record["title"] for record in records]
    short = [title for title in titles if len(title) < 200]
    matches = real + [(title, same_title(same_title(title, rng), rng)) for title in _some(short, size // 5, rng)]
    matches += [(title, same_title(title, rng)) for title in _some(short, size // 5, rng)]
    # Among the very nearest, many are one title with a slip in it.
    neighbours = [pair for pair in near_misses(titles, 60) if _likeness(*pair) < 92 or _numbers_differ(*pair)]
    misses = _some([pair for pair in neighbours if _likeness(*pair) >= 78], size // 6, rng)
    misses += _some(neighbours, size // 6, rng)
    misses += [other_title(title, rng.choice(titles), rng) for title in _some(short, size // 7, rng)]
    misses += pairwise(_some(short, size // 30, rng))
    return _labelled(matches, [(a, mistype(b, rng) if rng.random() < 0.2 else b) for a, b in misses])


def author_pairs(records: Sequence[Record], real: list[Pair], size: int, rng: Random) -> list[LabelledPair]:
    """Lists of one name are frequent, so that the model also serves for single names."""
    lists = [record["author"][: rng.choice([1, 9, 9])] for record in records if "author" in record]
    matches = [(names, names) for names in _some(lists, size // 2 - len(real), rng)]
    lists.sort(key=lambda names: [(family_name(name), name.get("given", "")[:1]) for name in names])
    neighbours = [(a, b) for a, b in pairwise(lists) if not _may_be_the_same(a, b)]
    misses = [*_some(neighbours, size * 9 // 20, rng), *pairwise(_some(lists, size // 20, rng))]

    def printed(pairs: Iterable[tuple[list[Name], list[Name]]]) -> list[Pair]:
        return [(names_as_text(a), names_as_text(same_names(b, rng))) for a, b in pairs]

    return _labelled(real + printed(matches), printed((a, b) if len(a) > len(b) else (b, a) for a, b in misses))


def venue_pairs(
    records: Sequence[Record], journals: Sequence[Fields], real: list[Pair], size: int, rng: Random
) -> list[LabelledPair]:
    short_forms = defaultdict(list)
    for journal in journals:
        short_forms[journal["name"]].append(journal["abbreviation"])
    meetings = sorted({r.get("container-title", "") for r in records if r["type"] == "paper-conference"} - {""})
    names = list(short_forms)

    def varied(venue: str) -> str:
        known = venue in short_forms and rng.random() < 0.75
        return rng.choice(short_forms[venue]) if known else same_venue(venue, rng)

    same = [(venue, venue) for venue in _some(names, size // 4, rng) + rng.choices(meetings, k=size // 6)]
    other = _some([pair for pair in near_misses(names, 55) if not _is_renamed(*pair)], size // 3, rng)
    other += _some([pair for pair in near_misses(meetings, 50) if not _is_one_series(*pair)], size // 8, rng)
    other += [(rng.choice(meetings), rng.choice(rng.choice([names, meetings]))) for _ in range(size // 10)]

    def printed(pairs: list[Pair]) -> Iterator[Pair]:
        for pair in pairs:
            first, second = rng.sample(pair, 2)
            yield varied(first) if rng.random() < 0.3 else first, varied(second)

    return _labelled([*real, *printed(same)], printed(other))


def source_pairs(records: Sequence[Record], journals: Sequence[Fields], size: int, rng: Random) -> list[LabelledPair]:
    """A stub's source and what it was made from, or else a name that begins alike."""
    short_forms = {journal["name"]: journal["abbreviation"] for journal in journals}
    meetings = sorted({r.get("container-title", "") for r in records if r["type"] == "paper-conference"} - {""})
    kinds = [record["title"] for record in records], list(short_forms), meetings
    same: list[Pair] = []
    other: list[Pair] = []
    for names, share in zip(kinds, (0.2, 0.2, 0.1), strict=True):
        count = int(share * size)
        same += [(name, name) for name in rng.choices(names, k=count)]
        other += _some(near_misses(_some(names, 5 * count, rng), 0), count * 2 // 3, rng)
        other += [(rng.choice(names), rng.choice(rng.choice(kinds))) for _ in range(count // 2)]

    def varied(name: str) -> str:
        return (
            short_forms.get(name, same_venue(name, rng) if rng.random() < 0.5 else name) if rng.random() < 0.4 else name
        )

    def printed(pairs: list[Pair]) -> Iterator[Pair]:
        for first, second in pairs:
            habit = rng.random()
            source, twin = (abbreviated(name, Random(habit)) for name in (first, second))
            if first == second or source != twin:
                full = abbreviated(varied(second), rng) if rng.random() < 0.2 else varied(second)[:LONGEST_SOURCE]
                yield abbreviated(varied(first), rng), full

    return _labelled(printed(same), printed(other))


def unspaced_pairs(size: int, rng: Random) -> list[LabelledPair]:
    """Random Chinese characters, so that the models also know strings that cannot be skipped word by word."""
    characters = [chr(code) for code in range(0x4E00, 0x5000)]
    pairs = []
    for _ in range(size):
        text = rng.choices(characters, k=rng.choice([4, 8, 15, 30, 80]))
        match = rng.random() < 0.4
        changed = list(text)
        for place in rng.sample(range(len(text)), int(len(text) * rng.uniform(*((0, 0.1) if match else (0.25, 1))))):
            changed[place] = "".join(rng.choices(characters, k=rng.choice([0, 1, 1, 1, 2])))
        pairs.append(("".join(text), "".join(changed), match))
    return pairs


def _labelled(matches: Iterable[Pair], misses: Iterable[Pair]) -> list[LabelledPair]:
    labelled = [(a, b, True) for a, b in matches if a and b]
    return labelled + [(a, b, False) for a, b in misses if a and b and letters(a) != letters(b)]


def _some(items: Sequence[_Item], most: int, rng: Random) -> list[_Item]:
    return rng.sample(items, max(min(most, len(items)), 0))


def _likeness(first: str, second: str) -> float:
    return float(fuzz.token_set_ratio(first.lower(), second.lower()) + fuzz.ratio(letters(first), letters(second))) / 2


def _numbers_differ(first: str, second: str) -> bool:
    numbers = [re.findall(r"\b(?:\d+|[IVX]+)\b", text) for text in (first, second)]
    return all(numbers) and numbers[0] != numbers[1]


def _may_be_the_same(first: list[Name], second: list[Name]) -> bool:
    keys = [[(letters(family_name(name)), name.get("given", "")[:1]) for name in names] for names in (first, second)]
    return all(a == b for a, b in zip(*keys, strict=False)) and (len(first) == len(second) or 1 in map(len, keys))


def _is_renamed(first: str, second: str) -> bool:
    """Journal lists repeat a name with an article, a subtitle or a place."""
    stems = [re.sub("^the|and", "", letters(re.split(r" \(| ?: | = ", name)[0])) for name in (first, second)]
    return bool(fuzz.ratio(*stems) > 96)


def _is_one_series(first: str, second: str) -> bool:
    stems = [re.sub(r"\d+\w*|\w+(?:th|st|nd|rd)\b", "", name.partition(", ")[0]) for name in (first, second)]
    return bool(fuzz.token_set_ratio(*stems) > 92)
