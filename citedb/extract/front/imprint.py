"""Where and when a paper was published, and its own identifiers, from its notes and running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from citedb.extract.front.fields import Fields
from citedb.extract.front.roles import Front, Role
from citedb.extract.lines import REFERENCE, TOP, Label, Lines
from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.records import Record, as_record, family_name, loose
from citedb.records.addresses import find_doi
from citedb.records.dates import read_date
from citedb.records.identifiers import find_arxiv
from citedb.records.patterns import DOI_RESOLVER, MODERN_YEAR
from citedb.records.repair import repair
from citedb.records.text import fold, words
from citedb.segment.parser import load_parser

_OF_ANOTHER_WORK = re.compile(
    r"\b(?:see|cf|vgl|erratum|corrigendum|correction|comment(?:ary)?|reply|response|refers? to|related|companion"
    r"|original article|data ?sets?|data|code|software|zenodo|dryad|figshare|supplementa\w+|earlier|previous|extended"
    r"|preliminary|version of)\b"
)
_INITIALS_LAST, _INITIAL_FIRST = r"\b[A-Z][a-z]+,? [A-Z]\.?[A-Z]?\.?[,(]", r"\b[A-Z]\. [A-Z][a-z]+,"
_CITES = re.compile(rf"\bet al\b|{_INITIALS_LAST}|{_INITIAL_FIRST}")
_ARXIV_STAMP = re.compile(r"arXiv:\S+v\d+\s+(?:\[[\w.-]+\]\s+)?(\d\d? \w{3} \d{4})")
_DATE_CUE = r"published(?: online)?|available online|publication date|dated?"
_PUBLISHED = re.compile(rf"(?i)\b(?:{_DATE_CUE})\W{{1,3}}(?:on )?(?P<date>[^;|\n]{{0,20}}?\d{{4}}[^;|/\n]{{0,12}})")
_COPYRIGHT = re.compile(rf"(?i)(?:©|copyright|\(c\))[^\d\n]{{0,30}}({MODERN_YEAR})\b")
_HISTORY = re.compile(rf"(?i)\b(?:accepted|revised|received)\b[^;|\n]{{0,25}}?({MODERN_YEAR})\b")
_LEAD_IN = r"^.{0,40}\bet al\b[.,:/ ]*|^(?:cite this|citation|to appear in|appear\w+ in|published (?:as|in))\W*"
_TRAILER = r"(?:https?:|www\.|\bdoi\b|\bissn\b|©|\bcopyright|\bpage \d+ of).*"
_PAGE_NUMBER = r"^\d+\t|\t\d+$"
_NOT_OF_THE_VENUE = re.compile(f"(?i){_LEAD_IN}|{_TRAILER}|{_PAGE_NUMBER}")
_BARE_DOI = re.compile(rf"(?i)(?:doi\W{{1,3}}|{DOI_RESOLVER})+10\.\S+")
_NAMES_A_VENUE = re.compile(r"(?i)\b(?:journal|proceedings|conference|workshop|symposium|transactions|zeitschrift)\b")
_SERIES = re.compile(
    r"(?i)workshop and conference proceedings|proceedings of machine learning research|lecture notes in|ceur workshop"
    r"|proceedings in informatics|\b(?:LNCS|LNAI|LIPIcs|PMLR|EPTCS)\b"
)
_PAGES = re.compile(r"\w?\d+(?:-\w?\d+)?")
_OF_THE_VENUE = ("container-title", "volume", "issue", "page", "issued")
_STAND_IN = "A study of some things"
_MOST_HEADS = 16


def read_imprint(lines: Lines, front: Front, fields: Fields, header: Record, parser: Path | None) -> Record:
    """`header` has the title and the authors, by which the paper's citation of itself is told from others."""
    heads = _heads(lines, int(front.lines.page[0]))
    cover = [lines.line(row) for row in lines.having(Label.COVER)[:60]]
    notes = dict(_identifying_notes(front, header))
    foreign = {find_doi(text) for text, is_own in notes.items() if not is_own}
    own = [text for text, is_own in notes.items() if is_own]
    own += [head for head in heads if not (own and find_doi(head) in foreign - {None})]
    record = _as_cited(_venue(heads, fields, header, parser))
    dois = Counter(filter(None, map(find_doi, own))) or Counter(filter(None, map(find_doi, cover)))
    if dois:
        record["DOI"] = dois.most_common(1)[0][0]
    stamp = _ARXIV_STAMP.search("\n".join([*heads, fields.lines.text]))
    if arxiv := find_arxiv(stamp[0]) if stamp else next(filter(None, map(find_arxiv, own)), None):
        record["custom"] = {"arxiv": arxiv}
    if date := _date("\n".join([fields.lines.text, *heads]), fields, record, stamp[1] if stamp else ""):
        record["issued"] = {"date-parts": [list(date)]}
    return record


def _heads(lines: Lines, first_page: int) -> list[str]:
    """The running heads and feet of the first pages, and a foot that only the first page has."""
    is_head = (lines.page <= first_page + 2) & (lines.labels == Label.FURNITURE)
    rows = np.flatnonzero((lines.page == first_page) & ~is_head)
    *others, lowest = rows[np.argsort(lines.box[rows, TOP])][-2:]
    is_apart = lines.box[lowest, TOP] > lines.box[others, TOP] + 2 * lines.size[lowest]
    is_note = lines.opens_raised(lowest) or lines.labels[lowest] in REFERENCE
    is_head[lowest] = lines.typeset and is_apart.all() and not is_note
    texts = (re.sub(r"(?<=\.) \d+$", "", lines.line(row)[:300]) for row in np.flatnonzero(is_head).tolist())
    return list(dict.fromkeys(texts))[:_MOST_HEADS]


def _identifying_notes(front: Front, header: Record) -> Iterator[tuple[str, bool]]:
    """The notes that have an identifier, and whether they speak of this work."""
    lines = front.lines
    title = " ".join(words(header.get("title", ""))[:4])
    author = fold(family_name(header["author"][0])) if header.get("author") else "\0"
    for row in np.flatnonzero(lines.page <= lines.page[0] + 1).tolist():
        text = lines.line(row)
        if ("10." not in text and "arXiv" not in text) or lines.labels[row] in REFERENCE:
            continue
        is_bare = bool(_BARE_DOI.fullmatch(text))
        if front.roles[row] != Role.OTHER and not (is_bare and front.roles[row] != Role.BODY):
            continue
        first = row
        while first > max(row - 8, 0) and _goes_on(lines, first) and not lines.opens_raised(first):
            first -= 1
        before = " ".join(map(lines.line, range(first, row + 1)))
        cites_itself = (title and title in " ".join(words(before))) or author in fold(before)
        is_a_note = lines.opens_raised(first) and lines.line(first)[0].isdigit()
        nearest = row if is_bare and text[:3] == "DOI" else max(first, row - 1)
        lead_in = fold(" ".join(map(lines.line, range(nearest, row + 1)))).partition("10.")[0].replace(title, "")
        is_foreign = _OF_ANOTHER_WORK.search(lead_in) and not (cites_itself and is_bare)
        is_own = not is_foreign and (cites_itself or not (is_a_note or _CITES.search(before)))
        is_broken = text.endswith(("/", "-", ".")) and row + 1 < len(lines) and _goes_on(lines, row + 1)
        yield f"{text}\n{lines.line(row + 1)}" if is_broken else text, bool(is_own)


def _goes_on(lines: Lines, row: int) -> bool:
    drop = (lines.box[row, TOP] - lines.box[row - 1, TOP]) / lines.size[row]
    return bool(0 < drop < 1.6 and lines.same_size(row, row - 1))


def _venue(heads: list[str], fields: Fields, header: Record, parser: Path | None) -> Record:
    """A venue line is the tail of a reference to the paper, so the reference parser reads it as one."""
    text = fields.lines.text
    texts = [text[text.rfind("\n", 0, start) + 1 : end] for start, end, label in fields.spans if label == "venue"]
    for head, spans in zip(heads, find_spans(shipped_tagger("header_spans"), heads), strict=True):
        if any(label in ("venue", "date") for *_, label in spans) or _NAMES_A_VENUE.search(head):
            texts.append(head)
    texts = list(dict.fromkeys([*(line for text in texts for line in text.split("\n")), *texts]))[: 2 * _MOST_HEADS]
    last_words = r"\W+".join(re.findall(r"\w+", header.get("title", ""))[-3:])
    texts = [re.split(rf"{last_words}[.?!”\"]+ ", text)[-1] if last_words else text for text in texts]
    tails = [repair(" ".join(_NOT_OF_THE_VENUE.sub("", text).replace("|", ",").split())) for text in texts]
    title = set(words(header.get("title", "")))
    tails = [tail for tail in tails if len(tail) > 3 and len(title & set(words(tail))) < min(4, len(title))]
    parses = load_parser(parser).parse([f"Smith, J. {_STAND_IN}. {tail}." for tail in tails])
    best, most = Record(), 1.5
    for number, tail in enumerate(tails):
        record = parses.record(number)
        name = record.get("container-title", "")
        found = as_record({key: loose(record)[key] for key in _OF_THE_VENUE if key in record})
        weight = sum(key in found for key in ("volume", "page", "issued")) + 1.6 * bool(_NAMES_A_VENUE.search(name))
        if not _PAGES.fullmatch(found.get("page", "")):
            found.pop("page", None)
        is_whole = tail.startswith(name[:5]) and name.count("(") == name.count(")") and record.get("title") == _STAND_IN
        if name and is_whole and weight > most:
            best, most = found | {"type": record["type"]}, weight
    return best


def _as_cited(venue: Record) -> Record:
    """Citations name a meeting, not the series that prints it, and give the pages of the volume, not those that
    count from 1 in the author's file. Taken for a venue and pages, these would keep a paper from its citations."""
    if venue.get("page", "").startswith("1-"):
        del venue["page"]
    if _SERIES.search(venue.get("container-title", "")):
        renamed = {"container-title": "collection-title", "volume": "collection-number"}
        return as_record({renamed.get(key, key): value for key, value in venue.items()}) | {"type": "paper-conference"}
    return venue


def _date(text: str, fields: Fields, venue: Record, stamped: str) -> tuple[int, ...]:
    """The year of the issue where one is printed, made more exact by a date of publication in that year."""
    tagged = [fields.lines.text[start:end] for start, end, label in fields.spans if label == "date"]
    last_step = sorted(_HISTORY.findall(text))[-1:]
    printed = [*_PUBLISHED.findall(text), *tagged, *_COPYRIGHT.findall(text), stamped, *last_step]
    dates = [date.parts for date in map(read_date, printed) if date and date.parts[0] > 1800]
    if "issued" in venue:
        issue = tuple(venue["issued"]["date-parts"][0])
        return next((date for date in dates if date[: len(issue)] == issue), issue)
    return dates[0] if dates else ()
