"""Generated mentions for the pair model: real records cited in many ways, beside papers that only look like them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from citedb.records import Fields, as_record, family_name, year_of
from training.sloppy_mentions import ORIGINS, dated, sloppy_row

_OUTLET = (
    *("type", "container-title", "container-title-short", "collection-title", "editor", "volume", "issue", "page"),
    *("number", "genre", "publisher", "publisher-place", "DOI"),
)
_NOTICES = (
    *("Erratum: {}", "Erratum to: {}", "{}: Erratum", "Corrigendum to “{}”", "Correction: {}", "Author Correction: {}"),
    *("{}: reply", "{} - Reply", "Reply to “{}”", "Comment on “{}”", "Re: {}", "Response to: {}", "{}: a rejoinder"),
    *("Retraction Note: {}", "Addendum to {}", "Discussion of “{}”", "{}: Comment", "Commentary: {}"),
)
_PARTS = (
    ("{}. Part I", "{}. Part II"),
    ("{} I", "{} II"),
    ("{}. II", "{}. III"),
    ("{}", "{} II"),
    ("{}, part 1", "{}, part 2"),
    ("{} (part one)", "{} (part two)"),
    ("{}, Volume 1", "{}, Volume 2"),
    ("{}. I. Theory", "{}. II. Experiments"),
    ("{}: Part A", "{}: Part B"),
)
_COLUMNS = (
    *("Editorial", "Introduction", "Preface", "Foreword", "Book reviews", "Editor's notes", "Letter to the editor"),
    *("Guest editorial", "From the editor", "Reply", "Discussion", "News and views", "President's message"),
)
_Pair = tuple[Fields, Fields]


def look_alike_rows(records: Sequence[Fields], families: int, seed: int) -> list[dict[str, Any]]:
    """Rows with a `cluster`. Each family is a real record and up to two look-alikes, each cited a few times."""
    rng = Random(seed)
    rows: list[dict[str, Any]] = []
    for record in rng.sample([record for record in records if record.get("author")], families):
        origin = rng.choices(ORIGINS, (5, 4, 1))[0]
        for paper in _family(record, records, origin, rng):
            cluster = len(rows)
            rows += [
                sloppy_row(paper, rng.choice(records), rng, origin) | {"cluster": cluster}
                for _ in range(rng.choice((1, 2, 2, 3, 4)))
            ]
    return rows


def _family(record: Fields, records: Sequence[Fields], origin: str, rng: Random) -> Iterator[Fields]:
    if rng.random() < 0.3:
        yield record
        return
    kinds, chances = zip(*_KINDS, strict=True)
    if "editor" in record and rng.random() < 0.2:
        kinds, chances = (_whole_book,), (1,)
    kind = _abstract if origin == "searches" and rng.random() < 0.4 else rng.choices(kinds, chances)[0]
    if kind in (_part, _notice, _yearly, _same_volume) and rng.random() < 0.35:
        record = {key: value for key, value in record.items() if key not in ("volume", "issue", "page", "DOI")}
    record, other = kind(record, rng.choice(records), rng)
    yield from (record, other)
    if rng.random() < 0.25:
        yield _same_authors(record, rng.choice(records), rng)[1]
    # The leaders of a field publish much in one year, and a stub shows little but the name and the year.
    for _ in range(rng.choice((0, 0, 1, 2)) * (origin == "indexes")):
        yield rng.choice(records) | {"author": record.get("author", []), "issued": record["issued"]}


def _later(record: Fields, years: int, rng: Random) -> Fields:
    """Elsewhere in the same outlet."""
    other = dated(record, years)
    if record.get("volume", "").isdecimal():
        other["volume"] = str(int(record["volume"]) + years)
    if "issue" in record and (rng.random() < 0.6 or "page" not in record):
        other["issue"] = str(rng.randint(1, 12))
    first, dash, last = record.get("page", "").partition("-")
    if first.isdecimal() and last.isdecimal() and not years and rng.random() < 0.4:
        other["page"] = f"{int(last) + 1}-{int(last) + rng.randint(2, 20)}"
    elif first:
        start = rng.randint(1, 10 ** min(max(len(first), 2), 6))
        if first.isdecimal() and abs(start - int(first)) < 30 and not years:
            start += 60
        other["page"] = f"{start}-{start + rng.randint(1, 20)}" if dash else str(start)
    for key in ("DOI", "number"):
        if key in record:
            other[key] = f"{record[key][:-2]}{rng.randint(10, 99)}"
    return other


def _some_authors(record: Fields, donor: Fields, rng: Random) -> list[Any]:
    names, draw = list(record["author"]), rng.random()
    if draw < 0.15:
        names += donor.get("author", [])[:1]
    elif draw < 0.3:
        names = names[:1] + donor.get("author", [])[1:]
    elif draw < 0.36:
        rng.shuffle(names)
    return names


def _version(record: Fields, donor: Fields, rng: Random) -> _Pair:
    other = {key: value for key, value in record.items() if key not in _OUTLET}
    if rng.random() < 0.3 or record["type"] == donor["type"] == "book":
        number = rng.choice(("TR-{}-{}", "{}-{}", "CS-{}-{}")).format(rng.randint(80, 99), rng.randint(1, 300))
        other |= {"type": "report", "genre": "Technical Report", "number": number}
        other["publisher"] = f"{(donor.get('author') or record['author'])[0].get('family', 'State')} University"
    else:
        other |= {key: donor[key] for key in _OUTLET if key in donor}
    other["author"] = _some_authors(record, donor, rng)
    if ("container-title" not in other and "publisher" not in other) or rng.random() < 0.15:
        other = {key: value for key, value in other.items() if key not in _OUTLET}
        other |= {"type": "article", "number": f"arXiv:{rng.randint(1001, 2412)}.{rng.randint(1000, 9999)}"}
    elif rng.random() < 0.1:
        other = {key: value for key, value in other.items() if key not in _OUTLET}
        other |= {"type": "manuscript", "genre": rng.choice(("Unpublished manuscript", "Draft", "Preprint"))}
    is_published_twice = "container-title" in other and "container-title" in record
    return record, dated(other, rng.choice((0, 1, 1, -1, -1, 2, -2, 3) + (() if is_published_twice else (0, 0))))


def _part(record: Fields, _: Fields, rng: Random) -> _Pair:
    first, second = (form.format(record["title"].partition(": ")[0]) for form in rng.choice(_PARTS))
    return record | {"title": first}, _later(record, rng.choice((0, 0, 1)), rng) | {"title": second}


def _notice(record: Fields, donor: Fields, rng: Random) -> _Pair:
    record = record | {"title": record["title"].replace(": ", ", ")}
    other = _later(record, rng.choice((0, 0, 1)), rng) | {"title": rng.choice(_NOTICES).format(record["title"])}
    return record, other | {
        "author": rng.choice((record["author"], record["author"][:1], donor.get("author"))) or record["author"]
    }


def _column(record: Fields, _: Fields, rng: Random) -> _Pair:
    if "container-title" not in record:
        return _yearly(record, record, rng)
    if "volume" not in record:
        record = {key: record[key] for key in ("type", "author", "container-title", "issued")}
        record |= {"title": rng.choice(_COLUMNS)}
        return record, dated(record, rng.randint(1, 3))
    if rng.random() < 0.3:
        record = {key: value for key, value in record.items() if key != "page"} | {"issue": str(rng.randint(13, 24))}
    record = record | {"title": rng.choice(_COLUMNS), "author": record["author"][: rng.randint(1, 2)]}
    return record, _later(record, rng.choice((0, 0, 1, 2)), rng)


def _yearly(record: Fields, _: Fields, rng: Random) -> _Pair:
    form, year = (
        rng.choice(("{} {}", "{}, {}", "{}: {} update", "{}: annual report {}")),
        year_of(as_record(record)) or 2000,
    )
    stem = " ".join(record["title"].split()[: rng.randint(3, 12)])
    return record | {"title": form.format(stem, year)}, _later(record, 1, rng) | {"title": form.format(stem, year + 1)}


def _same_volume(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """Another paper of the same authors, or another chapter of the book, at times under the book's DOI."""
    other = _later(record, rng.choice((0, 0, 0, 1)), rng) | {"title": donor["title"]}
    other["author"] = _some_authors(record, donor, rng) if rng.random() < 0.7 else donor.get("author", record["author"])
    if record["type"] in ("chapter", "paper-conference") and rng.random() < 0.4:
        shared = {"DOI": f"10.{rng.randint(1000, 9999)}/978{rng.randint(10**9, 10**10)}"}
        return record | shared, other | shared
    return record, other


def _same_authors(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """On the same subject, somewhere else."""
    other = {key: donor[key] for key in _OUTLET if key in donor} | {"author": _some_authors(record, donor, rng)}
    other |= {"title": _reworded(record, donor, rng.randint(2, 6), rng), "issued": record["issued"]}
    return record, dated(other, rng.choice((0, 0, 1, -1, 2)))


def _other_work(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """The first author on another subject: later in this journal, or in another whose volume has the same number."""
    other = _later(record, rng.randint(1, 4), rng) if rng.random() < 0.5 else donor | {"issued": record["issued"]}
    if "volume" in record and "volume" in other and other["title"] == donor["title"] and rng.random() < 0.4:
        other = dated(other, rng.choice((0, 0, 1, -2, 4, -9))) | {"volume": record["volume"]}
    return record, other | {"title": donor["title"], "author": _some_authors(record, donor, rng)}


def _same_pages(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """The authors' other work in another volume, by chance or by the journal's habit on the same pages."""
    if "page" not in record or "volume" not in record:
        return _other_work(record, donor, rng)
    record = record | ({"page": f"1-{rng.randint(4, 20)}"} if rng.random() < 0.3 else {})
    other = _later(record, rng.randint(1, 4), rng) | {"title": donor["title"], "page": record["page"]}
    other |= {"issued": record["issued"]} if rng.random() < 0.5 else {}
    return record, other | {"volume": other["volume"] + "1" * (other["volume"] == record["volume"])}


def _sister(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """The same study of something else."""
    other = _later(record, rng.choice((0, 0, 1, 2)), rng) | {"author": _some_authors(record, donor, rng)}
    return record, other | {"title": _reworded(record, donor, rng.randint(1 if "page" in record else 2, 3), rng)}


def _abstract(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """The article's abstract at a meeting, or two abstracts of one group on one page of a supplement."""
    page = rng.choice(("{}", "A{}", "S{}", "{0}-{1}", "S{0}-S{1}")).format(first := rng.randint(1, 900), first + 1)
    journal = record if rng.random() < 0.25 else donor
    outlet = {key: journal[key] for key in ("container-title", "container-title-short") if key in journal}
    other = {key: value for key, value in record.items() if key not in _OUTLET} | outlet
    other |= {
        "type": "article-journal",
        "volume": journal.get("volume", "12"),
        "author": _some_authors(record, donor, rng),
    }
    other |= {"issue": rng.choice(("Suppl 1", "Supplement 2", "S1"))} if rng.random() < 0.6 or journal is record else {}
    if "volume" in record and outlet and rng.random() < 0.7:
        return record, dated(
            other | ({"page": page} if rng.random() < 0.6 or journal is record else {}), rng.choice((0, 0, -1))
        )
    other |= {"page": page} | ({"DOI": donor["DOI"]} if "DOI" in donor and rng.random() < 0.5 else {})
    names = rng.sample(record["author"], len(record["author"]))
    return other, other | {"title": _reworded(record, donor, rng.randint(4, 12), rng), "author": names}


def _thesis(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """And the book, report or paper that was made of it."""
    thesis = {key: record[key] for key in ("title", "issued")} | {"author": record["author"][:1], "type": "thesis"}
    thesis |= {
        "genre": "PhD thesis",
        "publisher": f"{family_name((donor.get('author') or record['author'])[0])} University",
    }
    if record["type"] == "thesis" or rng.random() < 0.5:
        press = rng.choice((donor.get("publisher", "Academic Press"), "State University Press"))
        record = {key: thesis[key] for key in ("title", "author", "issued")} | {"type": "book", "publisher": press}
    return record, dated(thesis, -rng.randint(1, 6))


def _update(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """A review that is published again under its number, in a journal without volumes."""
    first = {key: record[key] for key in ("title", "author", "issued")} | {"type": "article-journal"}
    first |= {"container-title": donor.get("container-title", "Reviews"), "page": f"RV{rng.randint(100, 99999):06}"}
    later = dated(first, rng.randint(2, 12)) | {"author": _some_authors(record, donor, rng)}
    return first | {"issue": str(rng.randint(1, 4))}, later | {"issue": str(rng.randint(3, 12))}


def _in_a_series(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """One body's reports of one year on two countries, diseases or groups."""
    series: Fields = {key: record[key] for key in ("author", "issued", "publisher", "publisher-place") if key in record}
    series |= {"type": rng.choice(("report", "book"))}
    if rng.random() < 0.6:
        body = record.get("publisher") or donor.get("publisher") or f"{family_name(record['author'][0])} Council"
        series |= {"author": [{"literal": body}], "publisher": rng.choice((body, series.get("publisher", body)))}
    stem, title = " ".join(record["title"].split()[: rng.randint(2, 7)]).rstrip(":,"), donor["title"].split()
    subjects = max(record["title"].split()[-2:], key=len), max(title, key=len)
    form = rng.choice(("{}: {}", "{} in {}", "{}, {}", "{1} {0}"))
    first, second = (series | {"title": form.format(stem, subject.strip(",.:").title())} for subject in subjects)
    if rng.random() < 0.4:
        # The parser takes the title's last word for a part of the place.
        place = record.get("publisher-place") or donor.get("publisher-place", "London")
        first |= {"title": stem, "publisher-place": f"{subjects[0].strip(',.:').title()}. {place}"}
        second |= {"title": f"{stem}, {subjects[1].strip(',.:').title()}", "publisher-place": place}
    return first, dated(second, rng.choice((0, 0, 0, 1)))


def _same_issue(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """Others' paper where articles have numbers, which many leave out. A name may differ by a letter or an initial."""
    record = {key: value for key, value in record.items() if key not in ("page", "DOI")}
    first, (other, *others) = record["author"][0], donor.get("author") or [{"family": "Anonymous"}]
    family, letter = family_name(first), rng.choice("BCHJKLPTWYZ")
    near = (
        {"family": letter + family[1:]},
        {"family": family},
        {"family": family, "given": f"{first.get('given', 'A')[0]}. {letter}."},
    )
    other = other | rng.choice((*near, {}, {}, *record["author"][1:4]))
    others += record["author"][:1] * (rng.random() < 0.2)
    return record, record | {"title": donor["title"], "author": [other, *others]}


def _neighbour(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """Others, at times of the same name, on the same subject in a volume whose papers may all begin on page 1."""
    other = _later(record, 0, rng) | {"author": donor.get("author") or [{"family": "Anonymous"}]}
    other["title"] = _reworded(record, donor, rng.randint(2, 8), rng)
    if rng.random() < 0.4:
        other["author"] = [other["author"][0] | {"family": family_name(record["author"][0])}, *other["author"][1:]]
    pages = {"page": f"1-{rng.randint(4, 12)}"} if rng.random() < 0.3 else {}
    return record | pages, other | pages


def _namesake(record: Fields, donor: Fields, rng: Random) -> _Pair:
    """Other authors' work with the same short title."""
    title = " ".join(record["title"].split()[: rng.randint(2, 6)])
    other = donor | {"title": title, "issued": record["issued"]}
    return record | {"title": title}, dated(other, rng.randint(-4, 4))


def _whole_book(record: Fields, donor: Fields, rng: Random) -> _Pair:
    if record["type"] not in ("chapter", "paper-conference") or "container-title" not in record:
        return _same_volume(record, donor, rng)
    book = {key: record[key] for key in ("issued", "publisher", "publisher-place") if key in record}
    return record, book | {
        "type": "book",
        "title": record["container-title"],
        "editor": record.get("editor", record["author"]),
    }


def _reworded(record: Fields, donor: Fields, count: int, rng: Random) -> str:
    words, spare = record["title"].split(), [word for word in donor["title"].split() if len(word) > 3] or ["models"]
    places = [place for place, word in enumerate(words) if len(word) > 3] or [0]
    for place in rng.sample(places, min(count, len(places))):
        words[place] = rng.choice(spare)
    return " ".join(words)


_KINDS: tuple[tuple[Callable[[Fields, Fields, Random], _Pair], float], ...] = (
    (_version, 4),
    (_part, 1.5),
    (_notice, 1.5),
    (_column, 1),
    (_yearly, 0.7),
    (_same_volume, 3),
    (_same_authors, 1.5),
    (_other_work, 2),
    (_same_pages, 0.7),
    (_sister, 1.5),
    (_neighbour, 1.5),
    (_in_a_series, 1.5),
    (_same_issue, 2),
    (_abstract, 1.5),
    (_thesis, 0.6),
    (_update, 0.3),
    (_namesake, 1),
    (_whole_book, 0.7),
)
