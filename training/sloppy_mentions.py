"""A paper as people and databases really give it: with fields left out, misremembered, cut short or run together."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from citedb.records import Fields, as_record, family_name, full_name, year_of
from training.edit_variants import mistype
from training.stubs import SERIES, stub_row
from training.synthetic.damage import damaged
from training.synthetic.marks import without_marks
from training.synthetic.references import marked_reference
from training.synthetic.styles import random_style

_Slip = Callable[[Fields, Fields, Random], Fields]
"""From a record, and another to borrow wrong values from."""

ORIGINS = "papers", "indexes", "searches"
"""Where a paper is met: in lists of references, in those that citation indexes export, or as databases' records."""

_ASIDES = ("Extended abstract", "Abstract", "Tutorial", "Panel", "Invited talk", "Preliminary version", "Demo")


def sloppy_row(paper: Fields, donor: Fields, rng: Random, origin: str) -> dict[str, Any]:
    """A row with a `text`, a `record` or both. Slips come together, as some sources are far more careless."""
    is_stub = origin == "indexes" and rng.random() < 0.55
    is_record = not is_stub and (origin == "searches" or rng.random() < 0.25)
    carelessness = 0.3 if is_stub else rng.choice((0.5, 0.5, 1, 1, 4))
    if rng.random() < 0.6:
        paper = _without("DOI")(paper, donor, rng)
    for slip, chance in _SLIPS + _DATABASE_SLIPS * is_record:
        if rng.random() < chance * carelessness:
            paper = slip(paper, donor, rng)
    if is_stub:
        return stub_row(paper, donor, rng)
    if is_record:
        return _exported(paper, rng)
    style = random_style(rng, "scopus" if origin == "indexes" and rng.random() < 0.7 else None)
    while style.family == "source_line":
        style = random_style(rng)
    if style.family == "scopus" and "volume" in paper and (draw := rng.random()) < 0.3:
        paper = (_without("title", "issue") if draw < 0.25 else _online_first)(paper, donor, rng)
    return {"text": without_marks(damaged(marked_reference(paper, style, rng), rng))[0]}


def dated(record: Fields, years: int) -> Fields:
    return record | {"issued": {"date-parts": [[(year_of(as_record(record)) or 2000) + years]]}}


def _without(*keys: str) -> _Slip:
    return lambda record, _, __: {key: value for key, value in record.items() if key not in keys}


def _changed(key: str, change: Callable[[Any, Random], Any]) -> _Slip:
    return lambda record, _, rng: record | {key: change(record[key], rng) or record[key]} if key in record else record


def _borrowed(key: str) -> _Slip:
    return lambda record, donor, _: record | {key: donor[key]} if key in record and key in donor else record


def _wrong_digit(value: str, rng: Random) -> str:
    place = rng.randrange(len(value))
    return value[:place] + str(rng.randrange(10)) + value[place + 1 :] if value[place].isdecimal() else value


def _main_title(title: str, _: Random) -> str:
    return main if len(main := title.partition(": ")[0]) > 15 else title


def _without_a_word(text: str, rng: Random) -> str:
    words = text.split()
    if len(words) > 4:
        del words[rng.randrange(len(words) - 1)]
    return " ".join(words)


def _with_a_word(title: str, rng: Random) -> str:
    words = title.split()
    words.insert(rng.randrange(len(words)), rng.choice(("the", "of", "on", "new", "towards", "using", "general")))
    return " ".join(words)


def _cut_short(text: str, rng: Random) -> str:
    words = text.split()
    return " ".join(words[: rng.randint(max(len(words) // 2, 4), max(len(words), 4))])


def _acronym(venue: str, rng: Random) -> str:
    if given := [word for word in re.findall(r"\b[A-Z]{3,}\b", venue) if word not in ("IEEE", "ACM")]:
        return rng.choice(("{}", "Proc. {}")).format(given[-1]) if not venue.isupper() else venue
    initials = "".join(word[0] for word in venue.split() if word[0].isupper() and word != "Proceedings")
    return initials if 3 <= len(initials) <= 6 else venue


def _misspelt_name(names: list[Any], rng: Random) -> list[Any]:
    place = rng.randrange(len(names))
    return [*names[:place], names[place] | {"family": mistype(family_name(names[place]), rng)}, *names[place + 1 :]]


def _online_first(record: Fields, donor: Fields, rng: Random) -> Fields:
    return _without("volume", "issue", "page")(dated(record, -rng.randint(0, 1)), donor, rng)


def _in_press(record: Fields, donor: Fields, rng: Random) -> Fields:
    return _online_first(record, donor, rng) | {"note": rng.choice(("To appear", "In press", "Forthcoming"))}


def _misdated(record: Fields, _: Fields, rng: Random) -> Fields:
    return dated(record, rng.choice((-1, 1) * 5 + (2, -2, 3, -4, 5, 10)))


def _copied_from_a_neighbour(record: Fields, donor: Fields, rng: Random) -> Fields:
    """The eye slips to the next entry of a list for the year and the pages."""
    is_placed = "volume" in record and "issue" in record
    return _borrowed("page")(dated(record, rng.randint(-6, 6)), donor, rng) if is_placed else record


def _by_its_series(record: Fields, _: Fields, __: Random) -> Fields:
    if record["type"] != "paper-conference":
        return record
    own = Random(record.get("container-title", ""))
    placed = {"type": "article-journal", "container-title": own.choice(SERIES), "volume": str(own.randint(1, 4000))}
    return {key: value for key, value in record.items() if key != "container-title-short"} | placed


def _pinpointed(record: Fields, _: Fields, rng: Random) -> Fields:
    first = rng.randint(1, 400)
    return record | {"page": f"{first}-{first + rng.randint(1, 50)}"} if record["type"] == "book" else record


def _reprinted(record: Fields, _: Fields, rng: Random) -> Fields:
    return dated(record, rng.randint(-4, 4)) if record["type"] == "book" else record


def _names_in_title(record: Fields, _: Fields, rng: Random) -> Fields:
    first, *others = record.get("author") or [{}]
    names = ", ".join(map(full_name, others[:3]))
    return record | {"author": [first], "title": f"{names}. {record['title']}"} if others else record


def _translated(record: Fields, donor: Fields, rng: Random) -> Fields:
    if "volume" in record and "-" in record.get("page", ""):
        for key in rng.choice((["title"], ["container-title"], ["title", "container-title"])):
            record = _borrowed(key)(record, donor, rng)
    return record


def _with_translation(record: Fields, donor: Fields, _: Random) -> Fields:
    return record | {"title": f"{record['title']} [{donor['title']}]"}


def _misremembered(record: Fields, donor: Fields, rng: Random) -> Fields:
    """Only where the volume and page still tell the paper."""
    if "volume" not in record or "page" not in record:
        return record
    words = record["title"].split()
    for _ in range(rng.randint(1, 2)):
        words[rng.randrange(len(words))] = rng.choice(donor["title"].split())
    return (
        record
        | {"title": " ".join(words)}
        | ({"page": _shifted_pages(record["page"], rng)} if rng.random() < 0.3 else {})
    )


def _shifted_pages(pages: str, rng: Random) -> str:
    return re.sub(r"\d+", lambda found: str(abs(int(found[0]) + rng.randint(-3, 3))), pages)


def _exported(paper: Fields, rng: Random) -> dict[str, Any]:
    """As a database or a repository gives it, or as a paper's own first page does."""
    if "DOI" in paper and rng.random() < 0.03:
        return {"record": {"DOI": paper["DOI"]}}
    record = {key: value for key, value in paper.items() if key not in ("id", "container-title-short")}
    if rng.random() < 0.3 and "container-title-short" in paper:
        record["container-title"] = paper["container-title-short"]
    if rng.random() < 0.2 and "author" in record:
        record["author"] = [{"literal": full_name(name)} for name in record["author"]]
    if rng.random() < 0.6:
        return {"record": record}
    is_header = rng.random() < 0.6
    more = rng.sample(("issued", "DOI", "container-title"), rng.randint(0, 3)) if is_header else ["issued", "type"]
    record = {key: record[key] for key in ("title", "author", "editor", *more) if key in record}
    return {"record": record, "kind": "header" if is_header else "record"}


_SLIPS: list[tuple[_Slip, float]] = [
    (_without("page"), 0.08),
    (_without("issue"), 0.15),
    (_without("volume"), 0.03),
    (_without("publisher", "publisher-place"), 0.06),
    (_without("number"), 0.15),
    (_without("container-title", "container-title-short", "volume", "issue", "page", "publisher", "number"), 0.015),
    (_changed("title", mistype), 0.04),
    (_changed("title", _main_title), 0.08),
    (_changed("title", _without_a_word), 0.03),
    (_changed("title", _with_a_word), 0.02),
    (_changed("title", lambda title, rng: f"{title} ({rng.choice(_ASIDES)})"), 0.01),
    (_changed("container-title", _acronym), 0.06),
    (_changed("container-title", _without_a_word), 0.05),
    (_changed("author", lambda names, rng: rng.sample(names, len(names) - rng.randint(0, 1))), 0.025),
    (_changed("author", _misspelt_name), 0.04),
    *((_changed(key, _wrong_digit), 0.015) for key in ("volume", "issue", "page", "number")),
    (_changed("DOI", lambda doi, rng: doi[: rng.randint(9, max(len(doi), 9))]), 0.03),
    (_misremembered, 0.02),
    (_changed("page", _shifted_pages), 0.02),
    (_borrowed("page"), 0.004),
    (_borrowed("publisher"), 0.02),
    (_misdated, 0.03),
    (_copied_from_a_neighbour, 0.025),
    (_by_its_series, 0.06),
    (_pinpointed, 0.15),
    (_reprinted, 0.06),
    (_in_press, 0.02),
    (_translated, 0.01),
    (_with_translation, 0.004),
]
_DATABASE_SLIPS: list[tuple[_Slip, float]] = [
    (_without("author"), 0.02),
    (_without("issued"), 0.04),
    (_borrowed("issue"), 0.04),
    (_changed("title", _cut_short), 0.04),
    (_changed("title", lambda title, rng: title.replace(" ", "", rng.randint(1, 5))), 0.02),
    (_changed("container-title", _cut_short), 0.08),
    (_names_in_title, 0.02),
]
