"""Curation, as JSON and as forms. Every route that writes is here, behind one check."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection
from starlette.datastructures import URL

from citedb.errors import UsageError
from citedb.store.read.details import details
from citedb.store.read.entities import find_entity, is_entity, shown_name
from citedb.web import shapes
from citedb.web.access import own_page
from citedb.web.marking import editable_fields, field_name
from citedb.web.reading import PLURAL_OF
from citedb.web.site import WITH_MODELS, Db, TheSite


async def _curators_only(request: Request, site: TheSite) -> None:
    if reason := site.curators.refusal(request):
        raise HTTPException(403, reason)


api = APIRouter(dependencies=[Depends(_curators_only), *WITH_MODELS], tags=["Curation"])
forms = APIRouter(dependencies=[Depends(_curators_only), *WITH_MODELS], include_in_schema=False)


def _plain(made: object) -> shapes.Decision:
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


def _onward(made: shapes.Decision, back: str, name: str = "") -> RedirectResponse:
    """Back to where the form was or, if it names no page, to what the decision has made. That page offers to undo."""
    if not back and made.ids:
        back = f"/{PLURAL_OF.get(name.partition(':')[0], 'papers')}/{made.ids[0]}"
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


async def _form(request: Request) -> dict[str, str]:
    return {key: str(value) for key, value in (await request.form()).items()}


def _editable_now(connection: Connection, name: str) -> dict[str, str]:
    if is_entity(name):
        return dict.fromkeys(("name", "award"), shown_name(connection, find_entity(connection, name)) or "")
    return dict(editable_fields(details(connection, name, 0).get("record", {})))


@forms.post("/correct")
def correct_form(
    site: TheSite, connection: Db, name: Annotated[str, Form()], form: Annotated[dict[str, str], Depends(_form)]
) -> RedirectResponse:
    """The form sends every field as `new.NAME`, beside the `old.NAME` that it showed."""
    sent = {key.removeprefix("new."): value for key, value in form.items() if key.startswith("new.")}
    asked = shapes.Correct(
        name=name, values={field: text for field, text in sent.items() if text != form.get(f"old.{field}")}
    )
    if not asked.values:
        raise UsageError("no field was changed")
    for field, now in _editable_now(connection, name).items():
        if field in asked.values and form.get(f"old.{field}", now).split() != now.split():
            raise UsageError(
                f"the field {field_name(field)} has become “{now}” since this form was shown, so nothing was saved; "
                "load the page again"
            )
    return _onward(correct(asked, site), "", name)


@forms.post("/remove")
def remove_form(site: TheSite, name: Annotated[str, Form()]) -> RedirectResponse:
    return _onward(remove(shapes.Remove(name=name), site), "/decisions")


@forms.post("/undo")
def undo_form(site: TheSite, decision_id: Annotated[int, Form()], back: _Back = "") -> RedirectResponse:
    return _onward(undo(shapes.Undo(decision_id=decision_id), site), back or "/decisions")
