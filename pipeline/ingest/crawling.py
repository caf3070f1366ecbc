"""The crawl as a step of the pipeline: seeds in, files by content hash out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine

from citedb.extract.archives import is_archive
from citedb.formats.detect import detect
from citedb.settings.spider import SpiderSettings
from citedb.spider.crawl import crawl
from citedb.spider.report import CrawlReport
from citedb.store.write.crawl import StoredMemory


def fetch(
    engine: Engine,
    seeds: Sequence[str],
    folder: Path,
    settings: SpiderSettings,
    on_progress: Callable[[CrawlReport], None] | None = None,
) -> CrawlReport:
    """Crawls and commits as it goes, so the engine must have no open transaction. `on_progress` gets counts so far."""
    return crawl(seeds, StoredMemory(engine, folder), is_archive_or_bibliography, settings, on_progress)


def is_archive_or_bibliography(body: bytes) -> bool:
    with TemporaryDirectory() as folder:
        # No extension, like the kept copy that is read later.
        path = Path(folder, "download")
        path.write_bytes(body)
        return is_archive(path) or not (detect(path) or "unknown").startswith("unknown")
