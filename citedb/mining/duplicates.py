"""People, venues and institutions that may be duplicates, with those first whose merging would change most."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import exp, log
from statistics import mode
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from citedb.entities.resemblance import Resemblance, like_people, like_titles
from citedb.store.read import duplicates as read
from citedb.store.read.browsing_lists import entity_names
from citedb.store.read.details import Details
from citedb.store.read.entities import shown_identifiers

REVIEWED = {
    "people": ("person",),
    "venues": ("venue",),
    "institutions": ("institution",),
    "entities": ("person", "venue", "institution"),
}

_COMPARED = 10_000
_WEIGHED = 2000
"""Of each kind: so many entities have their names compared, and so many pairs their papers."""
_NAMED = 3
_LEAST_ODDS, _LEAST_LIKELIHOOD = -4.0, 0.25
_DECISIVE = ("orcid", "issn", "ror", "funder")

Evidence: TypeAlias = Iterator[tuple[float, str]]
"""Log-odds, each with its reason."""
Witness: TypeAlias = Callable[[Details, Details], Evidence]


class Duplicate(NamedTuple):
    kind: str
    first: Details
    second: Details
    """Rows of the kind's view, with their `identifiers`. The first has more papers and citations."""
    likelihood: float
    evidence: list[str]

    @property
    def affected(self) -> int:
        """The papers and citations that a merge would move."""
        return _weight(self.second)

    @property
    def names(self) -> tuple[str, str]:
        return f"{self.kind}:{self.first['id']}", f"{self.kind}:{self.second['id']}"

    def plain(self) -> Details:
        return self._asdict() | {"affected": self.affected}


def likely_duplicates(connection: Connection, kinds: Iterable[str], limit: int | None) -> list[Duplicate]:
    found = [each for kind in kinds for each in _of_kind(connection, kind)]
    return sorted(found, key=lambda each: (-each.affected * each.likelihood, -_weight(each.first), each.names))[:limit]


def is_undecided(connection: Connection, pair: Duplicate) -> bool:
    """Answers on other pairs may have settled this one."""
    now = frozenset(read.public_ids(connection, (pair.first["id"], pair.second["id"])).values())
    return len(now) == 2 and now not in read.kept_apart(connection, pair.kind)


def have_other_identifiers(a: Details, b: Details) -> bool:
    own, others = a["identifiers"], b["identifiers"]
    return any(scheme in own and scheme in others and not {*own[scheme]} & {*others[scheme]} for scheme in _DECISIVE)


def _of_kind(connection: Connection, kind: str) -> Iterator[Duplicate]:
    rows = read.weightiest(connection, kind, _COMPARED)
    alike = (like_people if kind == "person" else like_titles)({i: row["name"] for i, row in rows.items()})
    apart, held = read.kept_apart(connection, kind), shown_identifiers(connection, rows)
    for i, row in rows.items():
        row["identifiers"] = held.get(i, {})

    def is_open(pair: Resemblance) -> bool:
        is_decided = frozenset(pair[:2]) in apart or have_other_identifiers(rows[pair.first], rows[pair.second])
        return pair.log_odds > _LEAST_ODDS and not is_decided

    pairs = sorted(filter(is_open, alike), key=lambda p: -_weight(rows[p.second]) * _likelihood(p.log_odds))[:_WEIGHED]
    witness = _WITNESSES[kind](connection, {i for pair in pairs for i in pair[:2]})
    for a, b, *of_names in pairs:
        odds, reasons = zip(of_names, *witness(rows[a], rows[b]), strict=True)
        if (likelihood := _likelihood(sum(odds))) >= _LEAST_LIKELIHOOD:
            yield Duplicate(kind, rows[a], rows[b], round(min(likelihood, 0.99), 2), list(reasons))


def _people(connection: Connection, ids: set[int]) -> Witness:
    papers = read.papers_of(connection, ids)

    def by_person(query: Callable[[Connection, set[int]], read.Sets]) -> dict[int, set[int]]:
        of_paper = query(connection, set().union(*papers.values()))
        return {i: set().union(*(of_paper[paper] for paper in papers[i])) for i in ids}

    coauthors, venues, citers = map(by_person, (read.people_on, read.venues_of, read.citers_of))
    institutions = read.affiliated(connection, "person_id", ids)
    shares = [
        (2.5, "write with", _Shared(connection, "person", coauthors)),
        (2.0, "are at", _Shared(connection, "institution", institutions)),
        (0.7, "publish in", _Shared(connection, "venue", venues)),
    ]

    def witness(first: Details, second: Details) -> Evidence:
        a, b = first["id"], second["id"]
        if papers[a] & papers[b]:
            yield -20, "they are authors of one paper"
        for weight, verb, shared in shares:
            if count := shared.count(a, b):
                yield weight * (1 + log(count) / 2), f"both {verb} {shared.text(a, b)}"
        if coauthors[a] - {a} and coauthors[b] - {b} and not coauthors[a] & coauthors[b]:
            yield -1.5, "they share no coauthor"
        if papers[a] & citers[b] or papers[b] & citers[a]:
            yield 1.5, "one cites the other"
        elif together := len(citers[a] & citers[b]):
            yield 1.0, f"papers that cite both: {together:,}"

    return witness


def _venues(connection: Connection, ids: set[int]) -> Witness:
    volumes = read.volumes_of(connection, ids)

    def witness(first: Details, second: Details) -> Evidence:
        own, others = volumes[first["id"]], volumes[second["id"]]
        years = {year for year, _ in own} & {year for year, _ in others}
        if same := own & others:
            year, volume = max(same)
        if same and len({year for year, _ in same}) >= 0.6 * len(years):
            yield 2 + log(len(same)) / 2, f"their volumes run in step, such as {volume} in {year}"
        elif years:
            yield -3.0, "they have different volumes in the same years"
        elif _first_year(own) and _first_year(own) == _first_year(others):
            yield 1.0, f"both count their volumes from {_first_year(own)}"

    return witness


def _first_year(volumes: set[tuple[int, int]]) -> int | None:
    return mode(sorted(year - volume + 1 for year, volume in volumes)) if volumes else None


def _institutions(connection: Connection, ids: set[int]) -> Witness:
    people = _Shared(connection, "person", read.affiliated(connection, "institution_id", ids))

    def witness(first: Details, second: Details) -> Evidence:
        if count := people.count(first["id"], second["id"]):
            yield 1 + log(count) / 2, f"both have {people.text(first['id'], second['id'])}"
        if first["country"] and second["country"]:
            yield (0.5, f"both are in {first['country']}") if first["country"] == second["country"] else _ABROAD

    return witness


_ABROAD = -2.0, "they are in different countries"
_WITNESSES = {"person": _people, "venue": _venues, "institution": _institutions}


class _Shared:
    """The entities of some kind that two others have in common."""

    def __init__(self, connection: Connection, kind: str, sets: Mapping[int, set[int]]) -> None:
        self._sets, self._names = sets, entity_names(connection, kind, list(set().union(*sets.values())))

    def count(self, a: int, b: int) -> int:
        return len(self._sets[a] & self._sets[b])

    def text(self, a: int, b: int) -> str:
        names = sorted(self._names.get(i, "") for i in self._sets[a] & self._sets[b])
        return "; ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if names[_NAMED:] else "")


def _weight(row: Details) -> int:
    return int(row["n_papers"] + row["n_citations"])


def _likelihood(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))
