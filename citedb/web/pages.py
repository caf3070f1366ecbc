"""The pages. Each shows what a function of the JSON API returns."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Query, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from sqlalchemy import true

from citedb.records import family_name
from citedb.records.text import words
from citedb.store.read import browsing, browsing_lists
from citedb.store.read.details import Details, most_cited
from citedb.store.read.entities import entity_details, entity_named, find_entity
from citedb.store.read.ids import NotFoundError, find, is_id
from citedb.web import reading, shapes
from citedb.web.access import COOKIE, SIGNED_IN_SECONDS, own_page
from citedb.web.metadata import bibtex_of
from citedb.web.rendering import render
from citedb.web.site import WITH_MODELS, WITH_REPORTS, Db, Id, TheSite, Words

router = APIRouter(include_in_schema=False)


def _page_of(path: str, call: Callable[..., Details], name: str, first: Sequence[Any] = ()) -> None:
    """The template that is named like the call shows its result under `name`."""

    @router.get(path, dependencies=first)
    def page(request: Request, found: Annotated[Details, Depends(call)]) -> Response:
        return render(request, call.__name__, 200, **{name: found})


_page_of("/search", reading.search, "found")
_page_of("/compare", reading.compare, "pair", WITH_MODELS)
_page_of("/runs", reading.runs, "runs")
_page_of("/decisions", reading.decisions, "decisions")
_page_of("/documents", reading.documents, "documents")
_page_of("/documents/{document_id}", reading.document, "document")


@router.get("/")
def overview(request: Request, connection: Db, status: Annotated[Details, Depends(reading.status)]) -> Response:
    """The reports that may be slow arrive afterwards, as panels."""
    ids = [paper["id"] for paper in most_cited(connection, 8)]
    named = browsing.briefs(connection, ids)
    return render(request, "overview", counts=status, most_cited=[named[paper] for paper in ids])


@router.get("/papers/{paper_id}.bib")
def bibtex(paper_id: Id, connection: Db) -> Response:
    paper = browsing.paper_row(connection, find(connection, paper_id).id)
    download = {"Content-Disposition": f'attachment; filename="paper-{paper["id"]}.bib"'}
    entry = bibtex_of(connection, paper["id"], paper["record"])
    return PlainTextResponse(entry + "\n", 200, download, "application/x-bibtex")


@router.get("/papers/{paper_id}")
def paper(request: Request, paper_id: Id, found: Annotated[Details, Depends(reading.paper)]) -> Response:
    if found["id"] != paper_id:
        return _moved(request, f"/papers/{found['id']}")
    return render(request, "paper", paper=found, origin=str(request.base_url).rstrip("/"))


def _moved(request: Request, path: str) -> Response:
    """Never for good, since undoing a merge brings the old id back."""
    return RedirectResponse(f"{path}?{request.url.query}".rstrip("?"), 302)


@router.get("/papers/{paper_id}/duplicates")
def duplicates(request: Request, paper_id: Id, connection: Db, q: Words = "") -> Response:
    """Papers to merge this one with: those that a query or an id names, or else some likely ones."""
    own = browsing.paper_row(connection, find(connection, paper_id).id)
    others = browsing.briefs(connection, [int(q)] if q.strip().isdigit() and is_id(q) else [])
    for text in [q] if q.strip() else _likely_queries(own):
        found = browsing_lists.find_papers(connection, text, true(), False, "relevance", 1)
        others |= {row["id"]: row for row in found["rows"]}
    others.pop(own["id"], None)
    return render(request, "duplicates", paper=own, text=q, others=list(others.values())[: browsing.PER_PAGE])


def _likely_queries(paper: Details) -> list[str]:
    """A duplicate differs somewhere, so each query rests on other parts of the record."""
    longest = sorted(words(paper["title"] or ""), key=len, reverse=True)
    family = list(map(family_name, paper["record"].get("author", ())[:1]))
    queries = longest[:3], family + longest[:1], family + longest[1:2], [*family, str(paper["year"])]
    return [" ".join(query) for query in queries if query]


@router.get("/review", dependencies=WITH_MODELS)
def review(
    request: Request, connection: Db, site: TheSite, skip: Annotated[int, Query(ge=0)] = 0, last: Words = ""
) -> Response:
    """`last` is the pair just decided. After an undo it is asked again, wherever it has come back in the queue."""
    queue = reading.review(connection, site)
    again = [doubt for doubt in queue if set(_names_of(doubt)) == set(last.split("-"))]
    doubt = next(iter(again + queue[skip:]), None)
    pair = doubt and reading.compare(*_names_of(doubt), connection, site)
    return render(request, "review", waiting=len(queue), skip=skip, doubt=doubt, pair=pair)


@router.get("/review/{what}", dependencies=WITH_REPORTS)
def review_entities(
    request: Request,
    what: reading.Reviewed,
    connection: Db,
    site: TheSite,
    skip: Annotated[int, Query(ge=0)] = 0,
    last: Words = "",
) -> Response:
    queue = reading.review_entities(what, connection, site)
    again = [pair for pair in queue if f"{pair['first']['id']}-{pair['second']['id']}" == last]
    pair = next(iter(again + queue[skip:]), None)
    ends = ((reading.PLURAL_OF[pair["kind"]], pair[side]["id"]) for side in ("first", "second")) if pair else ()
    sides = [reading.entity(*end, connection) for end in ends]
    return render(request, "review_entities", waiting=len(queue), skip=skip, pair=pair, sides=sides)


def _names_of(doubt: Details) -> tuple[str, str]:
    return f"m{doubt['first']['id']}", f"m{doubt['second']['id']}"


@router.get("/match")
def paste_box(request: Request) -> Response:
    return render(request, "match", text="", rows=None)


@router.post("/match", dependencies=WITH_MODELS)
def matches(request: Request, connection: Db, site: TheSite, text: Annotated[str, Form()] = "") -> Response:
    return render(request, "match", text=text, rows=reading.match(shapes.Pasted(text=text), connection, site))


@router.get("/reports")
def reports(request: Request) -> Response:
    return render(request, "reports")


@router.get("/reports/{name}", dependencies=WITH_REPORTS)
def report(request: Request, name: str, answer: reading.Answered) -> Response:
    return render(request, "report", name=name, answer=answer)


@router.get("/panels/{name}", dependencies=WITH_REPORTS)
def panel(request: Request, name: str, answer: reading.Answered) -> Response:
    return render(request, "panel", name=name, answer=answer)


@router.get("/{kinds:entities}/{entity_id}")
def entity(
    request: Request,
    kinds: reading.Plural,
    entity_id: Id,
    connection: Db,
    found: Annotated[Details, Depends(reading.entity)],
    merge: Words = "",
) -> Response:
    """With `merge`, the name or id of another, the page asks whether the two are one."""
    if found["id"] != entity_id:
        return _moved(request, f"/{kinds}/{found['id']}")
    other = merge.strip() and reading.entity(kinds, entity_named(connection, found["is"], merge, entity_id), connection)
    if other and other["id"] == entity_id:
        raise NotFoundError(f"no other {found['is']} is named {merge}; try fewer words, or the number in its address")
    return render(request, "entity", entity=found, kinds=kinds, other=other)


@router.get("/{kinds:entities}/{entity_id}/split")
def entity_split(request: Request, kinds: reading.Plural, entity_id: Id, connection: Db) -> Response:
    """All the papers on one page, since those that are split off together become one new person or venue."""
    found = entity_details(connection, find_entity(connection, f"{reading.KIND_OF[kinds]}:{entity_id}"), None)
    return render(request, "entity_split", entity=found, kinds=kinds)


@router.get("/api")
def api_reference(request: Request) -> Response:
    """FastAPI's own page would load its scripts from another host."""
    return render(request, "api", schema=request.app.openapi())


@router.get("/sign-in")
def sign_in_page(request: Request, back: Words = "/") -> Response:
    return render(request, "sign_in", back=own_page(back), was_wrong=False)


@router.post("/sign-in")
def sign_in(
    request: Request, site: TheSite, token: Annotated[str, Form()] = "", back: Annotated[str, Form()] = "/"
) -> Response:
    if not (cookie := site.curators.sign_in(token)):
        return render(request, "sign_in", 403, back=own_page(back), was_wrong=True)
    response = RedirectResponse(own_page(back), 303)
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, cookie, SIGNED_IN_SECONDS, secure=is_secure, httponly=True)
    return response


@router.post("/sign-out")
def sign_out(request: Request, site: TheSite) -> Response:
    site.curators.sign_out(request)
    response = RedirectResponse("/", 303)
    response.delete_cookie(COOKIE)
    return response
