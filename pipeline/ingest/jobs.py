"""Where the files of a run come from: named paths, a crawl, or every source in the settings."""

from collections.abc import Collection, Sequence
from pathlib import Path

from citedb.records.text import uri_of
from citedb.spider.report import CrawlReport
from citedb.store.address import sqlite_path
from citedb.store.files import kept_path
from citedb.store.write.crawl import fetched_files, withdrawn
from citedb.store.write.mentions import withdraw_harvested

from ..reading.files import File, is_url, local_files
from ..report import Remark
from ..session import Session
from .ingestion import ingest_files
from .pruning import prune


def run_sources(session: Session) -> None:
    places = dict(
        (each, False) if isinstance(each, str) else (each.path, each.prune) for each in session.settings.sources
    )
    paths = {Path(place).expanduser(): is_pruned for place, is_pruned in places.items() if not is_url(place)}
    # A file that failed is reported on the night that it appears or changes, not on every night.
    ingest_paths(session, list(paths), retry=False)
    prune(session, [file.uri for file in _files(session, [path for path in paths if paths[path]])], unless_undone=True)
    if seeds := list(filter(is_url, places)):
        crawl_and_ingest(session, seeds, pruned=[seed for seed in seeds if places[seed]])


def ingest_paths(
    session: Session, paths: Sequence[Path], retry: bool, forced: bool = False, pruned: bool = False
) -> None:
    session.report.failed += (Remark(uri_of(path), "no such file or folder") for path in paths if not path.exists())
    database = sqlite_path(session.settings.db)
    session.report.failed += (
        Remark(uri_of(path), "this is the database") for path in paths if path.resolve() == database
    )
    files = _files(session, paths)
    ingest_files(session, files, retry, forced)
    if pruned:
        prune(session, [file.uri for file in files])


def crawl_and_ingest(session: Session, seeds: Sequence[str], pruned: Collection[str] = ()) -> None:
    from .crawling import fetch

    def show(so_far: CrawlReport) -> None:
        session.progress.show("Crawling", so_far.fetched + so_far.unchanged)

    with session.progress.stage("spider"):
        crawled = fetch(session.engine, seeds, session.files, session.settings.spider, show)
    session.report.crawl.update({"fetched": crawled.fetched, "unchanged": crawled.unchanged, **crawled.dropped})
    for failure in crawled.failures:
        (session.report.failed if failure.seed else session.report.dead_links).append(
            Remark(failure.url, failure.cause)
        )

    # Everything fetched, whichever run fetched it.
    with session.engine.connect() as connection:
        files = [File(uri, kept_path(session.files, sha256), sha256) for uri, sha256 in fetched_files(connection)]
    unchanged = session.report.documents["unchanged"]
    ingest_files(session, files, retry=False)
    # The crawl has counted its own.
    session.report.documents -= {"unchanged": session.report.documents["unchanged"] - unchanged}
    prune(session, [file.uri for file in files if file.uri.startswith(tuple(pruned))], unless_undone=True)

    with session.engine.begin() as connection:
        if clusters := withdraw_harvested(connection, withdrawn(connection)):
            from .. import stages
            from ..batch import Batch

            stages.run(Batch(session, connection).reopen(clusters), first=stages.refine)


def _files(session: Session, paths: Sequence[Path]) -> list[File]:
    return local_files(filter(Path.exists, paths), sqlite_path(session.settings.db), session.files)
