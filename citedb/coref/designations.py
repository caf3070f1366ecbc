"""Numbers that settle whether two mentions are one paper, however alike or unlike their words are."""

import re
from collections.abc import Callable, Iterator, Sequence
from zlib import crc32

import numpy as np

from citedb.coref.clustering import APART, SURE, Weights
from citedb.coref.features import Named, by_name, count_of
from citedb.coref.model import PairModel
from citedb.coref.profiles import Profiles
from citedb.crf.arrays import Ids, Indexes, Mask
from citedb.records import Record, year_of

_DIFFERENCES = (
    "they are different editions",
    "they are different volumes",
    "they are patents or standards with different numbers",
    "their journal numbers its papers anew each year, and the years differ",
    "their journal numbers its papers anew each month, and the months differ",
)
EDITION, VOLUME, PATENT, YEAR, MONTH, ARXIV, ONLINE_FIRST, THESIS, DATABASE, ACCESSION = range(10)

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
_NUMBERS = {word: number for words in (_ORDINALS, _ROMAN) for number, word in enumerate(words, 1)}
_SMALL_NUMBER = re.compile(r"(\d{1,3})(?![\d\-–/,])|[a-z]+")
_UPDATE = re.compile(r"\.pub(\d{1,2})$")
_PATENT_NUMBER = re.compile(r"\d(?:[ ,./]?\d){5,}")
_STANDARD_NUMBER = re.compile(r"\d+(?:[-–.]\d{1,3}[a-z]{0,2}\b)*")
"""With its part, but not the year of its edition."""
_DATED_STANDARD = re.compile(r"[A-Z/ ]{2,16}[\d.-]+:[12]\d{3}")
_NUMBERED_BY_MONTH = re.compile(r"J ?(?:HEP|CAP)\b|J(?:ournal of|\.)? (?:High Energ|Cosmol)", re.IGNORECASE)
_MOST_VOLUMES = 20
"""A higher number is the book's place in a series, which people often get wrong."""
_NO_VOLUME = ("", "0", "00", "ahead-of-print")
"""Until it has an issue, an article is given as `0(0), 1-15`."""
_NO_ACCESSION = ("trial:", "mag:")


def designations_of(records: Sequence[Record], kinds: Sequence[str]) -> Ids:
    """(mentions, 10), with 0 where a mention states none."""
    table = np.zeros((len(records), ACCESSION + 1), np.int32)
    for row, (record, kind) in enumerate(zip(records, kinds, strict=True)):
        for column, value in _stated(record, kind):
            table[row, column] = value
    return table


def _stated(record: Record, kind: str) -> Iterator[tuple[int, int]]:
    is_article = record.get("type") == "article-journal"
    if "edition" in record and not is_article:
        yield EDITION, _number(record["edition"])
    elif "DOI" in record and (update := _UPDATE.search(record["DOI"])):
        yield EDITION, int(update[1])
    if "container-title" not in record:
        if "volume" in record and "title" in record and record.get("type") == "book":
            yield VOLUME, volume if (volume := _number(record["volume"])) <= _MOST_VOLUMES else 0
        elif record.get("type") == "patent" and (number := _PATENT_NUMBER.search(record.get("number", ""))):
            yield PATENT, _hash(re.sub(r"\D", "", number[0]).lstrip("0"))
        elif (number := _STANDARD_NUMBER.search(record.get("number", ""))) and _is_standard(record):
            yield PATENT, _hash(re.sub(r"\W", "", number[0]))
    elif _NUMBERED_BY_MONTH.match(record["container-title"]):
        yield YEAR, year_of(record) or 0
        yield MONTH, _month(record)
    if is_article and record.get("volume", "") in _NO_VOLUME and record.get("page", "").startswith("1-"):
        yield ONLINE_FIRST, 1
    elif kind == "record" and record.get("type") == "thesis":
        yield THESIS, 1
    if "custom" in record and "arxiv" in record["custom"]:
        yield ARXIV, _hash(record["custom"]["arxiv"])
    if kind == "record":
        numbers = [each for each in record.get("other-ids", ()) if not each.startswith(_NO_ACCESSION)]
        if accession := numbers[0] if numbers else "PMID" in record and f"pmid:{record['PMID']}":
            yield from ((DATABASE, _hash(accession.rpartition(":")[0])), (ACCESSION, _hash(accession)))


def _is_standard(record: Record) -> bool:
    return record.get("type") == "standard" or _DATED_STANDARD.fullmatch(record["number"]) is not None


def _number(text: str) -> int:
    found = _SMALL_NUMBER.match(text.lower())
    return 0 if not found else int(found[1]) if found[1] else _NUMBERS.get(found[0], 0)


def _month(record: Record) -> int:
    """March 2012 is written `03 (2012)`, `1203` or `2012(3)`."""
    volume, year = record.get("volume", ""), str(year_of(record))
    month = _number(record.get("issue", "") if volume in ("", year) else volume.removeprefix(year[2:]) or volume)
    return month if month <= 12 else 0


def _hash(text: str) -> int:
    return crc32(text.encode()) >> 1 or 1


def constrained(
    weights: Weights, designations: Ids, model: PairModel, profiles: Profiles, first: Indexes, second: Indexes
) -> Weights:
    """A pair that the model keeps apart for its DOIs stays apart."""
    states_any = np.asarray(designations.any(axis=1))
    pairs = np.flatnonzero((states_any[first] | states_any[second]) & (weights > APART))
    for _, is_same, holds in reversed(list(verdicts(designations, model, profiles, first[pairs], second[pairs]))):
        weights[pairs[holds]] = np.maximum(weights[pairs[holds]], SURE) if is_same else APART
    return weights


def verdicts(
    designations: Ids, model: PairModel, profiles: Profiles, first: Indexes, second: Indexes
) -> Iterator[tuple[str, bool, Mask]]:
    """Each rule's reason, whether it joins or parts, and the pairs for which it holds. The first that holds decides."""
    a, b = designations[first], designations[second]
    is_equal, differs = (a == b) & (a > 0), (a != b) & (a > 0) & (b > 0)

    def where(among: Mask, test: Callable[[Named], Mask]) -> Mask:
        holds = among.copy()
        if among.any():
            pairs = profiles, first[among], second[among]
            holds[among] = model.judge(lambda features: test(by_name(features)), False, *pairs)
        return holds

    yield from ((reason, False, differs[:, column]) for column, reason in enumerate(_DIFFERENCES))
    one_is_later = (np.minimum(a, b)[:, EDITION] == 0) & (np.maximum(a, b)[:, EDITION] > 1)
    yield "one is a later edition, of another year", False, where(one_is_later, lambda of: count_of(of["year.gap"]) > 1)
    listed_twice = where(is_equal[:, DATABASE] & differs[:, ACCESSION], _are_two_works)
    yield "one database lists them under two numbers and two titles", False, listed_twice
    one_preprint = where(is_equal[:, ARXIV], lambda of: of["DOI.same"] * of["authors.first_found+"] > 0)
    yield "they have one arXiv number and an author in common", True, one_preprint
    yield "they are one author's thesis in two databases", True, where(is_equal[:, THESIS], _are_one_thesis)
    one_is_early = a[:, ONLINE_FIRST] != b[:, ONLINE_FIRST]
    yield "one is the other before it had an issue", True, where(one_is_early, _differ_in_place_alone)


def _are_two_works(of: Named) -> Mask:
    """A database may hold a paper twice, once with its subtitle, but then in one place."""
    same_place = of["DOI.same"] + of["volume.same"] * of["pages.same"] > 0
    return np.asarray((of["title.lost_words-"] > 0) | ((of["title.lost_words+"] > 0) & ~same_place))


def _are_one_thesis(of: Named) -> Mask:
    """Indexes give their own name, volume and year in place of the university's."""
    same_author = (of["authors.first_exact"] > 0) & (of["authors.initial_differs"] == 0)
    return np.asarray((of["title.similar"] > 0.97) & same_author & (count_of(of["year.gap"]) <= 1))


def _differ_in_place_alone(of: Named) -> Mask:
    same_title = (of["title.similar"] > 0.97) & (count_of(of["title.words-"]) >= 3) & (of["kind.notice_one"] == 0)
    same_outlet = (of["venue.both"] > 0) & (of["venue.placed-"] > 0.8) & (of["kind.supplement_one"] == 0)
    is_placed = (of["volume.one"] + of["volume.differs"] > 0) & (count_of(of["year.gap"]) <= 3)
    return np.asarray(same_title & same_outlet & is_placed & (of["authors.same_first"] > 0))
