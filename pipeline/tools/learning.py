"""Adapting and scoring the models on a user's own labelled examples."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import orjson

from citedb.coref.learning import adapted, cluster_scores
from citedb.coref.model import load_pair_model
from citedb.errors import CitedbError, InputError, UsageError
from citedb.formats.csl import well_formed
from citedb.formats.csl_json import entry_of
from citedb.methods.catalogue import trained
from citedb.methods.material import Material, read_annotations
from citedb.methods.tree_examples import Document, read_documents
from citedb.records import Record, Span
from citedb.records.encoding import read_text
from citedb.records.mentions import MentionTable
from citedb.refine.resolve import prepare, resolve
from citedb.segment.adaptation import adapt
from citedb.segment.evaluation import score
from citedb.segment.examples import read_examples
from citedb.segment.labels import Example
from citedb.segment.parser import load_parser
from citedb.settings.root import Settings

from ..workers.pools import LocalWorkers
from .line_learning import evaluate_lines, train_lines

Stage: TypeAlias = Literal["extract", "segment", "coref"]
Table: TypeAlias = tuple[Sequence[str], list[Sequence[Any]]]


class _Clustered(NamedTuple):
    mentions: list[str | Record]
    clusters: list[Hashable]
    tables: list[Hashable]


def stage_of(path: Path) -> Stage:
    """Rows with a `cluster` are examples for coreference, and rows with `lines` for extraction."""
    with _reading(path):
        first = read_text(path).lstrip().partition("\n")[0]
    try:
        keys = orjson.loads(first) if first.startswith("{") else ()
    except orjson.JSONDecodeError:
        keys = ()
    return "coref" if "cluster" in keys else "extract" if "lines" in keys else "segment"


def train(
    stage: Stage,
    paths: Sequence[Path],
    out: Path,
    settings: Settings,
    progress: Callable[[float], None],
    method: str | None = None,
    piecewise: bool = False,
) -> int:
    """Starts from the model that the settings select. Gives the number of examples."""
    if stage == "extract":
        return train_lines(_documents(paths, settings), out, piecewise, progress)
    if stage == "segment":
        base, material = load_parser(settings.segment.model).model, _material(paths)
        if method:
            trained(method, base, material._replace(piecewise=piecewise, progress=progress)).save(out)
        elif base.networks:
            adapt(base, material.examples, progress).save(out)
        else:
            raise UsageError(f"{settings.segment.model} cannot be adapted; train it anew with --method")
        return len(material.examples)
    mentions, clusters, _ = _clustered(paths)
    batch = prepare(MentionTable.of(mentions), settings, LocalWorkers(settings).map)
    adapted(load_pair_model(settings.coref.model), batch, clusters).save(out)
    return len(mentions)


def evaluate(stage: Stage, paths: Sequence[Path], settings: Settings) -> Table:
    """In percent. Each file of clusters is scored on its own, as its labels say nothing of the other files."""
    if stage == "extract":
        return evaluate_lines(_documents(paths, settings), settings.extract.line_tree)
    if stage == "segment":
        examples, lists, *_ = _material(paths)
        parses = load_parser(settings.segment.model).parse_lists([example.text for example in examples], lists)
        scores = score(examples, parses.best_spans())
        measured = {"core fields": scores.core, **scores.fields}
        rows: list[Sequence[Any]] = [("whole references", scores.references, None, None, round(scores.whole, 1))]
        rows += [
            (name, s.labelled, *(round(x, 1) for x in (s.precision, s.recall, s.f1))) for name, s in measured.items()
        ]
        return ("field", "labelled", "precision", "recall", "score"), rows
    mapper, measures = LocalWorkers(settings).map, ("pair_f1", "precision", "recall", "exact")
    rows = []
    for path in paths:
        mentions, clusters, tables = _clustered([path])
        found = resolve(prepare(MentionTable.of(mentions), settings, mapper), settings, mapper).paper_of.tolist()
        figures = cluster_scores(clusters, found, tables if all(tables) else None)
        rows.append((str(path), len(mentions), *(round(figures[measure], 1) for measure in measures)))
    return ("file", "mentions", *measures), rows


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise CitedbError(f"{path}: {error}") from None


def _material(paths: Sequence[Path]) -> Material:
    examples: list[Example] = []
    lists: list[Hashable] = []
    names: list[Sequence[Span] | None] = []
    for path in paths:
        with _reading(path):
            own = read_examples(path)
            for bibliography, parts in read_annotations(path) or [("", None)] * len(own):
                lists.append((path, bibliography))
                names.append(parts)
        examples += own
    return Material(examples, lists, names)


def _documents(paths: Sequence[Path], settings: Settings) -> list[Document]:
    documents = []
    for path in paths:
        with _reading(path):
            documents += read_documents(path, settings.extract)
    return documents


def _clustered(paths: Sequence[Path]) -> _Clustered:
    found = _Clustered([], [], [])
    for path in paths:
        with _reading(path):
            lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
        for number, line in lines:
            try:
                row = orjson.loads(line)
                entry, cluster = entry_of(row), row.get("cluster")
                record = well_formed(entry.record or {})
            except (ValueError, InputError) as error:
                raise CitedbError(f"{path}, line {number}: {error}") from None
            if cluster is None:
                raise CitedbError(f"{path}, line {number}: the row has no `cluster`")
            found.mentions.append(record or entry.text or "")
            found.clusters.append((path, str(cluster)))
            found.tables.append(str(row.get("table") or ""))
    return found
