"""Where the files of a run come from: named paths, a crawl, or every source in the settings."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import select

from citedb.records.text import uri_of
from citedb.spider.report import CrawlReport
from citedb.store.address import sqlite_path
from citedb.store.files import kept_path
from citedb.store.schema.core import documents
from citedb.store.write.crawl import fetched_files, withdrawn
from citedb.store.write.documents import supersede_harvested

from ..report import Remark
from ..session import Session
from .ingestion import ingest_sources
from .sources import Source, local_sources


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def run_sources(session: Session) -> None:
    sources = session.settings.sources
    # A file that failed is reported on the night that it appears or changes, not on every night.
    ingest_paths(session, [Path(source).expanduser() for source in sources if not is_url(source)], retry=False)
    if seeds := list(filter(is_url, sources)):
        crawl_and_ingest(session, seeds)


def ingest_paths(session: Session, paths: Sequence[Path], retry: bool, forced: bool = False) -> None:
    session.report.failed += (Remark(uri_of(path), "no such file or folder") for path in paths if not path.exists())
    database = sqlite_path(session.settings.db)
    session.report.failed += (
        Remark(uri_of(path), "this is the database") for path in paths if path.resolve() == database
    )
    sources = local_sources(filter(Path.exists, paths), database, session.files)
    ingest_sources(session, sources, retry, forced)


def crawl_and_ingest(session: Session, seeds: Sequence[str]) -> None:
    from .crawling import fetch

    def show(so_far: CrawlReport) -> None:
        session.progress.show("Crawling", so_far.fetched + so_far.unchanged)

    with session.progress.stage("spider"):
        crawled = fetch(session.engine, seeds, session.files, session.settings.spider, show)
    session.report.crawl.update({"fetched": crawled.fetched, "unchanged": crawled.unchanged, **crawled.dropped})
    session.report.failed += (Remark(failure.url, failure.cause) for failure in crawled.failures if failure.seed)
    session.report.dead_links += (
        Remark(failure.url, failure.cause) for failure in crawled.failures if not failure.seed
    )

    # Everything fetched and not yet ingested, whichever run fetched it.
    with session.engine.connect() as connection:
        known = set(connection.scalars(select(documents.c.sha256).where(documents.c.status != "superseded")))
        waiting = [file for file in fetched_files(connection) if file.sha256 not in known]
    ingest_sources(
        session, [Source(uri, kept_path(session.files, sha256), sha256) for uri, sha256 in waiting], retry=False
    )

    with session.engine.begin() as connection:
        if papers := supersede_harvested(connection, withdrawn(connection), keep_latest=False):
            from ..increments import resolve_increment

            resolve_increment(session, connection, [], papers, keep_clusters=True)
