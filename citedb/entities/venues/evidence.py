"""What speaks for and against two names being one venue's, as the numbers that the model weighs."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from citedb.entities.venues.names import (
    BRACKETS,
    CUT_AT,
    GATHERINGS,
    HYPHEN,
    PLAIN,
    SERIES,
    SPONSORS,
    SUBTITLE,
    Venue,
    Words,
)
from citedb.entities.venues.words import SECTION, Fit, Match, Vocabulary

_KINDS = frozenset(GATHERINGS.values())
_NO_ACRONYM = (0.0,) * 7


class Compared(NamedTuple):
    pros: list[float]
    """The model never counts these against the pair, nor the `cons` for it."""
    cons: list[float]
    circumstances: list[float]
    texts: tuple[str, str]
    """For the edit distance."""
    is_by_acronym: bool


def compare(a: Venue, b: Venue, vocabulary: Vocabulary) -> Compared | None:
    """None where the two plainly differ."""
    acronym = _acronym_features(a, b, vocabulary) or _acronym_features(b, a, vocabulary)
    shares_acronym = not set(a.acronyms).isdisjoint(b.acronyms)
    if _conflict(a, b, SPONSORS) and not shares_acronym:
        return None
    if a.is_meeting or b.is_meeting:
        a, b = a.subject(), b.subject()
    if _size(a) > _size(b):
        a, b = b, a
    is_vouched = acronym or shares_acronym
    matches = vocabulary.align(a.words, b.words, 0 if is_vouched or main_length(a) > main_length(b) else main_length(a))
    if not matches and not is_vouched:
        return None
    left_a = _left_over(a, [match.first for match in matches])
    left_b = _left_over(b, [match.second for match in matches])
    if not is_vouched and not _are_near(a, b, matches, left_a, left_b):
        return None
    is_acronym, is_stated, *costs, length, commonness, wholeness = acronym or _NO_ACRONYM
    circumstances = [is_acronym, length, commonness, wholeness]
    compared = Compared([shares_acronym, is_stated], costs, circumstances, (_text(a), _text(b)), bool(acronym))
    _add_matches(compared, a, b, matches, vocabulary)
    _add_left_over(compared, a, left_a, vocabulary)
    _add_left_over(compared, b, left_b, vocabulary)
    _add_frames(compared, a, b)
    return compared


def main_length(venue: Venue) -> int:
    """The number of words before any subtitle or brackets."""
    return len(venue.marks.replace(BRACKETS, SUBTITLE).partition(SUBTITLE)[0])


def bare_acronym(venue: Venue) -> str:
    """The name, if it is no more than an acronym."""
    found = venue.subject().words if venue.is_meeting or venue.words[0] in SPONSORS else venue.words
    is_bare = venue.is_siglum or (len(found) == 1 and (venue.capitals or found[0] in venue.acronyms))
    return "".join(found) if is_bare and 1 < sum(map(len, found)) <= 10 else ""


def _are_near(a: Venue, b: Venue, matches: Sequence[Match], left_a: list[int], left_b: list[int]) -> bool:
    if left_a and left_b and left_a[0] < main_length(a) and left_b[0] < main_length(b):
        return False
    if len(left_a) >= len(matches) and matches[0].first.start >= main_length(a):
        return False
    if SERIES in a.frame ^ b.frame:
        return not left_a and not left_b
    if a.is_meeting != b.is_meeting:
        # A volume may be named by a meeting's subject alone, but Machine Learning is a journal.
        return len(matches) - len(left_a + left_b) > 2 or (bool(bare_acronym(a)) and a.words == b.words)
    if len(matches) == 1 and matches[0].fit != Fit.INITIALS:
        return _is_named_by_one_word(a, left_a) and _is_named_by_one_word(b, left_b)
    return min(len(left_a), len(left_b)) < 3 * len(matches)


def _is_named_by_one_word(venue: Venue, left: Sequence[int]) -> bool:
    """As "Omega-Int. J. Manage. Sci." is, and "Chaos Solitons Fractals" is not."""
    return not left or (left[0] > 0 and (venue.marks[left[0]] != PLAIN or venue.words[left[0]] in ("j", "journal")))


def _size(venue: Venue) -> tuple[int, int, Words, str, int]:
    outside = len(venue.words) - venue.marks.count(BRACKETS)
    return outside, sum(map(len, venue.words)), venue.words, venue.marks, venue.capitals


def _text(venue: Venue) -> str:
    return "".join(f"{mark.strip()} {word}" for mark, word in zip(venue.marks, venue.words, strict=True))[1:100]


def _left_over(venue: Venue, spans: Sequence[range]) -> list[int]:
    taken = {at for span in spans for at in span}
    return [at for at in range(len(venue.words)) if at not in taken]


def _add_matches(compared: Compared, a: Venue, b: Venue, matches: Sequence[Match], vocabulary: Vocabulary) -> None:
    counts = [0.0] * len(Fit)
    rarity = known = whole = slip = letter = section = last = 0.0
    for first, second, fit, affinity in matches:
        counts[fit] = min(counts[fit] + 0.5, 2)
        short, full = sorted((a.words[first.start], b.words[second.start]), key=len)
        own, other = vocabulary.usage(short), vocabulary.usage(full)
        rarity += (1 - max(own.commonness, other.commonness)) * min(len(short), 5) / 10
        last = float(fit not in (Fit.SAME, Fit.KNOWN))
        if fit == Fit.KNOWN:
            known = max(known, 1 - affinity**0.3)
        elif fit == Fit.LETTER:
            letter = max(letter, 1 - affinity**0.3)
            section = max(section, bool(SECTION.fullmatch(short)) and first.start > 0)
        elif fit == Fit.PREFIX:
            whole = max(whole, own.commonness * own.wholeness)
        if fit in (Fit.CONTRACTION, Fit.MISSPELT) or (fit == Fit.PREFIX and own.wholeness < 0.5):
            slip = max(slip, min(own.commonness, other.commonness))
    has_section = any(fit == Fit.SAME and SECTION.fullmatch(a.words[first.start]) for first, _, fit, _ in matches[1:])
    stems = [{word[:4] for word in venue.words} for venue in (a, b)]
    overlap = [len(stems[0] & stems[1]) / len(own) for own in stems]
    compared.pros.extend((min(rarity, 2), *overlap))
    compared.cons.extend((known, whole, slip, letter, section))
    compared.circumstances.extend((*counts, last, has_section, len(matches) < 2))


def _add_left_over(compared: Compared, venue: Venue, left: Sequence[int], vocabulary: Vocabulary) -> None:
    """The words that one name has and the other lacks: before, between and after the shared ones, and in brackets."""
    words, marks, main = venue.words, venue.marks, main_length(venue)
    usages = list(map(vocabulary.usage, words))
    shared = [at for at in range(len(words)) if at not in left] or [0]
    outside = [at for at in left if marks[at] != BRACKETS]
    before, after = [at for at in outside if at < shared[0]], [at for at in outside if at > shared[-1]]
    between = [at for at in outside if shared[0] < at < shared[-1]]
    for part in (before, between, after, [at for at in left if marks[at] == BRACKETS]):
        keeps = [1 - usages[at].droppability for at in part] or [0.0]
        compared.cons.extend((bool(part), keeps[0], sum(keeps) / len(keeps)))
        compared.pros.append(all(usages[at].is_place for at in part))
        compared.circumstances.append(min(len(part), 6) / 3)
    opening = marks[after[0]] if after else ""
    compared.pros.extend(
        (
            bool(before) and marks[shared[0]] == SUBTITLE,
            opening == SUBTITLE,
            opening == HYPHEN,
            any(words[at] in venue.acronyms for at in outside),
            min([usages[at].wholeness for at in outside], default=1),
        )
    )
    compared.cons.extend(
        (
            min(sum(at < main for at in left), 4) / 2,
            any(SECTION.fullmatch(words[at]) and not words[at].isdigit() for at in outside),
            any(words[at].isdigit() for at in outside),
        )
    )
    cut = venue.capitals if venue.capitals <= CUT_AT else 0
    compared.circumstances.extend(
        (
            min([usages[at].wholeness for at in shared]),
            min(len(words), 8) / 4,
            venue.capitals > CUT_AT,
            bool(cut),
            max(cut - CUT_AT + 5, 0) / 5,
            venue.is_siglum,
            venue.is_meeting,
            bool(venue.acronyms),
        )
    )


def _conflict(a: Venue, b: Venue, among: frozenset[str]) -> bool:
    return bool(a.frame & among and b.frame & among and not a.frame & b.frame & among)


def _add_frames(compared: Compared, a: Venue, b: Venue) -> None:
    differing = a.frame ^ b.frame
    compared.cons.extend(
        (_conflict(a, b, _KINDS), _conflict(a, b, SPONSORS), "workshop" in differing, "international" in differing)
    )
    compared.cons.append(not differing.isdisjoint(SPONSORS))
    compared.cons.append(bool(a.links) and len(a.links) == len(b.links) and a.links != b.links)
    likeness = max([Indel.normalized_similarity(x, y) for x in a.acronyms for y in b.acronyms], default=1)
    compared.cons.append(1 - likeness)


def _acronym_features(short: Venue, full: Venue, vocabulary: Vocabulary) -> tuple[float, ...]:
    if not (acronym := bare_acronym(short)) or bare_acronym(full) or len(full.words) < 2:
        return ()
    words = full.words[: full.marks.find(BRACKETS) % (len(full.words) + 1)][:12]
    subject = full.subject().words if full.is_meeting else words
    skips = tuple(1 - vocabulary.usage(word).droppability if word in subject else 0 for word in words)
    if full.is_meeting:
        words, skips = ("international", *words), ("international" in full.frame and 0.3, *skips)
    cost, past_first = _spelling_cost(acronym, words, skips), _spelling_cost(acronym, words, (0, *skips[1:]))
    is_stated = acronym in full.acronyms
    if not is_stated and (past_first > 1.3 or len(words) < 3):
        return ()
    usage = vocabulary.usage(acronym)
    return 1, is_stated, min(cost, 3), min(past_first, 3), len(acronym) / 4, usage.commonness, usage.wholeness


def _spelling_cost(acronym: str, words: Words, skips: tuple[float, ...]) -> float:
    """The least, in words skipped and letters taken from within words, at which the words spell the acronym."""

    @cache
    def cost(at: int, word: int) -> float:
        if at == len(acronym):
            return sum(skips[word:])
        if word == len(words):
            return 9.0
        options = [skips[word] + cost(at, word + 1)]
        if acronym[at] == "o" and at:
            options.append(0.1 + cost(at + 1, word))
        rest = iter(words[word])
        for taken, letter in enumerate(acronym[at:] if acronym[at] == words[word][0] else ""):
            if letter not in rest:
                break
            options.append(0.3 * taken + cost(at + taken + 1, word + 1))
        return min(options)

    return cost(0, 0)
