"""Runs the site, and does for it the work that needs the models. They load when they are first asked for."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from fastapi import FastAPI
from sqlalchemy import Connection

from citedb.errors import CitedbError
from citedb.records.mentions import MentionTable
from citedb.settings.root import Settings
from citedb.settings.web import WebSettings
from citedb.store.address import shown
from citedb.web.access import is_private
from citedb.web.app import create_app
from citedb.web.site import Services

from ..curate import curation
from .output import note


def site_for(settings: Settings) -> FastAPI:
    # A server has threads, so it must not fork workers; and one decision is too small for a cluster.
    alone = settings.model_copy(update={"workers": 1, "scheduler": None})
    services = Services(
        decide=partial(curation.decide, alone),
        undo=partial(curation.undo, alone),
        match=partial(_match, alone),
        explain=partial(_explain, alone),
        split_list=_split_list,
    )
    return create_app(settings, services)


def run_site(settings: Settings) -> None:
    app = site_for(settings)
    with _listen(settings.web) as listener:
        host, port = listener.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        note(f"Serving {shown(settings.db)} at http://{host}:{port}/ ({_mode(settings.web)}). Ctrl+C stops it.")
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, server_header=False, ws="none")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(web: WebSettings) -> socket.socket:
    try:
        listener = socket.create_server(
            (web.host, web.port), family=socket.AF_INET6 if ":" in web.host else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise CitedbError(f"cannot listen on {web.host}, port {web.port}: {cause}; see --host and --port") from None
    # Otherwise the body of each reply waits 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _mode(web: WebSettings) -> str:
    if web.read_only:
        return "read-only"
    if web.token:
        return "curators sign in with the token"
    return "for this machine only" if is_private(web) else "read-only until CITEDB_WEB_TOKEN is set"


def _split_list(text: str) -> list[str]:
    from citedb.extract.lines import Label
    from citedb.extract.lists import split_list
    from citedb.extract.plain import text_lines

    lines = text_lines(text)
    # What is pasted is taken for a list without asking the models whether it is one.
    lines.labels[:] = Label.REFERENCE_START
    entries = split_list(lines) if len(lines) else []
    used = {line for entry in entries for line in entry.lines}
    # A bare title looks like a heading, so only the first line may be dropped as one.
    texts = {line: lines.line(line) for line in range(bool(entries), len(lines)) if line not in used}
    texts |= {entry.lines[0]: entry.text for entry in entries}
    return [texts[line] for line in sorted(texts)]


def _match(settings: Settings, connection: Connection, texts: Sequence[str]) -> list[dict[str, Any]]:
    from ..tools.matching import match_references

    return match_references(settings, connection, texts)


def _explain(settings: Settings, first: MentionTable, second: MentionTable) -> dict[str, Any]:
    from citedb.refine.explain import explain

    return dict(explain(first, second, settings))
