"""Runs a crawl in a child process, since Twisted's reactor starts only once in a process.

The child is a fresh interpreter that inherits no lock or connection. It calls the parent's `Memory` through its
standard streams, and ends when they close.
"""

import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from citedb.errors import CitedbError
from citedb.settings.spider import SpiderSettings
from citedb.spider.memory import Memory
from citedb.spider.report import CrawlReport


def crawl_in_child(seeds: Sequence[str], settings: SpiderSettings, memory: Memory) -> CrawlReport:
    # -P keeps the user's folder off the module path. In a session of its own, Ctrl-C reaches the child only from here.
    command = [sys.executable, "-P", "-m", "citedb.spider.child"]
    with (
        suppress(BrokenPipeError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as child,
    ):
        assert child.stdin and child.stdout
        try:
            send(child.stdin, (list(seeds), settings))
            while not isinstance(message := pickle.load(child.stdout), CrawlReport | str):
                method, arguments = message
                send(child.stdin, getattr(memory, method)(*arguments))
        finally:
            child.kill()
        if isinstance(message, str):
            raise CitedbError(f"the spider failed ({message}); run the command again to resume")
        return message
    raise CitedbError("the spider's process ended unexpectedly; run the command again to resume")


def send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()
