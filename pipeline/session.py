"""What every command that writes needs: the lock, the workers, the settings and a report."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from citedb.errors import CitedbError
from citedb.models import fingerprint
from citedb.settings.root import Settings
from citedb.store.database import writing
from citedb.store.files import files_folder
from citedb.store.write.runs import finish_run, start_run

from .progress import Progress
from .report import Report
from .workers.memory import rare_collections
from .workers.pools import Workers, workers_for


@dataclass
class Session:
    engine: Engine
    settings: Settings
    workers: Workers
    progress: Progress
    report: Report = field(default_factory=Report)

    @property
    def files(self) -> Path:
        return files_folder(self.settings.db, self.settings.files)

    @cached_property
    def extractor(self) -> str:
        """Names the models that read documents, so that the work of older ones can be found."""
        return fingerprint(["read"], self.settings)

    @cached_property
    def resolver(self) -> str:
        """Names the models from segmentation on."""
        return fingerprint(["segment", "block", "cluster", "refine", "store", "link"], self.settings)


@contextmanager
def opened(settings: Settings, progress: Progress | None = None, create: bool = False) -> Iterator[Session]:
    with writing(settings.db, create) as engine, workers_for(settings) as workers, rare_collections():
        yield Session(engine, settings, workers, progress or Progress())


@contextmanager
def recorded(session: Session, command: str) -> Iterator[None]:
    """Keeps a row in `runs` for the work inside."""
    with session.engine.begin() as connection:
        run_id = start_run(connection, command)

    def finish(status: str, **more: str) -> None:
        session.report.seconds = {stage: round(seconds, 2) for stage, seconds in session.progress.seconds.items()}
        with session.engine.begin() as connection:
            finish_run(connection, run_id, status, _plain(session.report) | more)

    try:
        yield
    except Exception as error:
        # What failed the run, a full disk say, may fail this too, and the first cause is the one to report.
        with suppress(Exception):
            cause = getattr(error, "orig", error)
            finish("failed", error=str(cause) if isinstance(cause, CitedbError) else repr(cause))
        raise
    except KeyboardInterrupt:
        with suppress(Exception):
            finish("interrupted")
        raise
    finish("done")


def _plain(report: Report) -> dict[str, Any]:
    values = {entry.name: getattr(report, entry.name) for entry in fields(report)}
    return values | {
        name: [remark._asdict() for remark in values[name]] for name in ("failed", "set_aside", "dead_links")
    }
