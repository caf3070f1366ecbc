"""Extraction, each file in the sandbox."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from citedb.extract.result import Extraction
from citedb.settings.root import Settings

from .confinement import Failure, Limits
from .sandbox import run_isolated
from .scratch import scratch_folder


class Task(NamedTuple):
    path: Path
    force_paper: bool
    encoding: str | None


def extract_documents(tasks: Iterable[Task | None], settings: Settings, workers: int) -> Iterator[Extraction]:
    """A result for each task, in order."""
    labeller, parser = settings.extract.line_tree, settings.segment.model
    # A wrong model file must stop the run, not fail each document.
    if labeller or parser:
        from citedb.extract.rehearsal import load_own

        load_own(labeller, parser)
    limits = Limits(settings.extract.max_seconds, settings.extract.max_memory_mb)
    with scratch_folder() as scratch:
        read, prepare = partial(_read, settings, scratch), partial(_prepare, labeller, parser)
        for result in run_isolated(read, tasks, workers, limits, prepare):
            yield (
                Extraction("failed", result.cause, is_passing=result.is_passing)
                if isinstance(result, Failure)
                else result
            )


def _prepare(labeller: Path | None, parser: Path | None) -> None:
    from citedb.extract.rehearsal import rehearse

    rehearse(labeller, parser)


def _read(settings: Settings, scratch: Path, task: Task | None) -> Extraction:
    from citedb.extract.document import extract

    # What a worker and its programs leave when they are killed goes with the folder.
    tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
    if task is None:
        return Extraction("failed")
    return extract(task.path, settings.extract.with_encoding(task.encoding), task.force_paper, settings.segment.model)
