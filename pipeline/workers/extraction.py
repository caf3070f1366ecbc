"""Extraction, each file in the sandbox."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from citedb.extract.result import Extraction
from citedb.settings.extract import ExtractSettings

from .sandbox import Failure, Limits, run_isolated


def extract_documents(
    tasks: Iterable[tuple[Path | None, bool]], settings: ExtractSettings, workers: int
) -> Iterator[Extraction]:
    """A result for each path, in order. The flag overrules the filter."""
    if settings.line_tree:
        from citedb.methods.tree import load_tree

        # A wrong path must stop the run, not fail each document.
        load_tree(settings.line_tree)
    limits = Limits(settings.max_seconds, settings.max_memory_mb)
    for result in run_isolated(partial(_read, settings), tasks, workers, limits, _prepare):
        yield Extraction("failed", result.cause) if isinstance(result, Failure) else result


def _prepare() -> None:
    from citedb.extract.rehearsal import rehearse

    rehearse()


def _read(settings: ExtractSettings, task: tuple[Path | None, bool]) -> Extraction:
    from citedb.extract.document import extract

    path, force_paper = task
    return extract(path, settings, force_paper) if path else Extraction("failed")
