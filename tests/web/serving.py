"""A small library behind a real server on a loopback port."""

import socket
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import uvicorn
from citedb.pipeline import api
from citedb.pipeline.cli.serving import site_for
from sqlalchemy import insert

from citedb.settings.root import Settings
from citedb.settings.web import WebSettings
from citedb.store.database import writing
from citedb.store.schema.core import doubts
from tests.pipeline.library import FIXTURES, mention, paper, write_list, write_rows

MARKUP = '<script>document.title="run"</script> & "><img src=x onerror=alert(1)> zebrafish'
HOSTILE = {
    "title": MARKUP,
    "author": [{"family": "<u>Bold</u>", "given": '"Quoted"'}],
    "container-title": "</title><u>Venue</u>",
    "URL": "javascript:alert(1)",
    "DOI": "javascript:alert(2)",
}


def fill_with_lists(db, folder):
    rows = [{"id": f"record:{number}", "record": paper(number)} for number in range(30)]
    files = [
        write_rows(folder / "records.jsonl", [*rows, {"id": "hostile", "record": HOSTILE}]),
        *(write_list(folder / f"list{style}.jsonl", range(6 - style), style) for style in range(3)),
    ]
    api.ingest(files, db, settings=Settings(workers=1, files=folder / "files"))


def fill_with_fixtures(db, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    api.ingest([FIXTURES, folder / "broken.pdf"], db, settings=Settings(workers=1, files=folder / "files"))


def doubt(db, *pairs, probability=0.5):
    """Puts pairs of mentions at the head of the review queue, whatever the models think of them."""
    ids = [[int(mention(db, name)[1:]) for name in pair] for pair in pairs]
    with writing(db) as engine, engine.begin() as connection:
        connection.execute(doubts.delete())
        connection.execute(
            insert(doubts), [{"first_id": a, "second_id": b, "probability": probability} for a, b in ids]
        )


@contextmanager
def served(db, folder, **web):
    """Whatever `host` the settings name, the socket is on loopback."""
    app = site_for(Settings(db=db, files=Path(folder) / "files", web=WebSettings(**web)))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none", proxy_headers=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, trust_env=False, verify=False, timeout=300) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()
