"""Errors, as JSON for the API and as a page for everything else."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from citedb.errors import CitedbError, InputError, UsageError
from citedb.records.text import printable
from citedb.store.database import BusyError
from citedb.store.read.entities import AmbiguousNameError
from citedb.store.read.ids import NotFoundError
from citedb.web.rendering import render

_log = logging.getLogger("uvicorn.error")


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        return error.status_code, "there is no such page" if error.status_code == 404 else error.detail
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        place = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "request")
        return 404 if first["loc"][:1] == ("path",) else 400, f"{place}: {first['msg']}"
    if isinstance(error, BusyError):
        return 409, "a run is writing to the database, so nothing was changed; try again when it has ended"
    if isinstance(error, UsageError | InputError):
        return 404 if isinstance(error, NotFoundError) else 400, error.cause
    # The cause may name the database's address.
    _log.error("%s", error)
    return 503, "the database cannot be used just now; the server's log gives the cause"


def _respond(request: Request, error: Exception) -> Response:
    status, message = _explained(error)
    message = printable(message)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    choices = error.choices if isinstance(error, AmbiguousNameError) else {}
    return render(request, "failure", status, code=status, message=message, choices=choices)


def explain_failures(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ValidationError, CitedbError, OperationalError):
        app.add_exception_handler(kind, _respond)
