"""Fills in what references to each kind of work carry and records lack."""

from collections.abc import Callable
from random import Random

from citedb.records import Fields, as_record, year_of
from citedb.records.text import words
from training.synthetic.library import Library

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


def one_of(choices: str, rng: Random) -> str:
    return rng.choice(choices.split(";")).strip()


def random_body(library: Library, rng: Random) -> Fields:
    body = rng.choice(library.organisations) if library.organisations else {"name": "National Research Council"}
    acronym = (body.get("acronyms") or [""])[0]
    forms = (body["name"], body["name"], body["name"], acronym, f"{body['name']} ({acronym})")
    return {"literal": rng.choice(forms) if acronym else body["name"]}


def _borrow(record: Fields, key: str, chance: float, kind: str, library: Library, rng: Random) -> None:
    if key not in record and rng.random() < chance and (pool := library.pools[kind, key]):
        record[key] = rng.choice(pool)


def _forget(record: Fields, rng: Random, **chances: float) -> None:
    for key, chance in chances.items():
        if rng.random() < chance:
            record.pop(key.replace("_", "-"), None)


def _page_range(rng: Random) -> str:
    first = 1 + int(rng.expovariate(1 / 400))
    return f"{first}-{first + rng.randint(1, 30)}"


def _eprint(record: Fields, rng: Random) -> None:
    archive, month = rng.choice(_ARCHIVES), f"{rng.randint(1, 12):02}"
    if rng.random() < 0.3:
        record["arxiv"] = f"{archive}/{rng.randint(92, 106) % 100:02}{month}{rng.randint(1, 300):03}"
        return
    year = rng.randint(7, 26)
    version = rng.choice(("", "", "", "", "v1", "v2"))
    record["arxiv"] = f"{year:02}{month}.{rng.randint(1, 9999):0{5 if year > 14 else 4}}{version}"
    record["subject"] = archive


def _article(record: Fields, library: Library, rng: Random) -> None:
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
        record["erratum"] = form.format(
            cue, 1 + serial % 300, 1 + serial % 1999, (year_of(as_record(record)) or 1990) + 1
        )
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


def _meeting(record: Fields, library: Library, rng: Random) -> None:
    _borrow(record, "publisher-place", 0.3, "paper-conference", library, rng)
    _forget(record, rng, editor=0.75, publisher=0.55, publisher_place=0.5, page=0.2, collection_title=0.3, DOI=0.4)


def _book(record: Fields, library: Library, rng: Random) -> None:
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


def _chapter(record: Fields, library: Library, rng: Random) -> None:
    _book(record, library, rng)
    _borrow(record, "editor", 0.8, "chapter", library, rng)
    if rng.random() < 0.8:
        record.setdefault("page", _page_range(rng))


def _report(record: Fields, library: Library, rng: Random) -> None:
    if "publisher" not in record or rng.random() < 0.3:
        record["publisher"] = random_body(library, rng)["literal"]


def _preprint(record: Fields, library: Library, rng: Random) -> None:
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


def _web_page(record: Fields, library: Library, rng: Random) -> None:
    record["title"] = " ".join(record["title"].split()[: rng.randint(2, 12)]).rstrip(":,")
    if rng.random() < 0.3:
        record["container-title"] = rng.choice(
            (one_of(_PAPERS, rng), random_body(library, rng)["literal"], "Wikipedia")
        )


def _software(record: Fields, library: Library, rng: Random) -> None:
    name = rng.choice(words(record["title"]) or ["tool"])
    record["title"] = rng.choice((f"{name}: {record['title']}", name.title(), f"{name.upper()} user's guide"))
    cue = rng.choice(("Version", "version", "R package version", "Release", "v"))
    record |= {"version": f"{cue} {rng.randint(0, 12)}.{rng.randint(0, 9)}", "genre": "Computer software"}
    if rng.random() < 0.5:
        record["URL"] = rng.choice(("https://github.com/{0}/{0}", "https://CRAN.R-project.org/package={}")).format(name)
    else:
        _report(record, library, rng)
        _borrow(record, "publisher-place", 0.7, "report", library, rng)


def _dataset(record: Fields, library: Library, rng: Random) -> None:
    record |= {"genre": rng.choice(("Data set", "Dataset", "dataset", "Data file")), "version": "Version 2"}
    record |= {"publisher": rng.choice(_REPOSITORIES), "DOI": f"10.5281/zenodo.{rng.randint(10_000, 9_999_999)}"}


def _patent(record: Fields, library: Library, rng: Random) -> None:
    number = rng.choice(("{:,}", "{:,}", "{}", "{} B2", "{} A1")).format(rng.randint(2_000_000, 11_000_000))
    record |= {"genre": rng.choice(_PATENTS), "number": number}


def _standard(record: Fields, library: Library, rng: Random) -> None:
    record["genre"] = f"{rng.choice(_STANDARDS)} {rng.randint(100, 9999)}{rng.choice(('', '', '-1', ':2015', '.3'))}"
    _report(record, library, rng)


def _news(record: Fields, library: Library, rng: Random) -> None:
    paper = one_of(_PAPERS, rng)
    record |= {"container-title": paper, "container-title-short": paper, "page": f"{rng.choice(('A', 'B', ''))}7"}


def _lawsuit(record: Fields, library: Library, rng: Random) -> None:
    people = [name["family"] for name in record.pop("author", []) if "family" in name]
    parties = rng.sample(
        [*people[:2], random_body(library, rng)["literal"], rng.choice(("United States", "State", "R"))], 2
    )
    reporter = rng.choice(_REPORTERS)
    record |= {"title": rng.choice((" v. ", " v. ", " v ")).join(parties), "page": str(rng.randint(1, 1400))}
    record |= {"container-title": reporter, "container-title-short": reporter, "volume": str(rng.randint(1, 600))}


def _manuscript(record: Fields, library: Library, rng: Random) -> None:
    record["unpublished"] = one_of(_UNPUBLISHED, rng)
    _borrow(record, "publisher", 0.3, "thesis", library, rng)


FILLERS: dict[str, Callable[[Fields, Library, Random], None]] = {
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
