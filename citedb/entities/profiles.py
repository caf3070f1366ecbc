"""What is known of an author: the coauthors, affiliations, venues and title words of one paper or of many."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Indexes, Offsets, offsets_of, select
from citedb.entities.person_names import Given, PersonName, united
from citedb.records import Name, Record, year_of
from citedb.records.text import words


class Clue(IntEnum):
    RIVAL = 0
    """A tag that two profiles share only if they are known to be different people."""
    COAUTHOR = 1
    AFFILIATION = 2
    VENUE = 3
    TOPIC = 4


HASH_BITS, COUNT_BITS = 24, 5
"""An entry is 32 bits: its kind of clue, a hash, and the number of papers that have it."""
MOST_COUNT = (1 << COUNT_BITS) - 1

_MOST_COAUTHORS = 20
_MOST_WORDS = 40
_MOST_STORED = 1000
_NO_YEAR = (9999, 0)


@dataclass(slots=True)
class Profiles:
    origins: Indexes
    """The place of each, or of the first that was merged into it, among the profiles that were first made."""
    blocks: Indexes
    families: Indexes
    """The clue of each family name, by which its rarity is looked up."""
    givens: list[Given]
    facts: Indexes
    """(profiles, 3): the number of papers, the first year and the last."""
    entries: NDArray[np.uint32]
    """Ascending within a profile."""
    offsets: Offsets

    def __len__(self) -> int:
        return len(self.givens)


def clue(kind: int, text: str) -> int:
    return kind << HASH_BITS | crc32(text.encode(errors="replace"), kind) >> (32 - HASH_BITS)


def block_key(name: PersonName) -> int:
    text = name.block.encode(errors="replace")
    return crc32(text) << 31 ^ crc32(text[::-1])


def family_clue(family: str) -> int:
    return clue(Clue.COAUTHOR, f"family {family}")


def given_clue(given: Given) -> int:
    return clue(Clue.COAUTHOR, f"given {given[0] if given else ''}")


@lru_cache(maxsize=1 << 18)
def name_clues(name: PersonName) -> tuple[int, ...]:
    """A coauthor who is named in full on both papers counts twice."""
    is_full = bool(name.given) and len(name.given[0]) > 1
    return tuple(clue(Clue.COAUTHOR, text) for text in (name.block, f"{name.family}, {name.given[:1]}")[: 1 + is_full])


@lru_cache(maxsize=1 << 17)
def _topic(word: str) -> int:
    return clue(Clue.TOPIC, word[:7].removesuffix("s"))


@lru_cache(maxsize=1 << 16)
def _venue_clues(venue: str) -> tuple[int, ...]:
    # Three letters of each word survive most abbreviations.
    named = [word for word in words(venue)[:_MOST_WORDS] if word.isalpha()]
    gist = " ".join(word[:3] for word in named if len(word) > 2 and word not in ("the", "and", "journal"))
    return (clue(Clue.VENUE, gist or " ".join(named)), *(_topic(word) for word in named if len(word) > 2))


def paper_clues(record: Record) -> list[int]:
    topics = [_topic(word) for word in words(record.get("title", ""))[:_MOST_WORDS] if len(word) > 2]
    return [*topics, *_venue_clues(venue)] if (venue := record.get("container-title")) else topics


def affiliation_clues(author: Name) -> list[int]:
    text = " ".join(place["name"] for place in author["affiliation"])
    return [clue(Clue.AFFILIATION, word[:4]) for word in words(text)[:_MOST_WORDS] if len(word) > 2]


def profiles_of(papers: Iterable[tuple[int, Record, Sequence[PersonName], Sequence[int]]]) -> Profiles:
    """A profile for each chosen author. A paper is its id, its record, all its names and the places of the chosen."""
    names: list[PersonName] = []
    facts, clues, lengths = [], [], []
    for paper_id, record, authors, chosen in papers:
        shared, year = paper_clues(record), year_of(record)
        span = (1, year, year) if year and 0 < year < _NO_YEAR[0] else (1, *_NO_YEAR)
        coauthors = [name_clues(name) for name in authors[:_MOST_COAUTHORS]]
        blocks = [name.block for name in authors]
        namesakes = Counter(blocks) if len(set(blocks)) < len(blocks) else None
        for place in chosen:
            own = [*shared, *chain.from_iterable(coauthors[:place]), *chain.from_iterable(coauthors[place + 1 :])]
            if "affiliation" in record["author"][place]:
                own += affiliation_clues(record["author"][place])
            if namesakes and namesakes[blocks[place]] > 1:
                own.append(clue(Clue.RIVAL, f"paper {paper_id}"))
            names.append(authors[place])
            facts.append(span)
            lengths.append(len(own))
            clues += own
    owners = np.repeat(np.arange(len(names)), lengths)
    entries, offsets = _gathered(owners, np.array(clues, np.int64) << COUNT_BITS | 1, len(names), most=1)
    return _named(names, np.array(facts, np.int64).reshape(-1, 3), entries, offsets)


def from_bytes(names: Sequence[PersonName], stored: Sequence[bytes]) -> Profiles:
    facts = np.frombuffer(b"".join(data[:12] for data in stored), "<u4").astype(np.int64).reshape(-1, 3)
    entries = np.frombuffer(b"".join(data[12:] for data in stored), "<u4").astype(np.uint32)
    return _named(names, facts, entries, offsets_of(len(data) // 4 - 3 for data in stored))


def to_bytes(profiles: Profiles) -> list[bytes]:
    entries, facts = profiles.entries.astype("<u4"), profiles.facts.astype("<u4").tobytes()
    return [
        facts[12 * i : 12 * i + 12] + _commonest(entries[start:end]).tobytes()
        for i, (start, end) in enumerate(pairwise(profiles.offsets.tolist()))
    ]


def _commonest(entries: NDArray[np.uint32]) -> NDArray[np.uint32]:
    if len(entries) <= _MOST_STORED:
        return entries
    worth = np.where(entries >> (HASH_BITS + COUNT_BITS) == Clue.RIVAL, MOST_COUNT + 1, entries & MOST_COUNT)
    return entries[np.sort(np.argsort(-worth.astype(np.int64), kind="stable")[:_MOST_STORED])]


def joined(a: Profiles, b: Profiles) -> Profiles:
    return Profiles(
        np.r_[a.origins, len(a) + b.origins],
        np.r_[a.blocks, b.blocks],
        np.r_[a.families, b.families],
        a.givens + b.givens,
        np.r_[a.facts, b.facts],
        np.r_[a.entries, b.entries],
        np.r_[a.offsets[:-1], a.offsets[-1] + b.offsets],
    )


def chosen_of(profiles: Profiles, places: Indexes) -> Profiles:
    rows, offsets = select(profiles.offsets, places)
    givens = [profiles.givens[place] for place in places.tolist()]
    kept = profiles.blocks[places], profiles.families[places], givens, profiles.facts[places]
    return Profiles(profiles.origins[places], *kept, profiles.entries[rows], offsets)


def merged(profiles: Profiles, groups: Indexes) -> Profiles:
    """Profile i goes into profile groups[i]; the groups are numbered from 0 without gaps."""
    first = np.unique(groups, return_index=True)[1]
    givens = [profiles.givens[place] for place in first.tolist()]
    later = np.flatnonzero(first[groups] != np.arange(len(groups)))
    for place, group in zip(later.tolist(), groups[later].tolist(), strict=True):
        if profiles.givens[place] != givens[group]:
            givens[group] = united(givens[group], profiles.givens[place])
    facts = profiles.facts[first]
    for column, combine in enumerate((np.add, np.minimum, np.maximum)):
        combine.at(facts[:, column], groups[later], profiles.facts[later, column])
    owners = np.repeat(groups, np.diff(profiles.offsets))
    entries = _gathered(owners, profiles.entries, len(first), MOST_COUNT)
    return Profiles(profiles.origins[first], profiles.blocks[first], profiles.families[first], givens, facts, *entries)


def _named(names: Sequence[PersonName], facts: Indexes, entries: NDArray[np.uint32], offsets: Offsets) -> Profiles:
    keys = {name: (block_key(name), family_clue(name.family)) for name in set(names)}
    blocks, families = np.array([keys[name] for name in names], np.int64).reshape(-1, 2).T
    return Profiles(np.arange(len(names)), blocks, families, [name.given for name in names], facts, entries, offsets)


def _gathered(
    owners: Indexes, entries: NDArray[np.integer], count: int, most: int
) -> tuple[NDArray[np.uint32], Offsets]:
    """Sorts the entries by owner, and adds up the counts of those that repeat."""
    packed = np.sort(owners << 32 | entries)
    starts = np.flatnonzero(np.diff(packed >> COUNT_BITS, prepend=-1))
    counts = np.minimum(np.add.reduceat(packed & MOST_COUNT, starts), most)
    distinct = packed[starts] & ~MOST_COUNT | counts
    return distinct.astype(np.uint32), np.searchsorted(distinct >> 32, np.arange(count + 1))
