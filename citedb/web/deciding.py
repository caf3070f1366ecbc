"""Curation, as JSON and as forms. Every route that writes is here, behind one check."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse
from starlette.datastructures import URL

from citedb.errors import UsageError
from citedb.web import shapes
from citedb.web.access import refusal
from citedb.web.reading import KIND_OF
from citedb.web.site import WITH_MODELS, Decided, TheSite

_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")
_PLURAL_OF = {kind: plural for plural, kind in KIND_OF.items()}


async def _curators_only(request: Request, site: TheSite) -> None:
    if reason := refusal(request, site.settings.web):
        raise HTTPException(403, reason)


api = APIRouter(dependencies=[Depends(_curators_only), *WITH_MODELS], tags=["Curation"])
forms = APIRouter(dependencies=[Depends(_curators_only), *WITH_MODELS], include_in_schema=False)


def _plain(made: Decided) -> shapes.Decision:
    return shapes.Decision.model_validate(made, from_attributes=True)


@api.post("/merge")
def merge(asked: shapes.Merge, site: TheSite) -> shapes.Decision:
    """Decides that these are one."""
    return _plain(site.services.decide("merge", asked.names))


@api.post("/split")
def split(asked: shapes.Split, site: TheSite) -> shapes.Decision:
    """Decides that two groups are different. With no second group, the first leaves the rest of its paper."""
    return _plain(site.services.decide("split", asked.first, asked.second))


@api.post("/correct")
def correct(asked: shapes.Correct, site: TheSite) -> shapes.Decision:
    """Sets fields by hand. An empty value takes a field away."""
    return _plain(site.services.decide("correct", asked.name, asked.values))


@api.post("/remove")
def remove(asked: shapes.Remove, site: TheSite) -> shapes.Decision:
    """Hides something until the decision is undone."""
    return _plain(site.services.decide("remove", asked.name))


@api.post("/undo")
def undo(asked: shapes.Undo, site: TheSite) -> shapes.Decision:
    """Withdraws a decision: the latest, unless one is named."""
    return _plain(site.services.undo(asked.decision_id))


_Back = Annotated[str, Form()]
_Ticked = Annotated[list[str], Form(default_factory=list)]


def own_page(address: str) -> str:
    return address if _OWN_PAGE.fullmatch(address) else "/"


def _onward(made: shapes.Decision, back: str, name: str = "") -> RedirectResponse:
    """Back to where the form was or, if it names no page, to what the decision has made. That page offers to undo."""
    if not back and made.ids:
        back = f"/{_PLURAL_OF.get(name.partition(':')[0], 'papers')}/{made.ids[0]}"
    return RedirectResponse(str(URL(own_page(back or "/decisions")).include_query_params(done=made.decision_id)), 303)


@forms.post("/merge")
def merge_form(site: TheSite, first: _Ticked, second: _Ticked, back: _Back = "") -> RedirectResponse:
    asked = shapes.Merge(names=[*first, *second])
    return _onward(merge(asked, site), back, asked.names[0])


@forms.post("/split")
def split_form(site: TheSite, first: _Ticked, second: _Ticked, back: _Back = "") -> RedirectResponse:
    if not first or (":" in first[0] and not second):
        raise UsageError("tick those that do not belong")
    return _onward(split(shapes.Split(first=first, second=second), site), back)


async def _changed_fields(request: Request) -> dict[str, Any]:
    """A form sends every field as `new.NAME`, beside the `old.NAME` that it showed."""
    form = await request.form()
    sent = {key.removeprefix("new."): value for key, value in form.items() if key.startswith("new.")}
    return {field: value for field, value in sent.items() if value != form.get(f"old.{field}")}


@forms.post("/correct")
def correct_form(
    site: TheSite, name: Annotated[str, Form()], values: Annotated[dict[str, Any], Depends(_changed_fields)]
) -> RedirectResponse:
    if not values:
        raise UsageError("no field was changed")
    return _onward(correct(shapes.Correct(name=name, values=values), site), "", name)


@forms.post("/remove")
def remove_form(site: TheSite, name: Annotated[str, Form()]) -> RedirectResponse:
    return _onward(remove(shapes.Remove(name=name), site), "/decisions")


@forms.post("/undo")
def undo_form(site: TheSite, decision_id: Annotated[int, Form()], back: _Back = "") -> RedirectResponse:
    return _onward(undo(shapes.Undo(decision_id=decision_id), site), back or "/decisions")
