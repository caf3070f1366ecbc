"""Trains what tells the names of one venue from those of others: python -m training.venues CORPUS"""

import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import log1p
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from citedb.coref.canopies import candidate_pairs, canopies_of, distinct_pairs
from citedb.coref.edit_distance.training import fit
from citedb.coref.network import fitted
from citedb.crf.arrays import distinct
from citedb.crf.features import key_of
from citedb.entities.names import name_keys
from citedb.entities.people import pairs_within
from citedb.entities.venues.evidence import Compared, compare
from citedb.entities.venues.likeness import EDIT_WIDTH, STEPS, features_of, vocabulary_of, with_acronyms_shared
from citedb.entities.venues.names import BRACKETS, venue_of
from citedb.entities.venues.words import Fit, Usage, Vocabulary
from citedb.models import MODELS, save
from training.networks import random_network
from training.record_corpus import all_records
from training.venue_spellings import (
    Journal,
    journal_parts,
    journal_spellings,
    journals_of,
    meeting_spellings,
    meetings_of,
    meetings_on_subjects_of,
    places_in,
)

_EDIT_POOL = 120_000
_RIVAL_WEIGHT = 2.0
"""A wrong join is worse than a missed one."""
_ACRONYM_RIVAL_WEIGHT = 0.6
"""Clustering itself refuses an acronym that fits several names."""
_JOURNALS_AMONG_MEETINGS = 4000


class Example(NamedTuple):
    compared: Compared
    is_same: bool
    weight: float


class Group(NamedTuple):
    spellings: set[str]
    chance: float
    """That a database has the venue."""


class WordCounts:
    """How journals' words fare in their abbreviations. Each counts once for a journal."""

    def __init__(self, journals: Iterable[Journal]) -> None:
        seen: defaultdict[str, set[tuple[int, str]]] = defaultdict(set)
        pairs: set[tuple[int, str, str]] = set()
        blank = Vocabulary({}, {})
        for number, name, abbreviation, _ in journals:
            full, short = venue_of(name), venue_of(abbreviation)
            matches = blank.align(short.words, full.words)
            if short.is_siglum or len(matches) < len(short.words) - short.marks.count(BRACKETS):
                continue
            kept = {at for match in matches for at in match.second if full.marks[at] != BRACKETS}
            for at, word in enumerate(full.words):
                seen["kept" if at in kept else "dropped"].add((number, word))
            for first, second, how, _ in matches:
                if how not in (Fit.JOINED, Fit.INITIALS, Fit.MISSPELT):
                    pairs.add((number, short.words[first.start], full.words[second.start]))
        self._kept, self._dropped = (Counter(word for _, word in seen[fate]) for fate in ("kept", "dropped"))
        self.shortenings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for _, part, word in sorted(pairs):
            self.shortenings[word][part] += len(part) <= len(word)
        self.shortenings = defaultdict(Counter, {word: +parts for word, parts in self.shortenings.items() if +parts})

    def arrays(self, places: Collection[str]) -> dict[str, Any]:
        """What one journal alone shows is left out, so that training meets unknown words as use will."""
        meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for word, parts in self.shortenings.items():
            for part, count in parts.items():
                meanings[part][word] += count if part != word else 0
        usages, shares = {}, Counter[tuple[str, str]]()
        for word in {*self._kept, *self._dropped, *meanings, *places}:
            whole, cut = self._kept[word] + self._dropped[word], meanings[word].total()
            if whole + cut > 1 or word in places:
                dropped = sum(self._droppability(full) * count for full, count in meanings[word].items())
                droppability = (dropped + self._droppability(word) * (whole + 1)) / (whole + cut + 1)
                wholeness = (whole + 0.5) / (whole + cut + 1)
                usages[key_of(word)] = Usage(log1p(whole + cut) / 8, wholeness, droppability, word in places)
            for full, count in meanings[word].items():
                usual = [part for part, times in self.shortenings[full].items() if times > 1 and len(part) > len(word)]
                for longer in {full, *usual} if count > 1 else ():
                    shares[word, longer] += count / (cut + self.shortenings[word][word])  # type: ignore[assignment]
        affinities = {key_of(f"{short} {longer}"): share for (short, longer), share in shares.items()}
        return _table("words", "usages", usages) | _table("pairs", "affinities", affinities)

    def _droppability(self, word: str) -> float:
        return (self._dropped[word] + Usage().droppability) / (self._dropped[word] + self._kept[word] + 1)


def _table(keys: str, values: str, table: dict[int, Any]) -> dict[str, Any]:
    order = sorted(table)
    steps = np.ceil(np.array([table[key] for key in order]).clip(0, 1) * STEPS)
    return {keys: np.array(order, np.uint32), values: steps.astype(np.uint8)}


def examples_among(groups: Sequence[Group], vocabulary: Vocabulary) -> Iterator[Example]:
    """The pairs that clustering would weigh, if these were the spellings of a database's venues."""
    members = [list(dict.fromkeys(map(venue_of, sorted(group.spellings)))) for group in groups]
    owners: defaultdict[str, set[int]] = defaultdict(set)
    for number, group in enumerate(members):
        for venue in group:
            owners["".join(venue.words)].add(number)
    forms, places = distinct(venue for group in members for venue in group)
    within = pairs_within(np.repeat(np.arange(len(members)), list(map(len, members))))
    proposed = candidate_pairs(canopies_of(*name_keys("venue", forms), len(forms)), most=12)
    first, second = distinct_pairs(*np.c_[proposed, places[np.array(within)]])
    venues = with_acronyms_shared(forms)
    for a, b in zip(first.tolist(), second.tolist(), strict=True):
        if compared := compare(venues[a], venues[b], vocabulary):
            own, other = (owners["".join(forms[at].words)] for at in (a, b))
            chances = [
                max(groups[number].chance for number in side) for side in filter(None, (own & other, own, other))
            ]
            is_same = len(chances) == 3
            rivalry = _ACRONYM_RIVAL_WEIGHT if compared.is_by_acronym else _RIVAL_WEIGHT
            yield Example(compared, is_same, chances[0] if is_same else rivalry * chances[0] * chances[1])


def databases(
    journals: Sequence[Journal], meetings: Sequence[Sequence[str]], counts: WordCounts, places: list[str], rng: Random
) -> Iterator[list[Group]]:
    """One for each list, since only within a list are different rows known to be different journals.
    A journal that few lists have is probably extinct."""
    alike, lists = defaultdict(list), defaultdict(list)
    for journal in journals:
        alike[journal.number].append(journal)
        lists[journal.source].append(journal)

    def spelled(chosen: Iterable[Journal]) -> list[Group]:
        groups: defaultdict[int, set[str]] = defaultdict(set)
        for each in chosen:
            groups[each.number] |= journal_spellings(each, alike[each.number], counts.shortenings, places, rng)
        return [Group(own, min(0.1 * len(alike[number]) ** 1.5, 1)) for number, own in groups.items()]

    yield from (spelled(own) for source, own in lists.items() if source)
    made = meetings_on_subjects_of(journals)
    yield spelled(made.values()) + [Group(meeting_spellings([name], counts.shortenings, rng), 0.4) for name in made]
    for _ in range(2):
        beside = spelled(rng.sample(lists[""], min(_JOURNALS_AMONG_MEETINGS, len(lists[""]))))
        real = (meeting_spellings(names, counts.shortenings, rng) for names in meetings)
        yield beside + [Group(own, min(0.15 * len(names), 1)) for own, names in zip(real, meetings, strict=True)]


def train(corpus: Path, out: Path) -> None:
    records, rng = all_records(corpus), Random(0)
    journals = journals_of(journal_parts(corpus)[0], records)
    counts, places = WordCounts(journals), places_in(corpus)
    arrays = counts.arrays(set(places))
    vocabulary = vocabulary_of(**arrays)
    made = databases(journals, meetings_of(records), counts, places, rng)
    examples = [example for groups in made for example in examples_among(groups, vocabulary)]
    rng.shuffle(examples)
    save(out / "venues.npz", **arrays, **fit_weights(examples))


def fit_weights(examples: Sequence[Example]) -> dict[str, Any]:
    """The network learns from other pairs than the edit distance, lest it trust that too much."""
    drawn = Random(0).choices(examples[:_EDIT_POOL], [each.weight for each in examples[:_EDIT_POOL]], k=_EDIT_POOL // 3)
    edits = fit([(*pair.texts, is_same) for pair, is_same, _ in drawn], EDIT_WIDTH, epochs=2)
    pairs, same, weights = zip(*examples[_EDIT_POOL:], strict=True)
    features = features_of(pairs, edits)
    signs = np.repeat(np.array([1, 1, -1, 0], np.float32), [1, *map(len, pairs[0][:3])])
    start = random_network(features.shape[1], (64, 32), np.random.default_rng(0))
    network = fitted(start, features, np.array(same, np.float32), np.array(weights), signs, 40_000)
    edit_weights = {f"edit_{name}": part.astype(np.float32) for name, part in edits.weights._asdict().items()}
    return {**edit_weights, "lexicon": edits.lexicon, **network._asdict()}


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
