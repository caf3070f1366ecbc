"""The Python API: what the commands do, as functions that return plain data.

`db` overrides the database of the `settings`, which by default are found as the command line finds them.
Each function imports what it needs, so that reading a database never loads the models.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import Field

from citedb.errors import UsageError
from citedb.records.encoding import code_page
from citedb.settings import loading
from citedb.settings.root import Settings

from .arguments import Count, Several, StrPath, Text, checked
from .progress import Progress
from .report import Remark, Report

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from .curate.curation import Action, Curated
    from .curate.thesaurus import Imported
    from .session import Session
    from .tools.exporting import Exported

Name: TypeAlias = Text
"""12 or "12" is a paper, "m12" a mention, "d12" a document, and "person:12" or "venue:12" an entity."""

Entities: TypeAlias = Literal["people", "venues", "institutions", "entities"]
"""The last is all three."""

load_settings = checked(loading.load_settings)

__all__ = [
    "Progress", "Remark", "Report", "Settings", "check", "correct", "crawl", "duplicates", "export", "export_thesaurus",
    "extract", "import_thesaurus", "ingest", "load_settings", "merge", "nightly", "parse", "remove", "report",
    "reprocess", "search", "show", "split", "sql", "status", "undo", "undo_all",
]  # fmt: skip


@checked
def ingest(
    paths: StrPath | Several[StrPath],
    db: StrPath | None = None,
    *,
    force_paper: bool = False,
    prune: bool = False,
    encoding: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Files and folders, through every stage, into the database. `prune` hides the records that they no longer have."""
    from .ingest.jobs import ingest_paths

    named = _paths(paths)
    if not any(path.exists() for path in named):
        hint = "; fetch web pages with `citedb crawl`" if any(":/" in str(path) for path in named) else ""
        raise UsageError(f"{', '.join(map(str, named)) or 'ingest'}: no such file or folder{hint}")
    with _run("ingest", _settings(db, settings, encoding), progress) as session:
        ingest_paths(session, named, retry=True, forced=force_paper, pruned=prune)
    return session.report


@checked
def crawl(
    urls: str | Several[str],
    db: StrPath | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Fetches from web sites and OAI-PMH endpoints, and ingests what is new."""
    from .ingest.jobs import crawl_and_ingest
    from .reading.files import is_url

    seeds = [urls] if isinstance(urls, str) else list(urls)
    if not seeds or not all(map(is_url, seeds)):
        raise UsageError("a crawl starts from URLs that begin with http:// or https://")
    with _run("crawl", _settings(db, settings), progress) as session:
        crawl_and_ingest(session, seeds)
    return session.report


@checked
def nightly(db: StrPath | None = None, *, settings: Settings | None = None, progress: Progress | None = None) -> Report:
    """Takes in what is new at every one of the settings' `sources`."""
    from .ingest.jobs import run_sources

    settings = _settings(db, settings)
    if not settings.sources:
        raise UsageError("there is nothing to run: list folders and URLs under `sources` in config.yaml")
    with _run("nightly", settings, progress) as session:
        run_sources(session)
    return session.report


@checked
def reprocess(
    stage: Literal["extract", "segment", "coref", "refine", "link"],
    documents: Several[Name] = (),
    db: StrPath | None = None,
    *,
    failed: bool = False,
    stale: bool = False,
    force_paper: bool = False,
    encoding: str | None = None,
    dry_run: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Report:
    """Runs a stage and those after it again, for the named documents or for all. `link` makes all entities again."""
    from .ingest import reprocessing

    settings = _settings(db, settings, encoding)
    selection = reprocessing.Selection(list(map(str, documents)), failed, stale)
    with _run("reprocess", settings, progress, dry_run) as session:
        reprocessing.reprocess(session, stage, selection, dry_run, force_paper, encoding and settings.extract.encoding)
    return session.report


@checked
def parse(
    texts: str | Several[str | Mapping[str, Any]],
    *,
    nbest: Annotated[Count, Field(ge=1)] = 1,
    settings: Settings | None = None,
) -> list[dict[str, Any]]:
    """A row for each reference string, as `citedb parse --format jsonl` prints it."""
    from .tools.parsing import parse_rows

    return list(
        parse_rows([texts] if isinstance(texts, str) else texts, nbest, _settings(None, settings).segment.model)
    )


@checked
def extract(
    files: StrPath | Several[StrPath],
    *,
    force_paper: bool = False,
    encoding: str | None = None,
    settings: Settings | None = None,
) -> list[dict[str, Any]]:
    """A row for each document, as `citedb extract --format jsonl` prints it."""
    from .tools.extracting import extract_rows

    return list(extract_rows(_paths(files), _settings(None, settings, encoding), force_paper))


@checked
def sql(
    query: str, db: StrPath | None = None, *, parameters: Several[Any] | Mapping[str, Any] = ()
) -> list[dict[str, Any]]:
    """Runs a read-only query. Parameters are marked `?` on SQLite and `%s` on PostgreSQL."""
    from citedb.store.read.user_sql import run_query

    with _reading(db) as connection:
        columns, rows = run_query(connection, query, parameters)
        return [dict(zip(columns, row, strict=True)) for row in rows]


@checked
def show(name: Name, db: StrPath | None = None, *, limit: Count | None = 20) -> dict[str, Any]:
    """A paper, mention, document or entity with what belongs to it. `limit` bounds each list."""
    from citedb.store.read.details import details
    from citedb.store.read.entities import entities_of_paper, entity_details, find_entity, is_entity

    with _reading(db) as connection:
        if is_entity(name):
            return entity_details(connection, find_entity(connection, name), limit)
        found = details(connection, name, limit)
        return found | entities_of_paper(connection, found["id"]) if found["is"] == "paper" else found


@checked
def search(
    text: str,
    db: StrPath | None = None,
    *,
    limit: Count | None = 20,
    years: Text | None = None,
    venue: Text | None = None,
    person: Text | None = None,
) -> list[dict[str, Any]]:
    """The papers that have all the words, best first."""
    from citedb.mining.question import question_for
    from citedb.store.read.details import BRIEF, rows_of
    from citedb.store.read.search import ranked

    with _reading(db) as connection:
        chosen = question_for(connection, years, venue, person).chosen()
        return rows_of(connection, ranked(connection, text, *BRIEF).where(chosen).limit(limit))


@checked
def report(
    name: str,
    db: StrPath | None = None,
    *,
    limit: Count | None = None,
    years: Text | None = None,
    venue: Text | None = None,
    person: Text | None = None,
    paper: Name | None = None,
    without_self: bool = False,
    by_work: bool = False,
    topics: Annotated[Count, Field(ge=1, le=200)] = 12,
) -> list[dict[str, Any]]:
    """The rows of a report."""
    from citedb.mining.catalogue import analysis_of, run_report
    from citedb.mining.question import question_for

    with _reading(db) as connection:
        limit = analysis_of(name).limit(limit)
        options = {"limit": limit, "without_self": without_self, "by_work": by_work, "topics": topics}
        return run_report(connection, name, question_for(connection, years, venue, person, paper, **options)).dicts()


@checked
def status(db: StrPath | None = None) -> dict[str, Any]:
    """Counts, and the latest runs."""
    from citedb.store.read import details as reads

    with _reading(db) as connection:
        return reads.status(connection)


@checked
def export(
    output: StrPath,
    db: StrPath | None = None,
    *,
    format: str | None = None,
    query: str | None = None,
    search: str | None = None,
    min_citations: Count = 0,
    graph: str | None = None,
    max_links: Annotated[Count, Field(ge=1)] = 10**6,
    settings: Settings | None = None,
) -> "Exported":
    """Writes papers or their graph."""
    from .tools import exporting

    options: dict[str, Any] = {"query": query, "search": search, "min_citations": min_citations, "max_links": max_links}
    return exporting.export(_settings(db, settings), Path(output), format=format, graph=graph, **options)


@checked
def check(
    db: StrPath | None = None,
    *,
    repair: bool = False,
    on_mended: Callable[[str], object] | None = None,
    settings: Settings | None = None,
) -> list[str]:
    """What is wrong with the database; nothing, if it is sound. With `repair`, what is still wrong after all that can
    be derived has been rebuilt. `on_mended` is called with each fault that this has mended."""
    from .repair.finding import faults

    if not repair:
        return faults(_settings(db, settings))
    from citedb.store.database import turn_to_write

    from .repair.mending import mend

    settings = _settings(db, settings)
    with turn_to_write(settings.db):
        return mend(settings, on_mended or (lambda _: None))


@checked
def duplicates(
    what: Entities = "entities",
    db: StrPath | None = None,
    *,
    limit: Count | None = 20,
) -> list[dict[str, Any]]:
    """The pairs that `citedb review` asks about, with those first whose merging would change most."""
    from citedb.mining.duplicates import REVIEWED, likely_duplicates

    with _reading(db) as connection:
        return [pair.plain() for pair in likely_duplicates(connection, REVIEWED[what], limit)]


@checked
def merge(names: Several[Name], db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Decides that these are one."""
    return _decide(db, settings, "merge", names)


@checked
def split(
    first: Several[Name], second: Several[Name] = (), db: StrPath | None = None, *, settings: Settings | None = None
) -> "Curated":
    """Decides that the two groups are different. With no second group, the first leaves the rest of its paper."""
    return _decide(db, settings, "split", first, list(second))


@checked
def correct(
    name: Name, values: Mapping[str, Text], db: StrPath | None = None, *, settings: Settings | None = None
) -> "Curated":
    """Sets fields by hand. An empty value takes a field away."""
    return _decide(db, settings, "correct", name, values)


@checked
def remove(name: Name, db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Hides something until the decision is undone."""
    return _decide(db, settings, "remove", name)


@checked
def undo(decision_id: Count | None = None, db: StrPath | None = None, *, settings: Settings | None = None) -> "Curated":
    """Withdraws a decision: the latest, unless one is named."""
    from .curate import curation

    return curation.undo(_settings(db, settings), decision_id)


@checked
def undo_all(
    first: Count, last: Count, db: StrPath | None = None, *, settings: Settings | None = None
) -> list["Curated"]:
    """Withdraws the decisions in force from one number to another, such as those of a thesaurus."""
    from .curate import curation

    return curation.undo_all(_settings(db, settings), first, last)


@checked
def import_thesaurus(
    file: StrPath,
    db: StrPath | None = None,
    *,
    kind: Entities = "entities",
    dry_run: bool = False,
    encoding: str | None = None,
    settings: Settings | None = None,
) -> "Imported":
    """Makes decisions of the lines of a VOSviewer thesaurus, and says which lines it could not use."""
    from citedb.mining.duplicates import REVIEWED

    from .curate import thesaurus

    return thesaurus.import_thesaurus(
        _settings(db, settings, encoding), Path(file).expanduser(), REVIEWED[kind], dry_run
    )


@checked
def export_thesaurus(
    file: StrPath,
    db: StrPath | None = None,
    *,
    kind: Entities = "entities",
    everything: bool = False,
    settings: Settings | None = None,
) -> tuple[int, int]:
    """Writes curators' merges, names and removals as a VOSviewer thesaurus, or `everything` that has other spellings.
    Gives the number of lines, and of labels that were left out because several entities share them."""
    from citedb.mining.duplicates import REVIEWED

    from .tools.exporting import export_thesaurus

    return export_thesaurus(_settings(db, settings), Path(file).expanduser(), REVIEWED[kind], everything)


def _settings(db: StrPath | None, settings: Settings | None, encoding: str | None = None) -> Settings:
    settings = settings or load_settings()
    if encoding:
        try:
            settings = settings.model_copy(update={"extract": settings.extract.with_encoding(code_page(encoding))})
        except ValueError as error:
            raise UsageError(str(error)) from None
    return settings if db is None else settings.model_copy(update={"db": str(db)})


def _decide(db: StrPath | None, settings: Settings | None, action: "Action", *arguments: object) -> "Curated":
    from .curate.curation import decide

    return decide(_settings(db, settings), action, *arguments)


@contextmanager
def _run(command: str, settings: Settings, progress: Progress | None, dry_run: bool = False) -> Iterator["Session"]:
    from .ingest.runs import opened, recorded

    with (
        opened(settings, progress, create=command != "reprocess") as session,
        nullcontext() if dry_run else recorded(session, command),
    ):
        yield session


def _reading(db: StrPath | None) -> AbstractContextManager["Connection"]:
    from citedb.store.database import reading

    return reading(load_settings().db if db is None else str(db))


def _paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path).expanduser() for path in ([paths] if isinstance(paths, str | PathLike) else paths)]
