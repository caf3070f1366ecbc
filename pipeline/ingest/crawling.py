"""The crawl as a step of the pipeline: seeds in, files by content hash out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import Engine

from citedb.settings.spider import SpiderSettings
from citedb.spider.process import crawl_in_child
from citedb.spider.report import CrawlReport, Failure
from citedb.store.write.crawl import Fetched, StoredMemory, fetched_files, withdrawn

__all__ = ["CrawlReport", "Failure", "Fetched", "fetch", "fetched_files", "withdrawn"]


def fetch(
    engine: Engine,
    seeds: Sequence[str],
    folder: Path,
    settings: SpiderSettings,
    on_progress: Callable[[CrawlReport], None] | None = None,
) -> CrawlReport:
    """Crawls and commits as it goes, so the engine must have no open transaction. `on_progress` gets counts so far."""
    if not seeds:
        return CrawlReport()
    return crawl_in_child(seeds, settings, StoredMemory(engine, folder, on_progress))
