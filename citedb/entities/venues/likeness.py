"""The model that weighs two names of venues, and the keys by which they find each other."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb import models
from citedb.coref.clustering import Weights
from citedb.coref.edit_distance.model import EditModel
from citedb.coref.edit_distance.sums import EditWeights
from citedb.coref.network import PairNetwork
from citedb.crf.arrays import Floats, Indexes
from citedb.entities.name_clusters import SAME, SURE, Weigh
from citedb.entities.venues.evidence import Compared, bare_acronym, compare, main_length
from citedb.entities.venues.names import PLAIN, SPONSORS, SUBTITLE, Venue, Words
from citedb.entities.venues.words import Usage, Vocabulary

EDIT_WIDTH = 10
STEPS = 255
"""Usages and affinities are stored in this many steps."""

_UNTELLING = ("jou", "int", "uni", "con", "ins")
_ODDS_SCALE = 3.3
"""Odds of 4 to 1 are then `SURE`, and of 90 to 1 `ALIKE`."""
_PAIRS_AT_ONCE = 20_000


class VenueModel(NamedTuple):
    vocabulary: Vocabulary
    edits: EditModel
    network: PairNetwork


def venue_model() -> VenueModel:
    return models.load("venues", _model)


def _model(**arrays: Any) -> VenueModel:
    edits = EditWeights(*(arrays[f"edit_{name}"].astype(np.float64) for name in EditWeights._fields))
    network = PairNetwork(*(arrays[name] for name in PairNetwork._fields))
    return VenueModel(vocabulary_of(**arrays), EditModel(edits, arrays["lexicon"], EDIT_WIDTH), network)


def vocabulary_of(
    words: NDArray[np.uint32], usages: Floats, pairs: NDArray[np.uint32], affinities: Floats, **_: object
) -> Vocabulary:
    return Vocabulary(
        dict(zip(words.tolist(), map(Usage._make, (usages / STEPS).tolist()), strict=True)),
        dict(zip(pairs.tolist(), (affinities / STEPS).tolist(), strict=True)),
    )


def venue_keys(venue: Venue) -> set[str]:
    words, subject = venue.words, venue.subject().words
    keys = {"".join(words), "".join(subject), *venue.acronyms}
    keys.update("".join(words[:at]) for at, mark in enumerate(venue.marks[:8]) if mark != PLAIN)
    main, parallel = words[: main_length(venue)], words[venue.marks.find(SUBTITLE) :]
    for name in {words, main, subject if venue.is_meeting else parallel}:
        if len(name) > 1:
            letters = _initials(name)
            starts = [word[:3] for word in name if len(word) > 2 and not word.startswith(_UNTELLING)]
            keys.update(f"{letters} {start}" for start in starts[-3:])
            keys.update(f"{letters[0]}-{start}" for start in starts[:3] + starts[-1:])
            keys.update(f"{letters[:end]}+{start}" for end in (2, 4) for start in starts[:1])
    if len(subject) > 3:
        keys.update(" ".join(word[:3] for word in subject[first:][:4]) for first in (0, 1))
    if acronym := bare_acronym(venue):
        guesses = {acronym, acronym[:3] if len(acronym) > 5 else ""}
    else:
        guesses = {_initials(main), _initials(main)[1:], _initials(main)[:-1]}
        guesses |= {f"i{_initials(main)}", _initials(subject)} if venue.is_meeting else set()
    return keys | {f"~{guess.replace('o', '')}" for guess in guesses if len(guess) > 2}


def _initials(words: Words) -> str:
    return "".join(word[0] for word in words)


def with_acronyms_shared(venues: Sequence[Venue]) -> list[Venue]:
    """A name has the acronyms that any spelling of the same words states, and is a meeting's if one of those is."""

    def sense(venue: Venue) -> tuple[object, ...]:
        stems = tuple(word[:4] for word in venue.subject().words)
        return stems, (venue.frame - SPONSORS, venue.is_meeting) if len(stems) < 3 else "workshop" in venue.frame

    stated: defaultdict[object, set[str]] = defaultdict(set)
    for venue in venues:
        if venue.acronyms:
            stated[sense(venue)].update(venue.acronyms)
    shared = [v if v.acronyms else v._replace(acronyms=tuple(sorted(stated.get(sense(v), ())))) for v in venues]
    of_meetings = {acronym for venue in venues if venue.is_meeting for acronym in venue.acronyms}
    return [v if of_meetings.isdisjoint(v.acronyms) else v._replace(is_meeting=True) for v in shared]


def features_of(pairs: Sequence[Compared], edits: EditModel) -> Floats:
    odds = edits.log_odds(*zip(*(pair.texts for pair in pairs), strict=True))
    rest = np.array([pair.pros + pair.cons + pair.circumstances for pair in pairs], np.float32)
    return np.column_stack([odds.clip(-10, 10) / 4, rest]).astype(np.float32)


def venue_weigher(venues: Sequence[Venue]) -> Weigh:
    """An acronym alone is never sure, as it may fit several names."""
    venues, known = with_acronyms_shared(venues), dict[tuple[int, int], float]()

    senses = [("".join(v.words), v.is_meeting and (v.frame, v.acronyms), v.links) for v in venues]

    def score(pairs: list[tuple[int, int]]) -> None:
        vocabulary, edits, network = venue_model()
        near = {(a, b): found for a, b in pairs if (found := compare(venues[a], venues[b], vocabulary))}
        known.update(dict.fromkeys(pairs, -SAME))
        if near:
            odds = network.log_odds(features_of(list(near.values()), edits))
            is_by_acronym = [found.is_by_acronym for found in near.values()]
            weights = np.where(is_by_acronym, 0.99 * SURE * np.tanh(odds), SAME * np.tanh(odds / _ODDS_SCALE))
            known.update(zip(near, weights.tolist(), strict=True))

    def weigh(first: Indexes, second: Indexes) -> Weights:
        pairs = list(zip(first.tolist(), second.tolist(), strict=True))
        new = [(a, b) for a, b in pairs if senses[a] != senses[b] and (a, b) not in known]
        for start in range(0, len(new), _PAIRS_AT_ONCE):
            score(new[start : start + _PAIRS_AT_ONCE])
        return np.array([SAME if senses[a] == senses[b] else known[a, b] for a, b in pairs])

    return weigh
