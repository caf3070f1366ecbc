"""The templates, and what they may call. Everything that they print is escaped."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from citedb.mining.catalogue import REPORTS
from citedb.mining.question import title_or_place
from citedb.records.display import field_rows, value_text
from citedb.store.read.browsing_lists import decision_row
from citedb.store.read.details import Details
from citedb.store.read.ids import is_id
from citedb.web import drawing, marking, metadata
from citedb.web.access import own_page
from citedb.web.files import file_name
from citedb.web.reading import PLURAL_OF
from citedb.web.site import Site

_AUTHORS_LISTED = 6


def title_of(paper: Details) -> str:
    return title_or_place(paper, ", ") or f"Paper {paper['id']}"


def byline(authors: str | None) -> str:
    names = (authors or "").split("; ")
    return ", ".join(names) if len(names) <= _AUTHORS_LISTED else f"{', '.join(names[: _AUTHORS_LISTED - 1])} et al."


def figure(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}" if value == round(value, 1) or abs(value) >= 10 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value or "")


def _moment(stamp: str) -> str:
    time = datetime.fromisoformat(stamp)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def _address(request: Request, **changes: Any) -> str:
    """This page's address with some parameters changed, and the empty ones left out."""
    parameters = {**request.query_params, "done": None, **changes}
    query = urlencode({name: value for name, value in parameters.items() if value})
    return quote(request.scope["path"]) + (f"?{query}" if query else "")


def _page_behind(request: Request) -> str:
    """This page or, since the address of a form's action is no page, the one that held the form."""
    if request.method == "GET":
        return _address(request)
    with suppress(ValueError):
        return own_page(urlsplit(request.headers.get("referer", ""))._replace(scheme="", netloc="").geturl())
    return "/"


_templates = Environment(
    loader=PackageLoader("citedb.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(drawing=drawing, marking=marking, metadata=metadata, REPORTS=REPORTS, PLURAL_OF=PLURAL_OF)
_templates.filters.update(
    {function.__name__: function for function in (title_of, byline, figure, file_name, field_rows, value_text)},
    moment=_moment,
    counted=lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    percent=lambda share: f"{share:.0%}",
)


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    site: Site = request.app.state.site
    done, decision = request.query_params.get("done", ""), None
    if done.isdigit() and is_id(done):
        with site.engine.connect() as connection:
            decision = decision_row(connection, int(done))
    surroundings = {
        "path": request.scope["path"],
        "query": request.query_params,
        "address": partial(_address, request),
        "may_curate": site.curators.refusal(request) is None,
        "has_token": site.settings.web.token is not None and not site.settings.web.read_only,
        "sign_in": "/sign-in?" + urlencode({"back": values.get("back") or _page_behind(request)}),
        "decision": decision,
    }
    page = _templates.get_template(f"{template}.html").render(surroundings | values)
    return HTMLResponse(page.encode(errors="replace"), status)
