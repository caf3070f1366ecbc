"""One record for a paper, better than that of any one of its mentions."""

from collections.abc import Iterator, Sequence
from math import log
from typing import Any, NamedTuple, TypeAlias

import orjson
from rapidfuzz import fuzz

from citedb.records import Kind, Record, as_record, family_name, loose
from citedb.records.descriptors import POOLED_FIELDS
from citedb.records.text import letters
from citedb.refine.canonical_names import NameList, canonical_names, with_details
from citedb.refine.potentials import VOTE, Potentials, Votes, heaviest, load_potentials
from citedb.refine.support import NAME_FIELDS

KIND_OF_FIELD = {
    "title": "title",
    "container-title": "venue",
    "collection-title": "venue",
    "publisher": "text",
    "publisher-place": "text",
    "genre": "text",
    "note": "text",
    "page": "pages",
    "volume": "number",
    "issue": "number",
    "number": "number",
    "edition": "number",
    "DOI": "identifier",
    "URL": "identifier",
}
"""The fields whose values are chosen by potentials. Dates and names have their own; any other goes by plain vote."""

DOUBTED_FIELDS = (NAME_FIELDS | KIND_OF_FIELD.keys()) - {"DOI", "URL", "edition", "translator"}
"""A wrong parse can invent these, so one that few references give may be left out."""

_IN_WORDS = ("title", "container-title", "publisher")

_REWORDED = 80
"""A header's title that is less like the cited one is something else from its first page."""

_STRAY = 0.03
"""What less than this share of the references give is debris, even in a field that no potential doubts."""
_STRAY_IDENTIFIER = 0.002

PRESENCE_FEATURES = ("bias", "log votes", "log share of votes", "is part of another field", "of a journal article")


class Witness(NamedTuple):
    """What a mention says of its paper."""

    kind: Kind
    record: Record
    confidence: float = 1.0
    alternatives: Sequence[tuple[float, Record]] = ()
    """The lower-ranked parses, each with its probability."""
    copies: int = 1
    """How many identical mentions this one stands for."""
    is_stub: bool = False


_Ballot: TypeAlias = tuple[int, bool, Any, Record]
"""A weight, whether it is cast by the paper's own header, a value, and the record that it is in."""


def canonical_record(witnesses: Sequence[Witness], potentials: Potentials | None = None) -> Record:
    """The same record for any order of the witnesses. It shares values with theirs, and changes none."""
    first = witnesses[0].record
    if all(witness.record == first for witness in witnesses):
        is_cited = "year-suffix" in first and all(witness.kind != "record" for witness in witnesses)
        return as_record({key: value for key, value in first.items() if key != "year-suffix"}) if is_cited else first
    potentials = potentials or load_potentials()
    imported = [witness for witness in witnesses if witness.kind == "record"]
    if not imported:
        return _as_printed(_elect_among_citations(witnesses, potentials), witnesses)
    trusted = _elect(imported, potentials) if len(imported) > 1 else imported[0].record
    if len(imported) == len(witnesses):
        return trusted
    rest = _elect_among_citations([witness for witness in witnesses if witness.kind != "record"], potentials)
    rest.pop("status", None)
    if "author" in trusted:
        _drop_et_al(rest)
    return _complete(trusted, rest)


def _complete(trusted: Record, rest: Record) -> Record:
    """Imported records decide every field that they have. The other mentions fill the gaps."""
    record = loose(trusted.copy())
    for field, value in loose(rest).items():
        if field not in trusted:
            if field not in DOUBTED_FIELDS or not _is_part_of_another(field, value, trusted):
                record[field] = value
        elif field in NAME_FIELDS:
            record[field] = with_details(record[field], value)
        elif field == "custom" and isinstance(value, dict) and isinstance(record[field], dict):
            record[field] = value | record[field]
    return as_record(record)


def _as_printed(record: Record, witnesses: Sequence[Witness]) -> Record:
    """Citations never reword a header's title or reorder its authors. They only overrule what is no title or byline."""
    headers = [witness.record for witness in witnesses if witness.kind == "header"]
    if titles := [header["title"] for header in headers if "title" in header]:
        elected = letters(record.get("title", ""))
        likeness, title = max((fuzz.ratio(letters(title), elected), title) for title in titles)
        if _REWORDED <= likeness < 100:
            record["title"] = title
    if bylines := [header["author"] for header in headers if "author" in header]:
        byline, names = min(bylines, key=orjson.dumps), record.get("author", [])
        printed, cited = ([letters(family_name(name)) for name in each] for each in (byline, names))
        if printed != cited and sorted(printed) == sorted(cited):
            record["author"] = with_details(byline, names)
    return record


def _elect_among_citations(witnesses: Sequence[Witness], potentials: Potentials) -> Record:
    """Stubs vote on numbers and initials. However many they are, they never shorten a title or a list of authors."""
    record, full = _elect(witnesses, potentials), [witness for witness in witnesses if not witness.is_stub]
    if 0 < len(full) < len(witnesses):
        described = _elect(full, potentials)
        if "title" in described or "container-title" in described:
            record.pop("title", None)
        if len(described.get("author", ())) > len(record.get("author", ())):
            record["author"] = described["author"]
            if not _has_et_al(described):
                _drop_et_al(record)
        loose(record).update({field: value for field, value in described.items() if field in _IN_WORDS})
    return record


def _elect(witnesses: Sequence[Witness], potentials: Potentials) -> Record:
    ballots: dict[str, list[_Ballot]] = {}
    total = 0
    for weight, is_own, record in _weighted(witnesses):
        total += weight
        for field, value in record.items():
            if field in ballots:
                ballots[field].append((weight, is_own, value, record))
            else:
                ballots[field] = [(weight, is_own, value, record)]
    record = as_record({field: _choose(field, ballots[field], potentials) for field in sorted(ballots)})
    if "type" in record:
        record["type"] = _type(witnesses, record)
    if "custom" in record and any(_lists_all_authors(witness.record, record) for witness in witnesses):
        _drop_et_al(record)
    if witnesses[0].kind != "record":
        for field in _invented(record, ballots, total, potentials):
            del loose(record)[field]
        # The letter in "1990a" belongs to one list, and "in press" to the time before there were pages.
        record.pop("year-suffix", None)
        if "page" in record or "volume" in record:
            record.pop("status", None)
    return record


def _has_et_al(record: Record) -> bool:
    return isinstance(custom := record.get("custom"), dict) and "et-al" in custom


def _lists_all_authors(mention: Record, paper: Record) -> bool:
    return not _has_et_al(mention) and len(mention.get("author", ())) >= len(paper.get("author", ()))


def _drop_et_al(record: Record) -> None:
    if _has_et_al(record) and (rest := {key: value for key, value in record.pop("custom").items() if key != "et-al"}):
        record["custom"] = rest


def _weighted(witnesses: Sequence[Witness]) -> Iterator[tuple[int, bool, Record]]:
    for kind, record, confidence, alternatives, copies, _ in witnesses:
        yield copies * round(VOTE * (1 + 3 * confidence) / 4), kind == "header", record
        for probability, alternative in alternatives:
            if weight := round(VOTE * probability * 3 / 4):
                yield copies * weight, False, alternative


def _choose(field: str, ballots: list[_Ballot], potentials: Potentials) -> Any:
    first = ballots[0][2]
    for ballot in ballots:
        if ballot[2] != first:
            break
    else:
        return first
    if field in NAME_FIELDS:
        lists = [
            NameList(weight, is_own, names, field == "author" and _has_et_al(seen))
            for weight, is_own, names, seen in ballots
        ]
        return canonical_names(lists, potentials)
    if field == "issued":
        return _date(ballots, potentials)
    if field == "custom" and all(isinstance(ballot[2], dict) for ballot in ballots):
        keys = sorted({key for ballot in ballots for key in ballot[2]})
        return {
            key: _plain_vote([(*ballot[:2], ballot[2][key], ballot[3]) for ballot in ballots if key in ballot[2]])
            for key in keys
        }
    if field not in KIND_OF_FIELD:
        return _plain_vote(ballots)
    votes: Votes = {}
    own = []
    for weight, is_own, value, _ in ballots:
        text = str(value)
        votes[text] = votes.get(text, 0) + weight
        if is_own:
            own.append(text)
    return potentials.choose(KIND_OF_FIELD[field], votes, own)


def _plain_vote(ballots: list[_Ballot]) -> Any:
    """A header's value, else the heaviest, else the longest."""
    standing: dict[bytes, tuple[bool, int, int, bytes]] = {}
    for weight, is_own, value, _ in ballots:
        key = orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
        was_own, votes, _, _ = standing.get(key) or (False, 0, 0, key)
        standing[key] = (was_own or is_own, votes + weight, len(key), key)
    return orjson.loads(max(standing.values())[3])


def _date(ballots: list[_Ballot], potentials: Potentials) -> Any:
    """The year is chosen first, then the fullest date in it that is no stray."""
    dates = [(ballot, (ballot[2].get("date-parts") or [[]])[0]) for ballot in ballots]
    votes: Votes = {}
    for (weight, *_), parts in dates:
        if parts:
            votes[str(parts[0])] = votes.get(str(parts[0]), 0) + weight
    if not votes:
        return _plain_vote(ballots)
    year = potentials.choose("year", votes, [str(parts[0]) for ballot, parts in dates if ballot[1] and parts])
    dates = [(ballot, parts) for ballot, parts in dates if parts and str(parts[0]) == year]
    by_date: Votes = {}
    for ballot, parts in dates:
        by_date[str(parts)] = by_date.get(str(parts), 0) + ballot[0]
    least = min(_STRAY * votes[year], max(by_date.values()))
    dates = [(ballot, parts) for ballot, parts in dates if ballot[1] or by_date[str(parts)] >= least]
    fullest = max(len(parts) for _, parts in dates)
    return _plain_vote([ballot for ballot, parts in dates if len(parts) == fullest])


def _type(witnesses: Sequence[Witness], record: Record) -> str:
    """A reference shows its type by where it appeared, so those that say where decide."""
    votes: Votes = {}
    for _, seen, _, _, copies, _ in witnesses:
        if "type" in seen:
            informed = ("container-title" in seen) == ("container-title" in record) and seen["type"] != "document"
            votes[seen["type"]] = votes.get(seen["type"], 0) + copies * (
                VOTE * len(seen.keys() - POOLED_FIELDS) if informed else 1
            )
    return heaviest(votes, 1)[0] if len(votes) > 1 else str(record["type"])


def _invented(record: Record, ballots: dict[str, list[_Ballot]], total: int, potentials: Potentials) -> list[str]:
    """The fields that few references give, and that are more likely a wrong parse than a detail the rest left out."""
    invented = []
    for field, cast in ballots.items():
        votes = sum([ballot[0] for ballot in cast])
        if 3 * votes > 2 * total or any(ballot[1] for ballot in cast):
            continue
        if field not in DOUBTED_FIELDS:
            if votes < total * (_STRAY_IDENTIFIER if field in ("DOI", "custom") else _STRAY):
                invented.append(field)
            continue
        misplaced = _is_part_of_another(field, record.get(field), record)
        present = (1.0, log(votes / VOTE), log(votes / total), misplaced, record.get("type") == "article-journal")
        if potentials.best("presence " + field, (field, ""), (present, ())):
            invented.append(field)
    return invented


def _is_part_of_another(field: str, value: Any, record: Record) -> bool:
    part = letters(family_name(value[0]) if field in NAME_FIELDS and value else str(value))
    if len(part) < 6:
        return False
    return any(
        other != field and other in record and part in letters(str(record[other]))
        for other in ("title", "container-title", "publisher")
    )
