"""Extraction, each file in the sandbox."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from citedb.extract.result import Extraction
from citedb.settings.root import Settings

from .sandbox import Failure, Limits, run_isolated


def extract_documents(
    tasks: Iterable[tuple[Path | None, bool]], settings: Settings, workers: int
) -> Iterator[Extraction]:
    """A result for each path, in order. The flag overrules the filter."""
    labeller, parser = settings.extract.line_tree, settings.segment.model
    # A wrong model file must stop the run, not fail each document.
    if labeller or parser:
        from citedb.extract.rehearsal import load_own

        load_own(labeller, parser)
    limits = Limits(settings.extract.max_seconds, settings.extract.max_memory_mb)
    for result in run_isolated(partial(_read, settings), tasks, workers, limits, partial(_prepare, labeller, parser)):
        yield Extraction("failed", result.cause) if isinstance(result, Failure) else result


def _prepare(labeller: Path | None, parser: Path | None) -> None:
    from citedb.extract.rehearsal import rehearse

    rehearse(labeller, parser)


def _read(settings: Settings, task: tuple[Path | None, bool]) -> Extraction:
    from citedb.extract.document import extract

    path, force_paper = task
    return extract(path, settings.extract, force_paper, settings.segment.model) if path else Extraction("failed")
