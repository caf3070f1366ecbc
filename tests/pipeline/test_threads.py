import gc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from citedb.pipeline import api

from citedb.store.files import is_intact, keep
from tests.pipeline.crashes import forked, status_of
from tests.pipeline.library import cite, clusters, column, write_list


def at_once(calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda call: call(), calls))


def test_threads_create_databases_of_their_own():
    source, thresholds = write_list("a.jsonl", range(3)), gc.get_threshold()
    settings = api.load_settings(None, ["files=shared"])
    at_once([partial(api.ingest, source, f"{number}.db", settings=settings) for number in range(4)])
    assert [len(clusters(f"{number}.db")) for number in range(4)] == [3] * 4
    assert gc.get_threshold() == thresholds


def test_threads_share_one_database(db):
    api.ingest(write_list("a.jsonl", range(4)), db)
    texts = [cite(number, number) for number in range(20)]
    writers = [
        *(partial(api.ingest, write_list(f"{style}.jsonl", range(4, 8), style), db) for style in range(2)),
        *(partial(api.correct, paper, {"year": 1900 + paper}, db) for paper in (1, 2)),
    ]
    readers = [partial(api.export, "all.bib", db), partial(api.search, "habitats", db), partial(api.parse, texts)]
    assert at_once(writers + readers * 2)[-1] == api.parse(texts)
    assert column(db, "SELECT year FROM papers WHERE id < 3 ORDER BY id") == [1901, 1902]
    assert (len(clusters(db)), api.check(db)) == (8, [])


def test_processes_share_one_folder_of_copies():
    keep_all = partial(map, partial(keep, Path("shared")), [bytes([number]) * 200_000 for number in range(40)])
    writers = [forked(lambda: list(keep_all())) for _ in range(3)]
    assert list(map(status_of, writers)) == [0, 0, 0]
    assert [is_intact(Path("shared"), path.name) for path in Path("shared").glob("*/*")] == [True] * 40
