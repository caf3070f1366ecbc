import gc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from citedb.pipeline import api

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
