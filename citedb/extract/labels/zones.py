"""Features of the second chain, which weighs the first one's opinion against the layout."""

import numpy as np

from citedb.crf.features import Features
from citedb.extract.columns import (
    Column,
    FeatureTable,
    after,
    before,
    bucket,
    group_mean,
    groups_of,
    latest,
    log_odds,
    run_extreme,
    window_mean,
)
from citedb.extract.labels.geometry import Geometry, gaps, measure, shifts_around, usual_pitch
from citedb.extract.labels.headings import Heading
from citedb.extract.labels.wording import Wording, add_own_wording
from citedb.extract.lines import (
    BOLD,
    BOTTOM,
    ITALIC,
    LEFT,
    RAISED,
    REFERENCE,
    RIGHT,
    Flags,
    Floats,
    Indices,
    Label,
    Lines,
)

_ODDS = (-7, -4, -2, 0, 2, 4, 7)
_LIKENESS = (-0.8, -0.55, -0.3, -0.1, 0.1, 0.3, 0.55)
_SHARES = (0.03, 0.15, 0.4, 0.7, 0.9)


def zone_features(lines: Lines, wording: Wording, scores: Floats, chances: Floats) -> Features:
    """`scores` and `chances` are the first chain's state scores and marginals."""
    table, geometry = FeatureTable(len(lines)), measure(lines)
    reference = chances[:, REFERENCE].sum(axis=1)
    likeness = np.tanh((scores[:, REFERENCE].max(axis=1) - scores[:, Label.BODY]) / 3)
    gap = gaps(geometry, usual_pitch(geometry, 0.35))
    resized = bucket(lines.size / before(lines.size, lines.size[0]), (0.85, 0.97, 1.03, 1.18))
    parting = _partings(geometry, gap)
    table.add("parting", parting, bucket(window_mean(likeness, 0, 2), _LIKENESS), int(lines.typeset))
    add_own_wording(table, wording)
    _add_opinion(table, chances, reference, likeness)
    _add_place(table, lines, geometry, gap)
    stands_out = _add_type(table, lines, wording, gap, resized)
    _add_headings(table, lines, wording, stands_out, likeness)
    for name, groups in _groupings(lines, geometry, gap, parting, resized, stands_out).items():
        count = bucket(np.bincount(groups)[groups], (2, 4, 12))
        table.add(f"{name} likeness", bucket(group_mean(likeness, groups), _LIKENESS), count)
        table.add(f"{name} references", bucket(group_mean(reference, groups), _SHARES), count)
        table.add(f"{name} numbering", bucket(group_mean(wording.sequence >= 4, groups), _SHARES), count)
        table.add_amount(f"{name} thanks", group_mean(chances[:, Label.ACKNOWLEDGEMENT], groups))
    return table.features()


def _partings(geometry: Geometry, gap: Indices) -> Indices:
    """1 for a gap like the one before it, as between the items of a list; 2 for a wider or a lone one; otherwise 0."""
    parting, gapped = np.zeros(len(gap), np.int64), np.flatnonzero(gap > 2)
    if len(gapped):
        pitch = geometry.pitch[gapped]
        parting[gapped] = 1 + ((pitch > before(pitch) + 0.2) | (gapped - before(gapped) > 10))
    return parting


def _add_opinion(table: FeatureTable, chances: Floats, reference: Column, likeness: Column) -> None:
    for label in range(chances.shape[1]):
        table.add_amount(f"chance {label}", chances[:, label])
    table.add("reference odds", bucket(log_odds(reference), _ODDS))
    table.add_amount("reference odds amount", log_odds(reference) / 5)
    table.add("likeness", bucket(likeness, _LIKENESS))
    table.add_amount("likeness amount", likeness)
    for back, ahead in ((0, 2), (2, 0), (0, 10), (10, 0)):
        table.add_amount(f"likeness {back} {ahead}", window_mean(likeness, back, ahead))


def _add_place(table: FeatureTable, lines: Lines, geometry: Geometry, gap: Indices) -> None:
    number, typeset = np.arange(len(lines)), int(lines.typeset)
    width, height = lines.page_sizes[lines.page].T
    new_page = lines.page != before(lines.page)
    level = bucket(lines.box[:, BOTTOM] / height, (0.1, 0.2, 0.5, 0.7, 0.8, 0.9))
    page = np.minimum(lines.page - lines.page[0], 2)
    table.add("line", bucket(number, (1, 3, 8, 20, 40, 80)))
    table.add("progress", bucket(number / len(lines), (0.2, 0.4, 0.6, 0.8, 0.95)))
    table.add("lines left", bucket(len(lines) - number, (2, 4, 8, 20)))
    table.add("level", level, page, typeset)
    table.add("page edge", new_page, after(new_page, 1), gap, after(gap), typeset)
    table.add("gaps", gap, after(gap), typeset)
    table.add("shifts", shifts_around(geometry), typeset)
    indent, room = bucket(geometry.indent, (0.35, 4.5, 9)), bucket(geometry.room, (0.5, 3, 10))
    table.add("margins", indent, room, typeset)
    table.add("indent after short", geometry.shift, before(room) > 1, room > 1, typeset)
    table.add("centred", abs(geometry.indent - geometry.room) < 1, indent, typeset)
    table.add("width", bucket((lines.box[:, RIGHT] - lines.box[:, LEFT]) / width, (0.1, 0.25, 0.45, 0.65)), typeset)
    table.add("indented near", bucket(window_mean(indent == 1, 4, 4), _SHARES), typeset)


def _add_type(table: FeatureTable, lines: Lines, wording: Wording, gap: Indices, resized: Indices) -> Flags:
    """Returns the lines that look like headings."""
    typeset = int(lines.typeset)
    steps = np.minimum(lines.size * 4, 400).astype(np.int64)
    body_size = (np.bincount(steps, wording.length).argmax() + 0.5) / 4
    size = bucket(lines.size / body_size, (0.72, 0.85, 0.96, 1.04, 1.15, 1.4))
    bold, italic = bucket(lines.share(BOLD), (0.01, 0.7)), bucket(lines.share(ITALIC), (0.01, 0.7))
    font_share = bucket(np.bincount(lines.font, wording.length)[lines.font] / len(lines.text), (0.01, 0.05, 0.3))
    first_style, tabs = lines.style[lines.starts[:-1]], wording.tokens.how_many(ord("\t"))
    table.add("size", size, typeset)
    table.add("size, bold", size, bold, wording.length < 45, typeset)
    table.add("italic", italic, typeset)
    table.add("font share", font_share, lines.font == before(lines.font), lines.font == after(lines.font), typeset)
    table.add("first style", first_style, wording.tokens.opening(1), typeset)
    table.add("resized", resized, gap, typeset)
    table.add("resized around", resized, after(resized), typeset)
    table.add("tabs", np.minimum(tabs, 3), bucket(window_mean(tabs > 0, 2, 2), _SHARES), typeset)
    # Notes are small type that runs from a gap or a change of size to the foot of the column.
    run_opens = (resized != 2) | (lines.column != before(lines.column))
    at_foot = run_extreme(np.maximum, lines.column != after(lines.column), run_opens)
    run_first = latest(run_opens)
    marked = np.where(first_style & RAISED, 2, wording.sequence > 0)[run_first]
    table.add("foot", at_foot, resized[run_first], marked, gap[run_first] > 2, typeset)
    table.add("run opener", wording.tokens.nth(wording.tokens.word, 0)[run_first], typeset)
    stands_out: Flags = (wording.length < 70) & ((bold == 2) | (size >= 5)) & ((gap > 2) | (gap < 0))
    return stands_out


def _add_headings(table: FeatureTable, lines: Lines, wording: Wording, stands_out: Flags, likeness: Column) -> None:
    number, heading = np.arange(len(lines)), wording.heading
    last = latest(heading > 0)
    kind = np.where(last >= 0, heading[last], 0)
    interrupted = latest(stands_out) > last
    same_size = abs(lines.size - lines.size[np.minimum(last + 1, len(lines) - 1)]) < 0.25
    table.add("section", kind, interrupted, same_size, int(lines.typeset))
    table.add("section distance", kind, bucket(number - last, (1, 2, 4, 8, 20, 60)))
    table.add("section likeness", kind, interrupted, bucket(window_mean(likeness, 2, 2), _LIKENESS))
    numbering = wording.sequence[np.minimum(last + 1, len(lines) - 1)]
    counted = latest((wording.sequence == numbering) & (numbering >= 3))
    table.add("section numbering", kind, bucket(np.where(counted > last, number - counted, 99), (1, 4, 99)))
    opens_list = (heading == Heading.REFERENCES) & (window_mean(likeness, 0, 8) > -0.2)
    table.add("list heading", latest(opens_list) >= 0, latest(opens_list[::-1])[::-1] >= 0, kind)
    table.add("stands out", stands_out, before(stands_out), heading > 0)


def _groupings(
    lines: Lines, geometry: Geometry, gap: Indices, parting: Indices, resized: Indices, stands_out: Flags
) -> dict[str, Indices]:
    """Sets of lines that are likely to share a label."""
    breaks = (resized != 2) | stands_out | (before(stands_out) == 1)
    groupings = {
        "paragraph": np.cumsum(breaks | (gap > 2) | geometry.opens),
        "passage": np.cumsum(breaks | (parting > 1)),
    }
    if lines.typeset:
        return groupings | {"type": groups_of((lines.size * 4).round() * 4096 + lines.font)}
    return {f"plain {name}": groups for name, groups in groupings.items()}
