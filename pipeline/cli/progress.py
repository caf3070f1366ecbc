"""What a run shows while it works."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..progress import Progress
from .output import note

if TYPE_CHECKING:
    from rich.live import Live

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 30


class _Log(Progress):
    """Plain lines, for cron and the journal. A quick run logs nothing."""

    def __init__(self) -> None:
        super().__init__()
        self._line, self._logged = "", time.monotonic()

    def show(self, doing: str, done: int = 0, total: int | None = None) -> None:
        self._line = f"{doing}: {done:,} of {total:,}" if total else f"{doing}: {done:,}" if done else doing
        self.tick()

    def tick(self) -> None:
        if time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            note(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {self._line}")


class _Bar(Progress):
    """Redrawn from the working thread: a second thread would rule out forking the workers."""

    def __init__(self, live: "Live") -> None:
        from rich import progress

        super().__init__()
        self._live, self._drawn, self._doing = live, 0.0, ""
        text = progress.TextColumn("{task.description}", markup=False)
        columns = progress.SpinnerColumn(), text, progress.BarColumn(), progress.TaskProgressColumn()
        self._bar = progress.Progress(*columns, progress.TimeElapsedColumn(), auto_refresh=False)
        live.update(self._bar)

    def show(self, doing: str, done: int = 0, total: int | None = None) -> None:
        if doing != self._doing:
            for task in self._bar.task_ids:
                self._bar.remove_task(task)
            self._doing, self._drawn = doing, 0.0
            self._bar.add_task(doing, total=total)
        self._bar.update(self._bar.task_ids[0], completed=done)
        self.tick()

    def tick(self) -> None:
        if time.monotonic() - self._drawn > _REDRAW_SECONDS:
            self._drawn = time.monotonic()
            self._live.refresh()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    try:
        yield from _display()
    except KeyboardInterrupt:
        note("Interrupted. The database is as it was after the last whole batch; run the command again to go on.")
        raise


def _display() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Log()
        return
    from rich.console import Console
    from rich.live import Live

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield _Bar(live)
