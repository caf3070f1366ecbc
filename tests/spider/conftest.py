from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from citedb.pipeline.ingest.crawling import fetch
from sqlalchemy import select

from citedb.settings.spider import SpiderSettings
from citedb.store.database import reading, writing
from citedb.store.files import kept_path
from citedb.store.schema.crawl import crawl_harvests, crawl_pages, crawl_records, crawl_replies
from citedb.store.write.crawl import fetched_files, withdrawn
from tests.spider.site import Site


@dataclass
class Crawler:
    db: str
    folder: Path

    def __call__(self, *seeds, on_progress=None, **settings):
        with writing(self.db) as engine:
            return fetch(engine, seeds, self.folder, SpiderSettings(**{"delay_seconds": 0} | settings), on_progress)

    def files(self, site):
        """From the rest of each URI on that site to the content that would be ingested."""
        with reading(self.db) as connection:
            return {
                uri.removeprefix(site.url("")): kept_path(self.folder, sha256).read_bytes()
                for uri, sha256 in fetched_files(connection)
                if urlsplit(uri).port == site.server_port
            }

    def withdrawn(self):
        with reading(self.db) as connection:
            return withdrawn(connection)

    def state(self):
        with reading(self.db) as connection:
            tables = (crawl_pages, crawl_harvests, crawl_replies, crawl_records)
            return [sorted(connection.execute(select(table))) for table in tables]


@pytest.fixture
def new_crawler(tmp_path):
    return lambda name, db=None: Crawler(db or str(tmp_path / f"{name}.db"), tmp_path / name)


@pytest.fixture
def crawl(new_crawler):
    return new_crawler("crawl")


@pytest.fixture
def new_site():
    with ExitStack() as sites:
        yield lambda **options: sites.enter_context(Site(**options))


@pytest.fixture
def site(new_site):
    return new_site()
