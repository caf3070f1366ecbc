"""Positions for the charts, which the templates write out as SVG."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from citedb.mining.charts import layout, year_range
from citedb.mining.question import Named, NetworkChart, TrendChart, first_author
from citedb.store.read.details import Details

_MOST_YEARS = 150
_NEIGHBOURS = 7
_ROW = 26
_LONGEST_FAMILY, _LONGEST_NAME = 12, 24
_MOST_NODES = 42
_LETTER_WIDTH, _NODE_HEIGHT = 0.72, 6.0
"""Per cent of a network's drawing at its narrowest."""


class Bar(NamedTuple):
    x: float
    """Per cent of the width, so that a chart fills any screen while its letters keep their size."""
    y: float
    """Per cent of the height, from the top."""
    year: int
    value: float


class Trend(NamedTuple):
    bars: list[Bar]
    step: float
    """The width of one year."""
    years: list[tuple[float, int]]
    levels: list[tuple[float, int]]


def trend(values: dict[int, float], beside: TrendChart | None = None) -> Trend | None:
    """`beside` holds all the series that share this one's axes."""
    chart = beside or TrendChart("", {"": values})
    years = year_range(chart)[-_MOST_YEARS:]
    if not years:
        return None
    years = range(min(years.start, years.stop - 5), years.stop)
    highest = max(series.get(year, 0) for series in chart.series.values() for year in years)
    level = _round_step(highest / 4)
    top, step = level * max(math.ceil(highest / level), 1), 100 / len(years)

    def bar(year: int, value: float) -> Bar:
        return Bar(round((year - years.start + 0.5) * step, 2), round(100 - 100 * value / top, 2), year, value)

    every = _round_step(len(years) / 5)
    return Trend(
        [bar(year, values[year]) for year in years if values.get(year)],
        step,
        [(bar(year, 0).x, year) for year in years if year % every == 0],
        [(bar(0, value).y, value) for value in range(0, top + 1, level)],
    )


def _round_step(least: float) -> int:
    power: int = 10 ** max(math.floor(math.log10(max(least, 1))), 0)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


class Node(NamedTuple):
    x: float
    y: float
    label: str
    id: int
    group: int


def network(chart: NetworkChart) -> tuple[list[Node], list[tuple[Node, Node, float]]]:
    """The nodes of the first rows, in per cent of the drawing, and their edges with widths."""
    order = chart.labels if chart.groups else dict.fromkeys(end for edge in chart.edges for end in edge[:2])
    labels = {node: _shortened(chart.labels[node], _LONGEST_NAME) for node in list(order)[:_MOST_NODES]}
    edges = [edge for edge in chart.edges if edge[0] in labels and edge[1] in labels]
    places = {node: [50 + 42 * x, 52 - 43 * y] for node, (x, y) in layout(NetworkChart(labels, edges)).items()}
    _spread([(places[node], _LETTER_WIDTH * len(label)) for node, label in labels.items()])
    groups = chart.groups or {}
    nodes = {n: Node(round(x, 1), round(y, 1), labels[n], n, groups.get(n, 1) - 1) for n, (x, y) in places.items()}
    heaviest = max((weight for *_, weight in edges), default=1)
    return list(nodes.values()), [(nodes[a], nodes[b], round(0.6 + 3 * w / heaviest, 1)) for a, b, w in edges]


def _spread(boxes: list[tuple[list[float], float]]) -> None:
    """Moves places apart until their labels, of the given widths, no longer overlap."""
    for _ in range(60):
        for (a, a_width), (b, b_width) in combinations(boxes, 2):
            needed = (a_width + b_width) / 2 + 1, _NODE_HEIGHT
            overlaps = [1 - abs(a[axis] - b[axis]) / needed[axis] for axis in (0, 1)]
            if (least := min(overlaps)) > 0:
                axis = overlaps.index(least)
                push = math.copysign(least * needed[axis] / 2 + 0.05, a[axis] - b[axis])
                a[axis], b[axis] = a[axis] + push, b[axis] - push
        for place, width in boxes:
            place[:] = min(max(place[0], 1 + width / 2), 99 - width / 2), min(max(place[1], 6), 96)


class Neighbour(NamedTuple):
    y: float
    radius: float
    label: str
    paper: Details


def neighbourhood(*sides: Sequence[Details]) -> tuple[int, list[list[Neighbour]]]:
    """The height of the drawing, and for each side its most cited papers, sized by their citations."""
    chosen = [sorted(side, key=lambda paper: -paper["n_citations"])[:_NEIGHBOURS] for side in sides]
    height = _ROW * max(map(len, chosen))
    most = max((paper["n_citations"] for side in chosen for paper in side), default=0) or 1
    return height, [
        [
            Neighbour(
                height / 2 + _ROW * (place - (len(side) - 1) / 2),
                round(2.5 + 4 * math.sqrt(paper["n_citations"] / most), 1),
                _label(paper),
                paper,
            )
            for place, paper in enumerate(sorted(side, key=lambda paper: paper["year"] or 0))
        ]
        for side in chosen
    ]


def _label(paper: Details) -> str:
    name = Named(None, first_author(paper["authors"]), paper["title"] or "").short or f"Paper {paper['id']}"
    return f"{_shortened(name, _LONGEST_FAMILY)} {paper['year'] or ''}".strip()


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room - 1]}…"
