"""Chooses papers and writes them, or a graph of them, to files that appear whole or not at all."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import orjson
from sqlalchemy import Connection, Row

from citedb.errors import CitedbError, UsageError
from citedb.formats import graph_writers, writers
from citedb.formats.graph_writers import Node, PaperGraph
from citedb.formats.thesaurus import write_thesaurus
from citedb.formats.writers import Paper
from citedb.formats.writers.keys import key_of
from citedb.records.signatures import is_pdf
from citedb.records.text import printable, uri_of
from citedb.settings.root import Settings
from citedb.store.address import sqlite_path
from citedb.store.database import reading
from citedb.store.files import files_folder, kept_path
from citedb.store.read.exports import citations_among, exported_ids, full_texts_of, paper_rows, was_ingested
from citedb.store.read.originals import originals_of
from citedb.store.read.search import search as search_papers
from citedb.store.read.user_sql import run_query

Writer = Callable[[TextIO], None]

_PAPERS_AT_ONCE = 1_000
_LINKABLE = re.compile(r"[^{}\n\ufffd]+")
"""A path that a field of BibTeX can hold."""
_GRAPH_WRITERS = {
    "graphml": [graph_writers.write_graphml],
    "pajek": [graph_writers.write_pajek],
    "vosviewer": [graph_writers.write_vosviewer_map, graph_writers.write_vosviewer_network],
}
_GRAPHS = ("citation", "cocitation", "coupling")
_SUFFIXES = {
    ".bib": "bibtex",
    ".ris": "ris",
    ".json": "csl-json",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".graphml": "graphml",
    ".net": "pajek",
}


class Exported(NamedTuple):
    files: list[Path]
    papers: int
    links: int | None = None
    """None unless a graph was written."""
    only_strongest: bool = False
    """Whether the links reached `max_links`."""


def export(
    settings: Settings,
    output: Path | None = None,
    *,
    format: str | None = None,
    query: str | None = None,
    search: str | None = None,
    min_citations: int = 0,
    graph: str | None = None,
    max_links: int = 10**6,
    config: Path | None = None,
) -> Exported:
    """With no `output`, to standard output. `config` is the settings file, which must not be overwritten."""
    format = format or _format_for(output, wants_graph=graph is not None)
    _check_choices(format, graph)
    targets = _targets_for(output, format)
    with reading(settings.db) as connection:
        copies = files_folder(connection, settings.db, settings.files)
        for target in targets:
            _refuse_to_overwrite(connection, target, settings.db, (copies, config or Path("config.yaml")))
        ids = _chosen_ids(connection, query, search, min_citations)
        if format not in _GRAPH_WRITERS:
            _write_files([partial(writers.write, format, _papers(connection, ids, format, copies))], targets)
            return Exported(targets, len(ids))
        network = _graph_of(connection, ids, graph or "citation", max_links)
    _write_files([partial(write, network) for write in _GRAPH_WRITERS[format]], targets)
    links = len(network.edges)
    return Exported(targets, len(network.nodes), links, not network.directed and links == max_links)


def export_thesaurus(settings: Settings, output: Path, kinds: Sequence[str], everything: bool) -> tuple[int, int]:
    from citedb.mining.labels import replacements

    with reading(settings.db) as connection:
        copies = files_folder(connection, settings.db, settings.files)
        _refuse_to_overwrite(connection, output, settings.db, (copies, Path("config.yaml")))
        lines, left_out = replacements(connection, kinds, everything)
    _write_files([partial(write_thesaurus, lines)], [output])
    return len(lines), left_out


def _check_choices(format: str, graph: str | None) -> None:
    formats = [*writers.WRITERS, *_GRAPH_WRITERS]
    if format not in formats:
        raise UsageError(f"{format}: the format must be one of {', '.join(formats)}")
    if graph and graph not in _GRAPHS:
        raise UsageError(f"{graph}: the graph must be one of {', '.join(_GRAPHS)}")
    if graph and format not in _GRAPH_WRITERS:
        raise UsageError(f"--graph needs one of the formats {', '.join(_GRAPH_WRITERS)}")


def _format_for(output: Path | None, wants_graph: bool) -> str:
    if output is None:
        return "graphml" if wants_graph else "bibtex"
    if output.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"{output}: give --format, or end the name in one of {', '.join(_SUFFIXES)}")
    return _SUFFIXES[output.suffix.lower()]


def _targets_for(output: Path | None, format: str) -> list[Path]:
    if format != "vosviewer":
        return [output] if output else []
    if output is None:
        raise UsageError("VOSviewer takes two files; give --output NAME to get NAME.map.txt and NAME.network.txt")
    return [Path(f"{str(output).removesuffix('.txt')}.{part}.txt") for part in ("map", "network")]


def _chosen_ids(connection: Connection, query: str | None, words: str | None, min_citations: int) -> list[int]:
    chosen = None if query is None else _queried(connection, query)
    if words is not None:
        found = search_papers(connection, words)
        chosen = found if chosen is None else list(filter(set(found).__contains__, chosen))
    return exported_ids(connection, chosen, min_citations)


def _queried(connection: Connection, query: str) -> list[int]:
    columns, rows = run_query(connection, query)
    names = [name.lower() for name in columns]
    place = next((names.index(name) for name in ("paper_id", "id") if name in names), 0)
    ids = [row[place] for row in rows if row[place] is not None]
    if not all(type(paper_id) is int for paper_id in ids):
        raise UsageError(f"the column {columns[place]} holds no paper ids; write SELECT id FROM papers WHERE ...")
    return ids


def _papers(connection: Connection, ids: Sequence[int], format: str, copies: Path) -> Iterator[Paper]:
    for start in range(0, len(ids), _PAPERS_AT_ONCE):
        part = ids[start : start + _PAPERS_AT_ONCE]
        originals = originals_of(connection, part, format)
        texts = full_texts_of(connection, part) if format == "bibtex" else {}
        for row in paper_rows(connection, part):
            pdfs = [pdf for uri, sha256 in texts.get(row.id, ()) if (pdf := _pdf(uri, kept_path(copies, sha256)))]
            yield Paper(orjson.loads(row.record), originals.get(row.id, ()), row.id, row.n_citations, pdfs)


def _pdf(uri: str, copy: Path) -> Path | None:
    """The user's own file while it is in its place, since that has a name, and otherwise the kept copy."""
    for path in Path(uri), copy.absolute():
        with suppress(OSError, ValueError):
            is_same = not copy.exists() or path.stat().st_size == copy.stat().st_size
            if is_same and path.is_absolute() and path.is_file() and _LINKABLE.fullmatch(printable(str(path))):
                with path.open("rb") as file:
                    return path if is_pdf(file.read(1024)) else None
    return None


def _graph_of(connection: Connection, ids: Sequence[int], kind: str, max_links: int) -> PaperGraph:
    if kind == "citation":
        edges = citations_among(connection, ids)
    else:
        import numpy as np

        from citedb.mining.graphs import cocitation, coupling, load_graph

        shared = coupling if kind == "coupling" else cocitation
        pairs = shared(load_graph(connection), np.array(ids, np.int64), max_links)
        edges = list(zip(*(column.tolist() for column in pairs[:3]), strict=True))
        ids = sorted({paper_id for edge in edges for paper_id in edge[:2]})
    nodes = list(map(_node, paper_rows(connection, ids)))
    return PaperGraph(nodes, edges, directed=kind == "citation")


def _node(row: Row[Any]) -> Node:
    record = orjson.loads(row.record)
    key = key_of(Paper(record, id=row.id))
    place = record.get("volume"), record.get("page")
    return Node(row.id, key, row.title, row.authors, row.venue, *place, row.doi, row.year, row.n_citations)


def _refuse_to_overwrite(connection: Connection, target: Path, db: str, own: Sequence[Path]) -> None:
    """`own` are the other files and folders that citedb reads."""
    real, database = target.resolve(), sqlite_path(db)
    beside = [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal", ".lock")] if database else []
    if any(real.is_relative_to(path.resolve()) for path in (*beside, *own)):
        raise UsageError(f"{target}: this belongs to the database or its settings; name another file")
    if real.is_dir() or not real.parent.is_dir():
        raise UsageError(f"{target}: {'this is a folder' if real.is_dir() else 'there is no such folder'}")
    if not real.is_file():
        return
    with real.open("rb") as file:
        is_database = file.read(15) == b"SQLite format 3"
    uris = [uri_of(real), uri_of(target.absolute())]
    if is_database or was_ingested(connection, uris):
        raise UsageError(f"{target}: this is {'a database' if is_database else 'an input'}; name another file")


def _write_files(parts: Sequence[Writer], targets: Sequence[Path]) -> None:
    """With no target, to standard output. No file takes its name before all are written."""
    with ExitStack() as stack:
        streams = [stack.enter_context(_whole_file(target)) for target in targets] or [sys.stdout]
        for write, stream in zip(parts, streams, strict=True):
            write(stream)
            stream.flush()


@contextmanager
def _whole_file(target: Path) -> Iterator[TextIO]:
    # Excel reads a CSV file as UTF-8 only after a byte-order mark.
    encoding = "utf-8-sig" if target.suffix.lower() == ".csv" else "utf-8"
    if target.exists() and not target.is_file():
        with target.open("w", encoding=encoding) as device:
            yield device
        return
    target = target.resolve()
    partial_file = target.with_name(f".{target.name[:100]}.{threading.get_native_id()}.partial")
    try:
        with partial_file.open("w", encoding=encoding) as stream:
            if target.exists():
                partial_file.chmod(target.stat().st_mode)
            yield stream
            os.fsync(stream.fileno())
        partial_file.replace(target)
    except OSError as error:
        raise CitedbError(f"{target}: cannot be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            partial_file.unlink()
