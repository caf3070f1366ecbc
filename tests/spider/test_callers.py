"""A crawl is a plain call, whatever the caller's thread is doing, and it leaves nothing running."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.spider.site import page, pdf, stall


def other_threads():
    """But for those in which the test's site answers."""
    return {thread for thread in threading.enumerate() if "process_request" not in thread.name}


def test_a_crawl_runs_inside_an_event_loop_and_leaves_no_thread(site, crawl):
    site["/"], site["/a.pdf"] = page("a.pdf"), pdf("a")
    before, shown_in = other_threads(), set()

    async def notebook_cell():
        return crawl(site.url(), on_progress=lambda _: shown_in.add(threading.current_thread()))

    assert asyncio.run(notebook_cell()).fetched == 2
    assert shown_in == {threading.current_thread()}
    assert other_threads() <= before


def test_crawls_run_in_several_threads_at_once(site, new_crawler):
    site["/"], site["/a.pdf"] = page("a.pdf"), pdf("a")
    crawlers = [new_crawler(name) for name in "abc"]
    for crawl in crawlers:
        crawl()
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(lambda crawl: crawl(site.url()).fetched, crawlers)) == [2, 2, 2]


def test_ctrl_c_ends_a_stalled_crawl_and_keeps_what_it_had(site, crawl):
    def interrupt(request):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        stall(request)

    site["/"], site["/a.pdf"], site["/b.pdf"] = page("a.pdf", "b.pdf"), pdf("a"), interrupt
    before, handler = other_threads(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            crawl(site.url(), timeout_seconds=3600)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert other_threads() <= before
    assert crawl.files(site) == {"/a.pdf": pdf("a")}
