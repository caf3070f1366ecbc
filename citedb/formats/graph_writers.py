"""Graphs of papers to a text stream, for Gephi, Pajek, VOSviewer and networkx."""

import csv
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple, TextIO
from urllib.parse import quote

from citedb.formats.cells import as_text_cell
from citedb.formats.csl import printable_line


class Node(NamedTuple):
    id: int
    label: str
    """Unique, and without spaces or quotation marks."""
    title: str | None
    authors: str | None
    venue: str | None
    volume: str | None
    page: str | None
    doi: str | None
    year: int | None
    n_citations: int


class PaperGraph(NamedTuple):
    nodes: Sequence[Node]
    edges: Sequence[tuple[int, int, int]]
    """Two ids and a weight."""
    directed: bool


def write_graphml(graph: PaperGraph, stream: TextIO) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for name in Node._fields[1:]:
        kind = "int" if name in ("year", "n_citations") else "string"
        stream.write(f'<key id="{name}" for="node" attr.name="{name}" attr.type="{kind}"/>\n')
    stream.write('<key id="weight" for="edge" attr.name="weight" attr.type="int"/>\n')
    stream.write(f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n')
    for node in graph.nodes:
        known = ((name, value) for name, value in zip(Node._fields[1:], node[1:], strict=True) if value is not None)
        data = "".join(f'<data key="{name}">{escape(printable_line(value))}</data>' for name, value in known)
        stream.write(f'<node id="{node.id}">{data}</node>\n')
    for source, target, weight in graph.edges:
        stream.write(f'<edge source="{source}" target="{target}"><data key="weight">{weight}</data></edge>\n')
    stream.write("</graph>\n</graphml>\n")


def write_pajek(graph: PaperGraph, stream: TextIO) -> None:
    """Pajek numbers its vertices from 1 without gaps, so a paper's id is only in its label."""
    numbers = {node.id: number for number, node in enumerate(graph.nodes, 1)}
    stream.write(f"*Vertices {len(numbers)}\n")
    stream.writelines(f'{numbers[node.id]} "{node.label}"\n' for node in graph.nodes)
    stream.write("*Arcs\n" if graph.directed else "*Edges\n")
    stream.writelines(f"{numbers[source]} {numbers[target]} {weight}\n" for source, target, weight in graph.edges)


def write_vosviewer_map(graph: PaperGraph, stream: TextIO) -> None:
    header = ("id", "label", "description", "url", "weight<Citations>", "score<Pub. year>")
    _write_table([header, *map(_map_row, graph.nodes)], stream)


def write_vosviewer_network(graph: PaperGraph, stream: TextIO) -> None:
    _write_table(graph.edges, stream)


def _map_row(node: Node) -> tuple[object, ...]:
    venue = None if node.venue == node.title else node.venue
    source = ", ".join(filter(None, (venue, node.volume, node.page)))
    # VOSviewer shows the description as HTML.
    description = escape(printable_line(". ".join(filter(None, (node.authors, node.title, source)))))
    url = f"https://doi.org/{quote(node.doi)}" if node.doi else ""
    return node.id, node.label, as_text_cell(description), url, node.n_citations, node.year


def _write_table(rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
