"""Trends and networks as pictures."""

import io
from pathlib import Path
from typing import Any

from citedb.errors import CitedbError, UsageError
from citedb.mining.question import NetworkChart, TrendChart

FORMATS = (".png", ".svg", ".pdf")


def save_chart(chart: TrendChart | NetworkChart, title: str, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"{path}: a chart is written as {', '.join(FORMATS)}")
    try:
        from matplotlib import rc_context
        from matplotlib.figure import Figure
    except ImportError:
        raise CitedbError("a chart needs the `plot` extra", "pip install '.[plot]'") from None

    # A dollar sign in a name is not mathematics.
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(10, 5.5 if isinstance(chart, TrendChart) else 8), layout="constrained")
        axes = figure.subplots()
        axes.set_title(title, loc="left")
        if isinstance(chart, TrendChart):
            _draw_lines(axes, chart)
        else:
            _draw_network(axes, chart)
        picture = io.BytesIO()
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
    path.write_bytes(picture.getvalue())


def year_range(chart: TrendChart) -> range:
    """Leaves out a thin tail of early years, which would squeeze the rest."""
    weighted = sorted((year, value) for values in chart.series.values() for year, value in values.items())
    tail = sum(value for _, value in weighted) / 200
    for year, value in weighted:
        if (tail := tail - value) < 0:
            return range(year, weighted[-1][0] + 1)
    return range(0)


def _draw_lines(axes: Any, chart: TrendChart) -> None:
    years = year_range(chart)
    for label, values in chart.series.items():
        axes.plot(years, [values.get(year, 0) for year in years], marker="o", markersize=3, label=label)
    axes.set_ylabel(chart.unit)
    axes.set_ylim(bottom=0)
    axes.locator_params(integer=True)
    if chart.series:
        axes.legend(frameon=False)


def layout(chart: NetworkChart) -> dict[int, tuple[float, float]]:
    """Positions between -1 and 1. Each connected part is drawn on its own, in a cell that suits its size."""
    import networkx

    network = networkx.Graph()
    network.add_nodes_from(sorted(chart.labels))
    network.add_edges_from(edge[:2] for edge in chart.edges)
    parts = sorted(networkx.connected_components(network), key=lambda part: (-len(part), min(part)))
    width = 1.15 * (len(network) + len(parts)) ** 0.5
    places: dict[int, tuple[float, float]] = {}
    left = top = row_height = 0.0
    for part in parts:
        side = (len(part) + 1) ** 0.5
        if left + side > width:
            left, top, row_height = 0.0, top + row_height, 0.0
        for node, (x, y) in networkx.kamada_kawai_layout(network.subgraph(part), scale=0.36 * side).items():
            places[node] = left + side / 2 + x, top + side / 2 + y
        left, row_height = left + side, max(row_height, side)
    (low_x, high_x), (low_y, high_y) = (
        (min(axis), max(axis)) for axis in zip(*places.values() or [(0, 0)], strict=True)
    )
    return {
        node: ((2 * x - low_x - high_x) / max(high_x - low_x, 1), (low_y + high_y - 2 * y) / max(high_y - low_y, 1))
        for node, (x, y) in places.items()
    }


def _draw_network(axes: Any, chart: NetworkChart) -> None:
    places = layout(chart)
    heaviest = max((weight for *_, weight in chart.edges), default=1)
    for a, b, weight in chart.edges:
        axes.plot(
            *zip(places[a], places[b], strict=True), color="0.75", linewidth=0.4 + 3 * weight / heaviest, zorder=1
        )
    for node, (x, y) in places.items():
        axes.scatter(x, y, s=70, color=f"C{(chart.groups or {}).get(node, 0) % 10}", zorder=2)
        axes.annotate(chart.labels[node], (x, y), xytext=(0, 7), textcoords="offset points", ha="center", fontsize=8)
    axes.margins(0.08)
    axes.axis("off")
