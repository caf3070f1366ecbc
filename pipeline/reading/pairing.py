"""Pairs the entries of a file with the stored mentions that they are."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from itertools import islice, product
from typing import NamedTuple

import orjson
from rapidfuzz import fuzz, process

from citedb.records.display import mention_text
from citedb.records.text import letters

from .identity import Identity, is_row_number, is_same_publication, unnumbered

_NUMBER = re.compile(r"\d+")
_RIVALS = 20
_SAME_TEXT_UNDER_A_KEY, _RETOUCHED = 80, 90
_MOST_COMPARISONS = 2_000_000
_ANY_CHANGES = 9


class Candidate(NamedTuple):
    """An entry of the file, or a stored mention."""

    row: int
    scope: Hashable
    """Its list, its citer, or its source. None for a mention that only other sources hold."""
    key: str | None
    text: str | None
    record: bytes | None
    """As it was read."""
    identity: Identity | None
    """None for a part of a list or a document, which is known by its place there."""

    @property
    def content(self) -> Hashable:
        return self.identity.digest if self.identity else (unnumbered(self.text), self.record)

    @property
    def accession(self) -> int | None:
        return self.identity.value if self.identity and self.identity.is_accession else None

    @property
    def wording(self) -> str:
        if self.text:
            return unnumbered(self.text)
        return mention_text({"spans": None, "record": orjson.loads(self.record or "{}")})


class Pairing:
    """By the surest signs first. Where two stored mentions fit alike, the earlier in `old` is taken."""

    def __init__(self, old: Iterable[Candidate], new: Iterable[Candidate]) -> None:
        self.old, self.new = {each.row: each for each in old}, {each.row: each for each in new}
        """Those that are still single."""
        self.pairs: list[tuple[Candidate, Candidate]] = []
        self._by(lambda each: each.accession and (each.accession, each.content))
        self._by(lambda each: each.accession)
        self._by(lambda each: each.scope is not None and (each.scope, each.key, each.content))
        self._by(lambda each: each.identity and each.identity.value and (each.identity.value, each.content))
        self._by(lambda each: each.scope is not None and _may_change_its_key(each) and (each.scope, each.content))
        self._by(lambda each: each.scope is not None and each.key and (each.scope, each.key), _is_revised)
        self._by(lambda each: each.identity and each.identity.value, partial(_is_revised, most_changes=0))

    def by_publication(self, is_outdated: Callable[[Candidate], bool]) -> None:
        """What older readers made of an entry may differ in its key and in any field from what today's make of it."""
        if outdated := {each.row for each in self.old.values() if is_outdated(each)}:
            for most_changes, field in product((0, 1), ("title", "DOI")):
                fits = partial(_is_revised, most_changes=most_changes)
                self._by(partial(_letters_of, field), fits, among=outdated)

    def by_likeness(self, may_be_gone: Callable[[Candidate], bool]) -> None:
        """Pairs the mentions that would otherwise be dropped with entries that read almost the same."""
        scopes: defaultdict[Hashable, dict[int, str]] = defaultdict(dict)
        for old in filter(may_be_gone, self.old.values()):
            scopes[old.scope][old.row] = old.wording
        budget = _MOST_COMPARISONS
        for new in [each for each in self.new.values() if each.scope in scopes]:
            rivals = scopes[new.scope]
            budget -= len(rivals)
            if budget >= 0 and (
                best := process.extractOne(new.wording, rivals, scorer=fuzz.ratio, score_cutoff=_RETOUCHED)
            ):
                del rivals[best[2]]
                self._pair(self.old[best[2]], new)

    def _by(
        self,
        sign: Callable[[Candidate], Hashable],
        fits: Callable[[Candidate, Candidate], bool] | None = None,
        among: set[int] | None = None,
    ) -> None:
        pool: defaultdict[Hashable, deque[Candidate]] = defaultdict(deque)
        for old in self.old.values() if self.new else ():
            if (among is None or old.row in among) and (value := sign(old)):
                pool[value].append(old)
        for new in list(self.new.values()) if pool else ():
            for old in islice(same := pool.get(sign(new), deque()), _RIVALS):
                have_two_numbers = old.accession and new.accession and old.accession != new.accession
                if not have_two_numbers and (fits is None or fits(old, new)):
                    same.remove(old)
                    self._pair(old, new)
                    break

    def _pair(self, old: Candidate, new: Candidate) -> None:
        del self.old[old.row], self.new[new.row]
        self.pairs.append((old, new))


def _letters_of(field: str, each: Candidate) -> str:
    return letters(orjson.loads(each.record).get(field, "")) if each.record else ""


def _may_change_its_key(each: Candidate) -> bool:
    """Exports number their rows anew, and reference managers rename keys. The id of a JSON Lines row is the row."""
    return each.identity is None or bool(each.identity.value)


def _is_revised(old: Candidate, new: Candidate, most_changes: int = _ANY_CHANGES) -> bool:
    if old.record and new.record:
        most_changes = min(most_changes, 1) if is_row_number(new.key or "") else most_changes
        return is_same_publication(orjson.loads(old.record), orjson.loads(new.record), most_changes)
    # The parts of a series read alike, but are in other places. One number may have been put right.
    numbers = set(_NUMBER.findall(old.wording)), set(_NUMBER.findall(new.wording))
    is_elsewhere = min(len(numbers[0] - numbers[1]), len(numbers[1] - numbers[0])) > 1
    return not is_elsewhere and fuzz.token_sort_ratio(old.wording, new.wording) >= _SAME_TEXT_UNDER_A_KEY
