"""Pages of a large database beside those of the demo: python -m benchmarks.web DEMO_DB LARGE_DB"""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from urllib.parse import quote_plus

from sqlalchemy import func, select

from citedb.records.text import words
from citedb.store.bulk import among
from citedb.store.database import reading
from citedb.store.schema.views import papers

SAMPLES = 60


def addresses(db: str) -> dict[str, list[str]]:
    """Each search is for a random paper, as someone who half remembers it would type it."""
    rng, p = Random(0), papers.c
    with reading(db) as connection:
        ids = rng.choices(range(1, (connection.scalar(select(func.max(p.id))) or 1) + 1), k=2 * SAMPLES)
        named = select(p.title, p.authors).where(among(p.id, ids), p.title.is_not(None), p.authors.is_not(None))
        rows = rng.choices(connection.execute(named.order_by(p.id)).all(), k=SAMPLES)
        top = connection.scalar(select(p.id).order_by(p.n_mentions.desc()).limit(1))

    def search(title_words: int, with_author: bool = False) -> list[str]:
        found = []
        for title, authors in rows:
            long = [word for word in words(title) if len(word) > 4] or words(title)
            family = words(authors.partition(";")[0])[-1:] if with_author else []
            found.append(f"/search?q={quote_plus(' '.join(family + rng.sample(long, min(title_words, len(long)))))}")
        return found

    return {
        "paper with most mentions": [f"/papers/{top}"] * SAMPLES,
        "search: author and a word": search(1, with_author=True),
        "search: two title words": search(2),
        "search: one title word": search(1),
        "search: the word 'learning'": ["/search?q=learning"] * (SAMPLES // 2),
        "search: the word 'of'": ["/search?q=of"] * (SAMPLES // 2),
        "overview": ["/"] * SAMPLES,
    }


@contextmanager
def serving(db: str) -> Iterator[HTTPConnection]:
    command = [str(Path(sys.executable).with_name("citedb")), "serve", "--db", db, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            first_line = process.stderr.readline() if process.stderr else ""
            if not (port := re.search(r":([0-9]+)/ \(", first_line)):
                raise SystemExit(first_line)
            with closing(HTTPConnection("127.0.0.1", int(port[1]))) as connection:
                yield connection
        finally:
            process.terminate()


def milliseconds(connection: HTTPConnection, address: str) -> float:
    start = time.perf_counter()
    connection.request("GET", address)
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise SystemExit(f"{address}: status {response.status}")
    return 1000 * (time.perf_counter() - start)


def main(demo: str, large: str) -> None:
    small_pages, large_pages = addresses(demo), addresses(large)
    print(f"{'median ms':28}{'demo':>8}{'large':>8}{'ratio':>7}{'large, 90th percentile':>24}")
    with serving(demo) as small_site, serving(large) as large_site:
        for name, pages in small_pages.items():
            # In turns, so that whatever else the machine does weighs on both alike.
            turns = zip(pages, large_pages[name], strict=True)
            few, many = zip(
                *((milliseconds(small_site, a), milliseconds(large_site, b)) for a, b in turns), strict=True
            )
            slow = sorted(many)[int(0.9 * len(many))]
            print(f"{name:28}{median(few):8.1f}{median(many):8.1f}{median(many) / median(few):7.1f}{slow:24.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:3])
