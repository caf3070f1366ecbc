"""Draws a work to cite. Records lack much that references carry, and whole kinds of work, so these are made up."""

from collections.abc import Callable
from random import Random

from citedb.records import Record, year_of
from citedb.text import words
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
_STATUSES = ("in press", "in press", "submitted", "to appear", "forthcoming", "accepted", "Advance online publication")
_UNPUBLISHED = """unpublished; Unpublished manuscript; private communication; personal communication; in preparation;
    Manuscript submitted for publication; preprint; Preprint; to be published; Mimeo; Ms; submitted"""
_ARCHIVES = ("hep-th", "hep-ph", "astro-ph", "cond-mat", "quant-ph", "gr-qc", "math", "nucl-th", "math.AG", "cs.CL")
_PAPERS = """The New York Times; The Guardian; Washington Post; Le Monde; The Economist; Wall Street Journal; BBC News;
    Financial Times; Der Spiegel; El País; Los Angeles Times; The Atlantic; Reuters; The Times; Wired"""
_REPOSITORIES = ("Zenodo", "Dryad Digital Repository", "figshare", "Harvard Dataverse", "PANGAEA", "Mendeley Data")
_REPORTERS = ("U.S.", "F.2d", "F.3d", "F. Supp.", "S. Ct.", "N.E.2d", "AC", "WLR", "All ER", "QB", "CLR", "S.C.R.")
_PATENTS = ("US Patent", "U.S. Patent", "U.S. Pat.", "European Patent EP", "Patent WO", "Japanese Patent", "US patent")
_STANDARDS = ("RFC", "ISO", "ISO/IEC", "IEEE Std", "ASTM Standard", "ITU-T Recommendation", "3GPP TS", "DIN EN")
_GROUPS = ("Collaboration", "Collaboration", "Consortium", "Study Group", "Investigators", "Working Group", "Team")


def random_work(library: Library, style: Style, rng: Random) -> Record:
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
    if record["type"] in _FILLERS:
        _FILLERS[record["type"]](record, library, rng)
    return in_script(record, style.language, rng) if style.language in LANGUAGES else record


def _one_of(choices: str, rng: Random) -> str:
    return rng.choice(choices.split(";")).strip()


def _body(library: Library, rng: Random) -> Record:
    body = rng.choice(library.organisations) if library.organisations else {"name": "National Research Council"}
    acronym = (body.get("acronyms") or [""])[0]
    forms = (body["name"], body["name"], body["name"], acronym, f"{body['name']} ({acronym})")
    return {"literal": rng.choice(forms) if acronym else body["name"]}


def _vary_authors(record: Record, library: Library, rng: Random) -> None:
    draw = rng.random()
    is_grey = record["type"] in ("webpage", "report", "standard", "software", "dataset")
    if draw < (0.4 if is_grey else 0.012):
        record["author"] = [_body(library, rng)]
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


def _vary_date(record: Record, rng: Random) -> None:
    year = year_of(record) or 2000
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


def _add_extras(record: Record, rng: Random) -> None:
    """Templates print these only now and then."""
    serial = rng.getrandbits(40)
    slug = words(record["title"][:50]) or ["index"]
    site = f"{('https://www.', 'http://www.', 'https://', 'http://', 'www.')[serial % 5]}{slug[-1]}"
    path = ("/".join(slug[:2]), "-".join(slug) + ".html", f"files/{serial % 9999}.pdf", "", f"view?id={serial % 999}")
    record["URL"] = f"{site}.{('org', 'com', 'edu', 'gov', 'ac.uk', 'de', 'io')[serial % 7]}/{path[serial // 7 % 5]}"
    record["note"] = _one_of(_REMARKS, rng)
    record["locator"] = f"{serial % 400 + 1}" + (f"-{serial % 400 + 9}" if serial % 3 else "")
    if serial % 11 < 7:
        record["accessed"] = {"date-parts": [[2003 + serial % 23, 1 + serial % 12, 1 + serial % 29]]}


def _borrow(record: Record, key: str, chance: float, kind: str, library: Library, rng: Random) -> None:
    if key not in record and rng.random() < chance and (pool := library.pools[kind, key]):
        record[key] = rng.choice(pool)


def _forget(record: Record, rng: Random, **chances: float) -> None:
    for key, chance in chances.items():
        if rng.random() < chance:
            record.pop(key.replace("_", "-"), None)


def _page_range(rng: Random) -> str:
    first = 1 + int(rng.expovariate(1 / 400))
    return f"{first}-{first + rng.randint(1, 30)}"


def _eprint(record: Record, rng: Random) -> None:
    archive, month = rng.choice(_ARCHIVES), f"{rng.randint(1, 12):02}"
    if rng.random() < 0.3:
        record["arxiv"] = f"{archive}/{rng.randint(92, 106) % 100:02}{month}{rng.randint(1, 300):03}"
        return
    year = rng.randint(7, 26)
    version = rng.choice(("", "", "", "", "v1", "v2"))
    record["arxiv"] = f"{year:02}{month}.{rng.randint(1, 9999):0{5 if year > 14 else 4}}{version}"
    record["subject"] = archive


def _article(record: Record, library: Library, rng: Random) -> None:
    serial = rng.getrandbits(40)
    if library.journals and rng.random() < 0.35:
        journal = rng.choice(library.journals)
        record["container-title"], record["container-title-short"] = journal["name"], journal["abbreviation"]
    if (name := record.get("container-title", "")).startswith("IEEE ") and serial % 8 == 0:
        kind, on, subject = name.partition(" on ")
        record["container-title"] = f"{subject}, {kind} on" if on else f"{name[5:]}, IEEE"
    if serial % 10:
        record.setdefault("volume", str(1 + serial % 97))
        if "page" not in record or (serial % 3 == 0 and "-" not in record["page"]):
            record["page"] = _page_range(rng)
    _forget(record, rng, issue=0.3, page=0.02, volume=0.01, DOI=0.15)
    record |= {"PMID": str(1_000_000 + serial % 38_000_000), "ISSN": f"{serial % 9999:04}-{serial % 9973:04}"}
    record |= {"mr": f"MR{serial % 3_999_999:07}", "epub": f"Epub {2005 + serial % 20} Mar {1 + serial % 28}"}
    if serial % 7 < 3:
        record["PMCID"] = f"PMC{1_000_000 + serial % 8_999_999}"
    _borrow(record, "publisher-place", 0.5, "book", library, rng)
    record["city"] = record.pop("publisher-place", "")
    draw = rng.random()
    if draw < 0.02:
        _forget(record, rng, volume=1, issue=1, page=1)
        if serial % 3:
            record["status"] = rng.choice(_STATUSES)
        else:
            record["sent_to"] = rng.choice(("submitted to", "to appear in", "to be published in", "accepted by"))
    elif draw < 0.06:
        cue = rng.choice(("Erratum ibid.", "Erratum-ibid.", "Erratum:", "erratum, ibid.", "Addendum ibid.", "E:"))
        form = rng.choice(("{} {}, {} ({})", "{0} {1} ({3}) {2}"))
        record["erratum"] = form.format(cue, 1 + serial % 300, 1 + serial % 1999, (year_of(record) or 1990) + 1)
    elif draw < 0.075:
        record["issue"] = rng.choice(("Suppl 1", "Suppl. 2", "Pt 3", "1-2", "3/4", "5–6", "4 Suppl", "S1", "1/2"))
    elif draw < 0.083:
        record["volume"] = rng.choice(
            ("II", "IV", "XII", "XXIII", "LVI", "IX", "XLV", "12A", "34-35", "IT-14", "AC-23")
        )
    elif draw < 0.11:
        record["page"] = rng.choice(("e{}", "L{}", "R{}", "A{}", "S{0}-S{0}9", "e100{}", "0{}01")).format(serial % 999)
    if draw > 0.5:
        _eprint(record, rng)


def _meeting(record: Record, library: Library, rng: Random) -> None:
    _borrow(record, "publisher-place", 0.3, "paper-conference", library, rng)
    _forget(record, rng, editor=0.75, publisher=0.55, publisher_place=0.5, page=0.2, collection_title=0.3, DOI=0.4)


def _book(record: Record, library: Library, rng: Random) -> None:
    _borrow(record, "publisher", 0.95, "book", library, rng)
    _borrow(record, "publisher-place", 0.75, "book", library, rng)
    _forget(record, rng, collection_title=0.5, publisher_place=0.1)
    if rng.random() < 0.08:
        _borrow(record, "collection-title", 1, "book", library, rng)
        record.setdefault("volume", str(rng.randint(1, 300)))
    if rng.random() < 0.15 and "publisher" in record:
        first = record["publisher"].split()[0].rstrip(",")
        record["publisher"] = record["publisher"] if first == "The" or first.startswith("Univ") else first
    serial = rng.getrandbits(40)
    record["ISBN"] = f"{('978-', '')[serial % 2]}{serial % 4}-{serial % 997:03}-{serial % 99991:05}-{serial % 9}"
    record["number-of-pages"] = str(60 + serial % 700)
    if rng.random() < 0.12:
        record["edition"] = str(2 + serial % 5)
    if rng.random() < 0.03:
        _borrow(record, "editor", 1, "chapter", library, rng)
    if rng.random() < 0.05:
        record["translator"] = library.draw("en", "book", rng).get("author", [])[:2]


def _chapter(record: Record, library: Library, rng: Random) -> None:
    _book(record, library, rng)
    _borrow(record, "editor", 0.8, "chapter", library, rng)
    if rng.random() < 0.8:
        record.setdefault("page", _page_range(rng))


def _report(record: Record, library: Library, rng: Random) -> None:
    if "publisher" not in record or rng.random() < 0.3:
        record["publisher"] = _body(library, rng)["literal"]


def _preprint(record: Record, library: Library, rng: Random) -> None:
    other = library.draw("en", rng.choice(("article-journal", "paper-conference")), rng)
    record |= {key: other[key] for key in ("title", "author") if key in other}
    if rng.random() < 0.15:
        server = rng.choice(("bioRxiv", "bioRxiv", "medRxiv", "ChemRxiv", "PsyArXiv", "SSRN"))
        number = f"{rng.randint(2019, 2026)}.0{rng.randint(1, 9)}.{rng.randint(10, 28)}.{rng.randint(100000, 999999)}"
        record |= {"type": "article-journal", "container-title": server, "DOI": f"10.1101/{number}"}
    else:
        record.pop("number", None)
        _eprint(record, rng)
        record["URL"] = f"https://arxiv.org/abs/{record['arxiv']}"


def _web_page(record: Record, library: Library, rng: Random) -> None:
    record["title"] = " ".join(record["title"].split()[: rng.randint(2, 12)]).rstrip(":,")
    if rng.random() < 0.3:
        record["container-title"] = rng.choice((_one_of(_PAPERS, rng), _body(library, rng)["literal"], "Wikipedia"))


def _software(record: Record, library: Library, rng: Random) -> None:
    name = rng.choice(words(record["title"]) or ["tool"])
    record["title"] = rng.choice((f"{name}: {record['title']}", name.title(), f"{name.upper()} user's guide"))
    cue = rng.choice(("Version", "version", "R package version", "Release", "v"))
    record |= {"version": f"{cue} {rng.randint(0, 12)}.{rng.randint(0, 9)}", "genre": "Computer software"}
    if rng.random() < 0.5:
        record["URL"] = rng.choice(("https://github.com/{0}/{0}", "https://CRAN.R-project.org/package={}")).format(name)
    else:
        _report(record, library, rng)
        _borrow(record, "publisher-place", 0.7, "report", library, rng)


def _dataset(record: Record, library: Library, rng: Random) -> None:
    record |= {"genre": rng.choice(("Data set", "Dataset", "dataset", "Data file")), "version": "Version 2"}
    record |= {"publisher": rng.choice(_REPOSITORIES), "DOI": f"10.5281/zenodo.{rng.randint(10_000, 9_999_999)}"}


def _patent(record: Record, library: Library, rng: Random) -> None:
    number = rng.choice(("{:,}", "{:,}", "{}", "{} B2", "{} A1")).format(rng.randint(2_000_000, 11_000_000))
    record |= {"genre": rng.choice(_PATENTS), "number": number}


def _standard(record: Record, library: Library, rng: Random) -> None:
    record["genre"] = f"{rng.choice(_STANDARDS)} {rng.randint(100, 9999)}{rng.choice(('', '', '-1', ':2015', '.3'))}"
    _report(record, library, rng)


def _news(record: Record, library: Library, rng: Random) -> None:
    paper = _one_of(_PAPERS, rng)
    record |= {"container-title": paper, "container-title-short": paper, "page": f"{rng.choice(('A', 'B', ''))}7"}


def _lawsuit(record: Record, library: Library, rng: Random) -> None:
    people = [name["family"] for name in record.pop("author", []) if "family" in name]
    parties = rng.sample([*people[:2], _body(library, rng)["literal"], rng.choice(("United States", "State", "R"))], 2)
    reporter = rng.choice(_REPORTERS)
    record |= {"title": rng.choice((" v. ", " v. ", " v ")).join(parties), "page": str(rng.randint(1, 1400))}
    record |= {"container-title": reporter, "container-title-short": reporter, "volume": str(rng.randint(1, 600))}


def _manuscript(record: Record, library: Library, rng: Random) -> None:
    record["unpublished"] = _one_of(_UNPUBLISHED, rng)
    _borrow(record, "publisher", 0.3, "thesis", library, rng)


_FILLERS: dict[str, Callable[[Record, Library, Random], None]] = {
    "article-journal": _article,
    "paper-conference": _meeting,
    "book": _book,
    "chapter": _chapter,
    "report": _report,
    "article": _preprint,
    "webpage": _web_page,
    "software": _software,
    "dataset": _dataset,
    "patent": _patent,
    "standard": _standard,
    "article-newspaper": _news,
    "legal_case": _lawsuit,
    "manuscript": _manuscript,
}
