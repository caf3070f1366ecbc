"""The JSON API for reading. The pages show the results of these same functions."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from sqlalchemy import Connection
from starlette.convertors import StringConvertor, register_url_convertor

from citedb.errors import UsageError
from citedb.mining.catalogue import REPORTS, run_report
from citedb.mining.duplicates import REVIEWED, likely_duplicates
from citedb.mining.question import Answer, Question, question_for
from citedb.store.bulk import storable
from citedb.store.read import browsing, browsing_lists
from citedb.store.read import details as reads
from citedb.store.read.descriptors import identifiers_by_scheme
from citedb.store.read.details import Details
from citedb.store.read.entities import entities_of_paper, entity_details, find_entity
from citedb.store.read.ids import NotFoundError, find
from citedb.store.read.mentions import mention_for
from citedb.store.read.review import review_queue
from citedb.web import shapes
from citedb.web.files import is_pdf, stored_copy
from citedb.web.metadata import bibtex_of
from citedb.web.site import WITH_MODELS, WITH_REPORTS, Db, Id, Page, TheSite, Words

router = APIRouter()

MOST_PASTED = 200
_LISTED = 200
_ENTITY_PAPERS = 30

Plural = Literal["people", "venues", "institutions", "grants"]
Reviewed = Literal["people", "venues", "institutions", "entities"]
KIND_OF: dict[Plural, str] = {"people": "person", "venues": "venue", "institutions": "institution", "grants": "grant"}
PLURAL_OF = {kind: plural for plural, kind in KIND_OF.items()}
_Name = Annotated[str, Query(pattern=shapes.NAME)]


class _Kinds(StringConvertor):
    regex = "|".join(KIND_OF)


register_url_convertor("entities", _Kinds())


def _filters(connection: Db, years: Words = "", venue: Words = "", person: Words = "") -> Question:
    return question_for(connection, years.strip(), venue.strip(), person.strip())


Filters = Annotated[Question, Depends(_filters)]


def _filter_names(connection: Connection, question: Question) -> dict[str, str | None]:
    ids = {"person": question.person_id, "venue": question.venue_id}
    return {kind: browsing_lists.entity_names(connection, kind, [i]).get(i) for kind, i in ids.items() if i}


@router.get("/search", response_model=shapes.Results, tags=["Papers"])
def search(
    connection: Db,
    filters: Filters,
    q: Words = "",
    full_text: bool = False,
    sort: browsing_lists.Order = "relevance",
    page: Page = 1,
) -> Details:
    """Papers that have every word. Write `years` as 2015, 2010-2020 or 2010-, and a venue or person by name or id."""
    found = browsing_lists.find_papers(connection, q, filters.chosen(), full_text, sort, page)
    return found | {"filters": _filter_names(connection, filters)}


@router.get("/papers/{paper_id}", response_model=shapes.Paper, tags=["Papers"])
def paper(
    paper_id: Id, connection: Db, site: TheSite, cited_by: Page = 1, references: Page = 1, mentions: Page = 1
) -> Details:
    """A paper with all that its page shows. The parameters choose a page of each list. An old id is followed."""
    found = browsing.paper_row(connection, find(connection, paper_id).id)
    own = found["id"]
    copies = (
        (row, stored_copy(connection, site.settings, row["sha256"])) for row in browsing.full_texts(connection, own)
    )
    return found | {
        **entities_of_paper(connection, own),
        "identifiers": identifiers_by_scheme(connection, own),
        "byline": browsing.byline(connection, found),
        "bibtex": bibtex_of(connection, own, found["record"]),
        "documents": [row | {"is_pdf": is_pdf(path)} for row, path in copies if path],
        "citations_by_year": browsing.citations_by_year(connection, own),
        "cited_by": browsing.cited_by(connection, found, cited_by),
        "references": browsing.references(connection, own, references),
        "mentions": browsing.mentions_of(connection, own, mentions),
        "versions": browsing.versions(connection, found),
        "related": browsing.related(connection, found),
    }


@router.post("/match", response_model=list[shapes.Match], dependencies=WITH_MODELS, tags=["Papers"])
def match(pasted: shapes.Pasted, connection: Db, site: TheSite) -> list[Details]:
    """Parses references and finds the paper of each. Nothing is stored."""
    texts = site.services.split_list(storable(pasted.text) or "")
    if len(texts) > MOST_PASTED:
        raise UsageError(f"these are {len(texts):,} references; paste at most {MOST_PASTED}")
    rows = site.services.match(connection, texts)
    named = browsing.briefs(connection, {row["paper_id"] for row in rows} - {None})
    return [row | {"paper": named.get(row["paper_id"])} for row in rows]


@router.get("/compare", dependencies=WITH_MODELS, tags=["Curation"])
def compare(first: _Name, second: _Name, connection: Db, site: TheSite) -> Details:
    """Two papers or mentions, and the model's reasons for taking them for one paper or for two."""
    sides = [reads.details(connection, name, 0) | {"name": name} for name in (first, second)]
    if any(side["is"] == "document" for side in sides):
        raise UsageError("only papers and mentions can be compared")
    explanation = site.services.explain(*(mention_for(connection, name) for name in (first, second)))
    return {"first": sides[0], "second": sides[1], "explanation": explanation}


@router.get("/review", tags=["Curation"])
def review(connection: Db, site: TheSite) -> list[Details]:
    """The close calls that nobody has settled, the most doubtful first; at most 200."""
    queue = site.cached(connection, review_queue, _LISTED)
    return [doubt._asdict() | {"is_together": doubt.is_together, "reason": doubt.reason} for doubt in queue]


@router.get("/review/{what}", dependencies=WITH_REPORTS, tags=["Curation"])
def review_entities(what: Reviewed, connection: Db, site: TheSite) -> list[Details]:
    """Likely duplicates, with those first whose merging would change most; at most 200."""
    return [pair.plain() for pair in site.cached(connection, likely_duplicates, REVIEWED[what], _LISTED)]


@router.get("/decisions", response_model=shapes.Paged[Details], tags=["Curation"])
def decisions(connection: Db, page: Page = 1) -> Details:
    """What curators have decided, the latest first."""
    return browsing_lists.decision_history(connection, page)


@router.get("/status", tags=["Reports"])
def status(connection: Db, site: TheSite) -> Details:
    """Counts, and the latest runs."""
    return site.cached(connection, reads.status)


@router.get("/reports", tags=["Reports"])
def reports() -> dict[str, str]:
    """The names of the reports, and what each answers."""
    return {name: entry.description for name, entry in REPORTS.items()}


def answer(
    name: str,
    connection: Db,
    site: TheSite,
    filters: Filters,
    paper: Words = "",
    without_self: bool = False,
    by_work: bool = False,
    limit: Annotated[int | None, Query(ge=1, le=500)] = None,
) -> Details:
    if name not in REPORTS:
        raise NotFoundError(f"there is no report {name}")
    paper_id = question_for(connection, paper=paper.strip()).paper_id
    limit = REPORTS[name].limit(limit, usual=25)
    question = replace(filters, paper_id=paper_id, without_self=without_self, by_work=by_work, limit=limit)
    is_unasked = name == "suggest" and paper_id is None
    found = Answer(()) if is_unasked else site.cached(connection, run_report, name, question)
    table = {"columns": list(found.columns), "rows": found.dicts(), "filters": _filter_names(connection, filters)}
    return table | {"chart": found.chart}


Answered = Annotated[Details, Depends(answer)]


@router.get("/reports/{name}", response_model=shapes.Report, dependencies=WITH_REPORTS, tags=["Reports"])
def report(found: Answered) -> Details:
    """The rows of a report, as `citedb report` gives them."""
    return {key: value for key, value in found.items() if key != "chart"}


@router.get("/runs", response_model=shapes.Paged[Details], tags=["Documents"])
def runs(connection: Db, page: Page = 1) -> Details:
    """The history of runs, the latest first, each with its failures and their reasons."""
    return browsing_lists.run_history(connection, page)


@router.get("/documents", response_model=shapes.Paged[Details], tags=["Documents"])
def documents(connection: Db, status: Words = "", page: Page = 1) -> Details:
    """The files that were read, or those with one status, such as `failed`."""
    return browsing_lists.document_list(connection, status, page)


@router.get("/documents/{document_id}", tags=["Documents"])
def document(document_id: Id, connection: Db) -> Details:
    """A file with its first 200 mentions, and the entries of it that could not be read."""
    return reads.details(connection, f"d{document_id}", _LISTED)


@router.get("/{kinds:entities}/{entity_id}", tags=["People and venues"])
def entity(kinds: Plural, entity_id: Id, connection: Db) -> Details:
    """A person, venue, institution or grant, with its most cited papers and whom and where these have most."""
    kind = KIND_OF[kinds]
    found = entity_details(connection, find_entity(connection, f"{kind}:{entity_id}"), _LISTED)
    ids = [row["id"] for row in found["papers"]]
    named = browsing.briefs(connection, ids[:_ENTITY_PAPERS])
    found["papers"] = [named[paper_id] for paper_id in ids[:_ENTITY_PAPERS]]
    for plural in ("people", "venues"):
        others = browsing_lists.commonest(connection, KIND_OF[plural], ids, 11)
        found[plural] = [other for other in others if plural != kinds or other["id"] != found["id"]][:10]
    return found
