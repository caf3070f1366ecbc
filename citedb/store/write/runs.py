"""The history of runs."""

from datetime import UTC, datetime
from typing import Any

import orjson
from sqlalchemy import Connection, insert, update

from citedb.store.bulk import next_id
from citedb.store.schema.core import runs


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def start_run(connection: Connection, command: str) -> int:
    # There is one writer at a time, so a run that still claims to be running was killed.
    connection.execute(update(runs).where(runs.c.status == "running").values(status="interrupted"))
    run_id = next_id(connection, runs.c.id)
    connection.execute(insert(runs).values(id=run_id, command=command, started_at=now(), status="running"))
    return run_id


def save_run(connection: Connection, run_id: int, status: str, report: Any) -> None:
    values = {
        "finished_at": None if status == "running" else now(),
        "status": status,
        "report": orjson.dumps(report).decode(),
    }
    connection.execute(update(runs).where(runs.c.id == run_id).values(values))
