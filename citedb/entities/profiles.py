"""What is known of an author: the coauthors, affiliations, venues and title words of one paper or of many."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache, reduce
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Indexes, Offsets, offsets_of, owners_of, select
from citedb.entities.person_ids import emails_of, identifiers_in
from citedb.entities.person_names import Agreement, Given, PersonName, agreement, is_shared_widely, united
from citedb.records import Name, Record, year_of
from citedb.records.text import words


class Clue(IntEnum):
    RIVAL = 0
    """A tag that two profiles share only if they are known to be different people."""
    COAUTHOR = 1
    AFFILIATION = 2
    VENUE = 3
    TOPIC = 4
    EMAIL = 5
    ORCID = 6
    SCOPUS_ID = 7


HASH_BITS, COUNT_BITS = 24, 5
"""An entry is 32 bits: its kind of clue, a hash, and the number of papers that have it."""
MOST_COUNT = (1 << COUNT_BITS) - 1

_MOST_COAUTHORS = 20
_MOST_WORDS = 40
_MOST_STORED = 1000
_NO_YEAR = (9999, 0)
_HEAD = np.dtype([("papers", "<u4"), ("from", "<u2"), ("middles", "<u2"), ("to", "<u2"), ("tail", "<u2")])
"""A stored profile is this, its entries, and a tail of other names. Early versions left `middles` and `tail` at 0."""
_FACTS = "papers", "from", "to", "middles"
_EXCLUSIVE = {"orcid": Clue.ORCID, "scopus": Clue.SCOPUS_ID}


@dataclass(slots=True)
class Profiles:
    origins: Indexes
    """The place of each, or of the first that was merged into it, among the profiles that were first made."""
    blocks: Indexes
    families: Indexes
    """The clue of each family name, by which its rarity is looked up."""
    givens: list[Given]
    facts: Indexes
    """(profiles, 4): the number of papers, the first year, the last, and how many of them give a middle name."""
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
def topic_clue(word: str) -> int:
    return clue(Clue.TOPIC, word[:7].removesuffix("s"))


@lru_cache(maxsize=1 << 16)
def _venue_clues(venue: str) -> tuple[int, ...]:
    # Three letters of each word survive most abbreviations.
    named = [word for word in words(venue)[:_MOST_WORDS] if word.isalpha()]
    gist = " ".join(word[:3] for word in named if len(word) > 2 and word not in ("the", "and", "journal"))
    return (clue(Clue.VENUE, gist or " ".join(named)), *(topic_clue(word) for word in named if len(word) > 2))


def paper_clues(record: Record) -> list[int]:
    topics = [topic_clue(word) for word in words(record.get("title", ""))[:_MOST_WORDS] if len(word) > 2]
    return [*topics, *_venue_clues(venue)] if (venue := record.get("container-title")) else topics


def affiliation_clues(author: Name) -> list[int]:
    text = " ".join(place["name"] for place in author["affiliation"])
    return [clue(Clue.AFFILIATION, word[:4]) for word in words(text)[:_MOST_WORDS] if len(word) > 2]


def _coauthors_of(place: int, everyone: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """In a long list the first few, and the neighbours, who stay so if it goes by the alphabet or by institute."""
    half = _MOST_COAUTHORS // 2
    start = max(min(place - half // 2, len(everyone) - half), half)
    if place < half:
        return everyone[:place] + everyone[place + 1 : _MOST_COAUTHORS]
    return everyone[:half] + everyone[start:place] + everyone[place + 1 : start + half]


def _is_repeat(place: int, names: Sequence[PersonName]) -> bool:
    """A list is often misread with a name twice. The repeat has no clues, so that it draws no papers from the first."""
    own, earlier = names[place], names[max(place - _MOST_COAUTHORS, 0) : place]
    return not is_shared_widely(own.family) and any(
        name.block == own.block and agreement(name.given, own.given)[0] != Agreement.CONFLICT for name in earlier
    )


def _personal_clues(author: Name, identifiers: Sequence[str]) -> list[int]:
    clues = affiliation_clues(author) if "affiliation" in author else []
    clues += (clue(Clue.EMAIL, address) for address in emails_of(author))
    return clues + [clue(kind, each) for each in identifiers if (kind := _EXCLUSIVE.get(each.partition(":")[0]))]


def profiles_of(papers: Iterable[tuple[int, Record, Sequence[PersonName], Sequence[int]]]) -> Profiles:
    """A profile for each chosen author. A paper is its id, its record, all its names and the places of the chosen."""
    names: list[PersonName] = []
    facts, clues, lengths = [], [], []
    for paper_id, record, authors, chosen in papers:
        shared, year = paper_clues(record), year_of(record)
        span = (1, year, year) if year and 0 < year < _NO_YEAR[0] else (1, *_NO_YEAR)
        coauthors = [name_clues(name) for name in authors] if chosen else []
        blocks = [name.block for name in authors]
        namesakes = Counter(blocks) if len(set(blocks)) < len(blocks) else None
        identifiers = identifiers_in(record["author"]) if chosen else []
        for place in chosen:
            own = [*shared, *chain.from_iterable(_coauthors_of(place, coauthors))]
            if len(author := record["author"][place]) > 2 or "given" not in author:
                own += _personal_clues(author, identifiers[place])
            if namesakes and namesakes[blocks[place]] > 1:
                if not identifiers[place] and "affiliation" not in author and _is_repeat(place, authors):
                    own = []
                own.append(clue(Clue.RIVAL, f"paper {paper_id}"))
            names.append(authors[place])
            facts.append((*span, len(authors[place].given) > 1))
            lengths.append(len(own))
            clues += own
    owners = np.repeat(np.arange(len(names)), lengths)
    entries, offsets = _gathered(owners, np.array(clues, np.int64) << COUNT_BITS | 1, len(names), most=1)
    return _named(names, np.array(facts, np.int64).reshape(-1, 4), entries, offsets)


def from_bytes(names: Sequence[PersonName], stored: Sequence[bytes]) -> Profiles:
    heads = np.frombuffer(b"".join(data[: _HEAD.itemsize] for data in stored), _HEAD)
    tails = heads["tail"].tolist()
    bodies = [data[_HEAD.itemsize : len(data) - tail] for data, tail in zip(stored, tails, strict=True)]
    entries = np.frombuffer(b"".join(bodies), "<u4").astype(np.uint32)
    facts = np.stack([heads[fact] for fact in _FACTS], axis=1).astype(np.int64)
    is_early = (heads["middles"] == 0) & np.array([len(name.given) > 1 for name in names], bool)
    facts[is_early, 3] = facts[is_early, 0]
    return _named(names, facts, entries, offsets_of(len(body) // 4 for body in bodies))


def other_names_in(stored: bytes) -> tuple[PersonName, ...]:
    size = int.from_bytes(stored[_HEAD.itemsize - 2 : _HEAD.itemsize], "little")
    if not size:
        return ()
    lines = stored[-size:].decode().splitlines()
    return tuple(PersonName(family, tuple(given)) for family, *given in map(str.split, lines))


def to_bytes(profiles: Profiles, other_names: Mapping[int, Sequence[PersonName]]) -> list[bytes]:
    heads, entries = np.zeros(len(profiles), _HEAD), profiles.entries.astype("<u4")
    for fact, column in zip(_FACTS, profiles.facts.T, strict=True):
        heads[fact] = np.minimum(column, np.iinfo(_HEAD[fact]).max)
    lines = {place: [" ".join((name.family, *name.given)) for name in own] for place, own in other_names.items()}
    tails = {place: "\n".join(own).encode() for place, own in lines.items()}
    heads["tail"][list(tails)] = list(map(len, tails.values()))
    packed, size = heads.tobytes(), _HEAD.itemsize
    return [
        packed[size * i : size * (i + 1)] + _commonest(entries[start:end]).tobytes() + tails.get(i, b"")
        for i, (start, end) in enumerate(pairwise(profiles.offsets.tolist()))
    ]


def _commonest(entries: NDArray[np.uint32]) -> NDArray[np.uint32]:
    if len(entries) <= _MOST_STORED:
        return entries
    kinds = entries >> (HASH_BITS + COUNT_BITS)
    worth = np.where((kinds == Clue.RIVAL) | (kinds > Clue.TOPIC), MOST_COUNT + 1, entries & MOST_COUNT)
    return entries[np.sort(np.argsort(-worth.astype(np.int64), kind="stable")[:_MOST_STORED])]


def has(profiles: Profiles, place: int, wanted: int) -> bool:
    return wanted in profiles.entries[profiles.offsets[place] : profiles.offsets[place + 1]] >> COUNT_BITS


def without_shared_emails(profiles: Profiles) -> Profiles:
    """An address that incompatible names have is an office's, or a placeholder."""
    clues, owners = profiles.entries >> COUNT_BITS, owners_of(profiles.offsets)
    rows = np.flatnonzero(clues >> HASH_BITS == Clue.EMAIL)
    holders: dict[int, tuple[int, Given]] = {}
    shared = set()
    for address, owner in zip(clues[rows].tolist(), owners[rows].tolist(), strict=True):
        own = profiles.givens[owner]
        block, given = holders.get(address, (profiles.blocks[owner], own))
        if block != profiles.blocks[owner] or agreement(given, own)[0] == Agreement.CONFLICT:
            shared.add(address)
        holders[address] = block, united(given, own)
    if not shared:
        return profiles
    dropped = rows[np.isin(clues[rows], list(shared))]
    offsets = profiles.offsets - np.searchsorted(dropped, profiles.offsets)
    return replace(profiles, entries=np.delete(profiles.entries, dropped), offsets=offsets)


def renamed(profiles: Profiles, names: Sequence[PersonName]) -> Profiles:
    return _named(names, profiles.facts, profiles.entries, profiles.offsets)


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
    """Profile i goes into profile groups[i]; the groups are numbered from 0 without gaps.

    A group takes the block that most of its papers have, and in it the given names that most papers bear out.
    """
    first = np.unique(groups, return_index=True)[1]
    order = np.lexsort((-_papers_in_block(profiles, groups, first), groups))
    is_leader = np.diff(groups[order], prepend=-1) != 0
    leaders, later = order[is_leader], order[~is_leader]
    blocks, givens = profiles.blocks[leaders], [profiles.givens[place] for place in leaders.tolist()]
    voters = np.flatnonzero((profiles.blocks == blocks[groups]) & (np.bincount(groups)[groups] > 1))
    votes: defaultdict[int, dict[Given, int]] = defaultdict(dict)
    weights = (profiles.facts[voters, 3] << 20 | profiles.facts[voters, 0]).tolist()
    for place, group, weight in zip(voters.tolist(), groups[voters].tolist(), weights, strict=True):
        votes[group][profiles.givens[place]] = votes[group].get(profiles.givens[place], 0) + weight
    for group, own in votes.items():
        if len(own) > 1:
            givens[group] = _best_supported(own)
    facts = profiles.facts[leaders]
    for column, combine in enumerate((np.add, np.minimum, np.maximum, np.add)):
        combine.at(facts[:, column], groups[later], profiles.facts[later, column])
    owners = np.repeat(groups, np.diff(profiles.offsets))
    entries = _gathered(owners, profiles.entries, len(first), MOST_COUNT)
    return Profiles(profiles.origins[first], blocks, profiles.families[leaders], givens, facts, *entries)


def _best_supported(votes: Mapping[Given, int]) -> Given:
    def support(given: Given) -> int:
        return sum(count for other, count in votes.items() if agreement(given, other)[0] != Agreement.CONFLICT)

    return reduce(united, sorted(votes, key=support, reverse=True))


def _papers_in_block(profiles: Profiles, groups: Indexes, first: Indexes) -> Indexes:
    """For each profile, those of its group. 0 will do where a group has one block."""
    mixed = np.flatnonzero(np.isin(groups, groups[profiles.blocks != profiles.blocks[first][groups]]))
    share = np.unique(profiles.blocks[mixed] ^ groups[mixed], return_inverse=True)[1]
    papers = np.zeros(len(groups), np.int64)
    papers[mixed] = np.bincount(share, profiles.facts[mixed, 0])[share]
    return papers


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
