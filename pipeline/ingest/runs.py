"""Becoming the one writer, and keeping the history of runs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from citedb.errors import CitedbError
from citedb.settings.root import Settings
from citedb.store.database import turn_to_write, writing
from citedb.store.facts import fact
from citedb.store.files import files_folder
from citedb.store.write.runs import start_run

from ..progress import Progress
from ..session import Session
from ..workers.memory import rare_collections
from ..workers.pools import workers_for


@contextmanager
def opened(settings: Settings, progress: Progress | None = None, create: bool = False) -> Iterator[Session]:
    """Once no other thread is writing to the database."""
    with (
        turn_to_write(settings.db),
        writing(settings.db, create) as engine,
        workers_for(settings) as workers,
        rare_collections(),
    ):
        with engine.begin() as connection:
            files = files_folder(connection, settings.db, settings.files)
            new_session = partial(Session, engine, settings, workers, files, progress or Progress())
            if fact(connection, "upgrade"):
                from .upgrading import finish_upgrade

                finish_upgrade(new_session(), connection)
        yield new_session()


@contextmanager
def recorded(session: Session, command: str) -> Iterator[None]:
    """Keeps a row in `runs` for the work inside."""
    with session.engine.begin() as connection:
        session.run_id = start_run(connection, command)

    def finish(status: str, **more: str) -> None:
        with session.engine.begin() as connection:
            session.save_progress(connection, status, **more)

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
