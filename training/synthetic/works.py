"""Draws a work to cite. Records lack much that references carry, and whole kinds of work, so these are made up."""

from random import Random

from citedb.records import Fields, as_record, year_of
from citedb.records.text import words
from training.synthetic.details import FILLERS, one_of, random_body
from training.synthetic.library import Library
from training.synthetic.scripts import LANGUAGES, in_script
from training.synthetic.styles import Style

_KINDS = {
    "article-journal": 50.0,
    "paper-conference": 13.0,
    "book": 12.0,
    "chapter": 9.0,
    "thesis": 2.5,
    "report": 3.0,
    "article": 3.0,
    "webpage": 3.0,
    "manuscript": 0.8,
    "article-newspaper": 0.8,
    "software": 0.8,
    "dataset": 0.6,
    "patent": 0.6,
    "standard": 0.5,
    "legal_case": 0.3,
}
_BOOKISH = _KINDS | {"book": 45.0, "chapter": 25.0, "paper-conference": 3.0, "article": 0.5}
_KINDS_OF_FAMILY = {
    **dict.fromkeys(("chicago", "linguistics", "footnote", "continental", "abnt"), _BOOKISH),
    **dict.fromkeys(("ieee", "bibtex", "acm", "lncs"), _KINDS | {"paper-conference": 55.0, "article": 9.0}),
    **dict.fromkeys(("vancouver", "nature", "chemistry", "astronomy", "iop"), _KINDS | {"article-journal": 200.0}),
    "physics": _KINDS | {"article-journal": 150.0, "article": 18.0},
    "law": _BOOKISH | {"legal_case": 30.0},
    "source_line": {"article-journal": 9.0, "paper-conference": 1.0},
}
_REAL_TYPES = ("article-journal", "paper-conference", "book", "chapter", "thesis", "report", "article")
_REMARKS = """in Russian; in Chinese; in Japanese; in German; in French with English summary; to appear;
    in press; abstract; Special issue; Original work published 1923; Reprinted in 1988; electronic;
    and references therein; Paper I; Review; Suppl; 2 vols;
    Extended version; With an appendix by the author; Invited talk; Best paper award; forthcoming"""
_GROUPS = ("Collaboration", "Collaboration", "Consortium", "Study Group", "Investigators", "Working Group", "Team")


def random_work(library: Library, style: Style, rng: Random) -> Fields:
    """A record of a kind, and in a language, that suits the style."""
    weights = _KINDS_OF_FAMILY.get(style.family, _KINDS)
    kind = rng.choices(list(weights), list(weights.values()))[0]
    language = style.language if rng.random() < 0.8 else "en"
    if language == "en" and rng.random() < 0.03:
        language = rng.choice(("de", "fr", "es"))
    record = library.draw(language, kind if kind in _REAL_TYPES else rng.choice(_REAL_TYPES), rng)
    if kind not in _REAL_TYPES:
        record = {key: record[key] for key in ("title", "author", "issued") if key in record} | {"type": kind}
    _vary_authors(record, library, rng)
    _vary_date(record, rng)
    _add_extras(record, rng)
    if record["type"] in FILLERS:
        FILLERS[record["type"]](record, library, rng)
    return in_script(record, style.language, rng) if style.language in LANGUAGES else record


def _vary_authors(record: Fields, library: Library, rng: Random) -> None:
    draw = rng.random()
    is_grey = record["type"] in ("webpage", "report", "standard", "software", "dataset")
    if draw < (0.4 if is_grey else 0.012):
        record["author"] = [random_body(library, rng)]
    elif draw < (0.5 if is_grey else 0.018):
        record.pop("author", None)
    elif draw > 0.975:
        word = rng.choice(record["title"].split()).strip(":,.")
        topic = " ".join(record["title"].title().split()[-3:])
        name = rng.choice(
            (word.upper()[:6], word.upper()[:6], word.title(), f"{word.title()} {rng.randint(2, 300)}", topic)
        )
        group = {"literal": f"{name} {rng.choice(_GROUPS)}"}
        record["author"] = [*record.get("author", [])[: rng.choice((0, 0, 1, 3, 12, 12))], group]
    elif draw > 0.85 and record["type"] == "book" and "author" in record:
        record["editor"] = record.pop("author")
    record["repeated"] = rng.random() < 0.15


def _vary_date(record: Fields, rng: Random) -> None:
    year = year_of(as_record(record)) or 2000
    if rng.random() < 0.3:
        year = min(max(year + rng.randint(-40, 8), 1600), 2027)
    is_dated = record["type"] in ("article-newspaper", "patent") or rng.random() < 0.5
    record["issued"] = {"date-parts": [[year, rng.randint(1, 12), rng.randint(1, 27)] if is_dated else [year]]}
    draw = rng.random()
    if draw < 0.04:
        record["year-suffix"] = rng.choice("aabbc")
    elif draw > (0.7 if record["type"] == "webpage" else 0.99):
        del record["issued"]
        record["undated"] = rng.random() < 0.4


def _add_extras(record: Fields, rng: Random) -> None:
    """Templates print these only now and then."""
    serial = rng.getrandbits(40)
    slug = words(record["title"][:50]) or ["index"]
    site = f"{('https://www.', 'http://www.', 'https://', 'http://', 'www.')[serial % 5]}{slug[-1]}"
    path = ("/".join(slug[:2]), "-".join(slug) + ".html", f"files/{serial % 9999}.pdf", "", f"view?id={serial % 999}")
    record["URL"] = f"{site}.{('org', 'com', 'edu', 'gov', 'ac.uk', 'de', 'io')[serial % 7]}/{path[serial // 7 % 5]}"
    record["note"] = one_of(_REMARKS, rng)
    record["locator"] = f"{serial % 400 + 1}" + (f"-{serial % 400 + 9}" if serial % 3 else "")
    if serial % 11 < 7:
        record["accessed"] = {"date-parts": [[2003 + serial % 23, 1 + serial % 12, 1 + serial % 29]]}
