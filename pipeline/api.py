"""The Python API: what the commands do, as functions that return plain data.

`db` overrides the database of the `settings`, which by default are found as the command line finds them.
Each function imports what it needs, so that reading a database never loads the models.
"""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from citedb.errors import UsageError
from citedb.settings.loading import load_settings
from citedb.settings.root import Settings

from .progress import Progress
from .report import Remark, Report

if TYPE_CHECKING:
    from .curate.curation import Curated
    from .tools.exporting import Exported

StrPath: TypeAlias = str | PathLike[str]
Name: TypeAlias = str | int
"""12 or "12" is a paper, "m12" a mention, "d12" a document, and "person:12" or "venue:12" an entity."""

__all__ = [
    "Progress", "Remark", "Report", "Settings", "check", "correct", "crawl", "export", "extract", "ingest",
    "load_settings", "merge", "nightly", "parse", "remove", "report", "reprocess", "search", "show", "split",
    "sql", "status", "undo",
]  # fmt: skip


def ingest(
    paths: StrPath | Iterable[StrPath],
    db: StrPath | None = None,
    *,
    force_paper: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Files and folders, through every stage, into the database."""
    from .ingest.jobs import ingest_paths
    from .session import opened, recorded

    named = _paths(paths)
    if not any(path.exists() for path in named):
        hint = "; fetch web pages with `citedb crawl`" if any(":/" in str(path) for path in named) else ""
        raise UsageError(f"{', '.join(map(str, named)) or 'ingest'}: no such file or folder{hint}")
    with opened(_settings(db, settings), progress, create=True) as session, recorded(session, "ingest"):
        ingest_paths(session, named, retry=True, forced=force_paper)
    return session.report


def crawl(
    urls: str | Iterable[str],
    db: StrPath | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Fetches from web sites and OAI-PMH endpoints, and ingests what is new."""
    from .ingest.jobs import crawl_and_ingest, is_url
    from .session import opened, recorded

    seeds = [urls] if isinstance(urls, str) else list(urls)
    if not seeds or not all(map(is_url, seeds)):
        raise UsageError("a crawl starts from URLs that begin with http:// or https://")
    with opened(_settings(db, settings), progress, create=True) as session, recorded(session, "crawl"):
        crawl_and_ingest(session, seeds)
    return session.report


def nightly(db: StrPath | None = None, *, settings: Settings | None = None, progress: Progress | None = None) -> Report:
    """Takes in what is new at every one of the settings' `sources`."""
    from .ingest.jobs import run_sources
    from .session import opened, recorded

    settings = _settings(db, settings)
    if not settings.sources:
        raise UsageError("there is nothing to run: list folders and URLs under `sources` in config.yaml")
    with opened(settings, progress, create=True) as session, recorded(session, "nightly"):
        run_sources(session)
    return session.report


def reprocess(
    stage: Literal["extract", "segment", "coref", "refine"],
    documents: Sequence[str] = (),
    db: StrPath | None = None,
    *,
    failed: bool = False,
    stale: bool = False,
    force_paper: bool = False,
    dry_run: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Runs a stage and those after it again, for the named documents or for all."""
    from contextlib import nullcontext

    from .ingest import reprocessing
    from .session import opened, recorded

    with (
        opened(_settings(db, settings), progress) as session,
        nullcontext() if dry_run else recorded(session, "reprocess"),
    ):
        reprocessing.reprocess(session, stage, reprocessing.Selection(documents, failed, stale), dry_run, force_paper)
    return session.report


def parse(texts: str | Iterable[str], *, nbest: int = 1, settings: Settings | None = None) -> list[dict[str, Any]]:
    """A row for each reference string, as `citedb parse --format jsonl` prints it."""
    from .tools.parsing import parse_rows

    return list(
        parse_rows([texts] if isinstance(texts, str) else texts, nbest, _settings(None, settings).segment.model)
    )


def extract(
    files: StrPath | Iterable[StrPath], *, force_paper: bool = False, settings: Settings | None = None
) -> list[dict[str, Any]]:
    """A row for each document, as `citedb extract --format jsonl` prints it."""
    from .tools.extracting import extract_rows

    return list(extract_rows(_paths(files), _settings(None, settings), force_paper))


def sql(query: str, db: StrPath | None = None, *, parameters: Sequence[Any] = ()) -> list[dict[str, Any]]:
    """Runs a read-only query. Parameters are marked `?` on SQLite and `%s` on PostgreSQL."""
    from citedb.store.database import reading
    from citedb.store.read.user_sql import run_query

    with reading(_address(db)) as connection:
        columns, rows = run_query(connection, query, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]


def show(name: Name, db: StrPath | None = None, *, limit: int | None = 20) -> dict[str, Any]:
    """A paper, mention, document or entity with what belongs to it. `limit` bounds each list."""
    from citedb.store.database import reading
    from citedb.store.read.details import details
    from citedb.store.read.entities import entities_of_paper, entity_details, find_entity, is_entity

    with reading(_address(db)) as connection:
        if is_entity(name):
            return entity_details(connection, find_entity(connection, name), limit)
        found = details(connection, name, limit)
        return found | entities_of_paper(connection, found["id"]) if found["is"] == "paper" else found


def search(text: str, db: StrPath | None = None, *, limit: int = 20, **filters: Name | None) -> list[dict[str, Any]]:
    """The papers that have all the words, best first. The filters are `years`, `venue` and `person`."""
    from citedb.mining.question import question_for
    from citedb.store.database import reading
    from citedb.store.read.details import BRIEF, rows_of
    from citedb.store.search_index import ranked

    with reading(_address(db)) as connection:
        chosen = question_for(connection, **filters).chosen()
        return rows_of(connection, ranked(connection, text, *BRIEF).where(chosen).limit(limit))


def report(name: str, db: StrPath | None = None, **options: Any) -> list[dict[str, Any]]:
    """The rows of a report. The options are `years`, `venue`, `person`, `paper`, `without_self`, `by_work`, `topics`
    and `limit`."""
    from citedb.mining.catalogue import run_report
    from citedb.mining.question import question_for
    from citedb.store.database import reading

    with reading(_address(db)) as connection:
        return run_report(connection, name, question_for(connection, **options)).dicts()


def status(db: StrPath | None = None) -> dict[str, Any]:
    """Counts, and the latest runs."""
    from citedb.store.database import reading
    from citedb.store.read import details as reads

    with reading(_address(db)) as connection:
        return reads.status(connection)


def export(
    output: StrPath, db: StrPath | None = None, *, settings: Settings | None = None, **options: Any
) -> "Exported":
    """Writes papers or their graph. The options are those of the command, such as `format`, `search` and `graph`."""
    from .tools import exporting

    return exporting.export(_settings(db, settings), Path(output), **options)


def check(db: StrPath | None = None, *, settings: Settings | None = None) -> list[str]:
    """What is wrong with the database; nothing, if it is sound."""
    from citedb.store.database import reading
    from citedb.store.files import files_folder
    from citedb.store.read.checks import faults

    settings = _settings(db, settings)
    with reading(settings.db) as connection:
        return faults(connection, files_folder(settings.db, settings.files))


def merge(names: Sequence[Name], db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Decides that these are one."""
    from .curate import curation

    return curation.decide(_settings(db, settings), "merge", list(names))


def split(
    first: Sequence[Name], second: Sequence[Name] = (), db: StrPath | None = None, *, settings: Settings | None = None
) -> "Curated":
    """Decides that the two groups are different. With no second group, the first leaves the rest of its paper."""
    from .curate import curation

    return curation.decide(_settings(db, settings), "split", list(first), list(second))


def correct(
    name: Name, values: Mapping[str, str], db: StrPath | None = None, *, settings: Settings | None = None
) -> "Curated":
    """Sets fields by hand. An empty value takes a field away."""
    from .curate import curation

    return curation.decide(_settings(db, settings), "correct", name, values)


def remove(name: Name, db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Hides something until the decision is undone."""
    from .curate import curation

    return curation.decide(_settings(db, settings), "remove", name)


def undo(decision_id: int | None = None, db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Withdraws a decision: the latest, unless one is named."""
    from .curate import curation

    return curation.undo(_settings(db, settings), decision_id)


def _settings(db: StrPath | None, settings: Settings | None) -> Settings:
    settings = settings or load_settings()
    return settings if db is None else settings.model_copy(update={"db": str(db)})


def _address(db: StrPath | None) -> str:
    return load_settings().db if db is None else str(db)


def _paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
