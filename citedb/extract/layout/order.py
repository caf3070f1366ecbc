"""Reading order: each page is cut at its best gutter into bands and columns, and each piece is cut again.

Geometry decides. The order of drawing only settles what geometry leaves open, such as whether two blocks side by
side are columns or the cells of a table.
"""

import numpy as np

from citedb.extract.layout.fragments import Fragments
from citedb.extract.lines import Flags, Floats, Indices
from citedb.jit import kernel

_LEFT, _RIGHT, _BASELINE, _SIZE = range(4)
_PROSE_WIDTH = 11.0
"""In font sizes: the narrowest line of a column of text."""
_MAX_GUTTERS = 24
_MAX_DEPTH = 8


def find_columns(fragments: Fragments, furniture: Flags) -> tuple[Indices, Indices]:
    """The fragments column by column and from top to bottom in each, with their column numbers.

    A page's furniture follows its text, as a column of its own.
    """
    sheet = (fragments.page * 2 + furniture) * 5 + fragments.turn
    order = np.lexsort((fragments.baseline, sheet))
    shapes = np.stack((fragments.left, fragments.right, fragments.baseline, fragments.size), axis=1)
    opens = np.append(True, np.diff(sheet[order]) != 0)
    unsettled = ~furniture[order]
    for _ in range(_MAX_DEPTH):
        starts = np.append(np.flatnonzero(opens), len(order))
        piece = _cut_all(shapes, order, starts, unsettled)
        if not unsettled.any():
            break
        moved = np.argsort(piece, kind="stable")
        order, opens = order[moved], np.append(True, np.diff(piece[moved]) != 0)
    return order, np.cumsum(opens) - 1


@kernel
def _cut_all(shapes: Floats, order: Indices, starts: Indices, unsettled: Flags) -> Indices:
    """Numbers that sort each region's fragments into its pieces. Regions with no gutter become settled."""
    piece = np.zeros(len(order), np.int64)
    for region in range(len(starts) - 1):
        start, end = starts[region], starts[region + 1]
        members, best_score, best_gutter = order[start:end], 0, 0.0
        if unsettled[start]:
            for gutter in _candidate_gutters(shapes, members):
                score = _cut(shapes, members, gutter, piece[start:end])
                if score > best_score:
                    best_score, best_gutter = score, gutter
        if best_score:
            _cut(shapes, members, best_gutter, piece[start:end])
        for n in range(start, end):
            unsettled[n] = best_score > 0
            piece[n] = (start << 32) + (piece[n] if best_score else 0)
    return piece


@kernel
def _candidate_gutters(shapes: Floats, members: Indices) -> Floats:
    """Places just left of where most fragments start, with room for a column before them."""
    margin, counts = np.float32(1e9), np.zeros(1024, np.int64)
    for n in members:
        margin = min(margin, shapes[n, _LEFT])
    for n in members:
        if shapes[n, _LEFT] - margin > 5 * shapes[n, _SIZE]:
            counts[min(int((shapes[n, _LEFT] - margin) / 2), 1023)] += 1
    gutters, found = np.empty(_MAX_GUTTERS, np.float32), 0
    while found < _MAX_GUTTERS:
        best = 0
        for place in range(len(counts)):
            best = place if counts[place] > counts[best] else best
        if counts[best] == 0:
            break
        gutters[found], counts[best], found = margin + 2 * best - 1, 0, found + 1
    return gutters[:found]


@kernel
def _cut(shapes: Floats, members: Indices, gutter: float, piece: Indices) -> int:
    """Numbers the pieces that a gutter makes, and returns how well it divides. Members run from top to bottom."""
    score = current = start = 0
    while start < len(members):
        end = _band_end(shapes, members, start, gutter)
        band_score = _column_evidence(shapes, members[start:end], gutter)
        if band_score:
            for n in range(start, end):
                piece[n] = current + 1 + (shapes[members[n], _LEFT] >= gutter)
            score, current = score + band_score, current + 3
        else:
            end = max(end, start + 1)
            for n in range(start, end):
                piece[n] = current
        start = end
    return score


@kernel
def _band_end(shapes: Floats, members: Indices, start: int, gutter: float) -> int:
    """A band ends at text that crosses the gutter, or at a gap across both columns where the drawing starts anew."""
    end = start
    while end < len(members) and not shapes[members[end], _LEFT] < gutter < shapes[members[end], _RIGHT]:
        end += 1
    if end < len(members):
        crossing = shapes[members[end]]
        while end > start and crossing[_BASELINE] - shapes[members[end - 1], _BASELINE] < 0.3 * crossing[_SIZE]:
            end -= 1
    last_right = -1
    for n in range(start + 1, end):
        above, below = members[n - 1], members[n]
        last_right = above if shapes[above, _LEFT] >= gutter else last_right
        gap = shapes[below, _BASELINE] - shapes[above, _BASELINE] - shapes[below, _SIZE]
        if last_right >= 0 and gap > 1.3 * shapes[above, _SIZE]:
            next_left = n
            while next_left < end and shapes[members[next_left], _LEFT] >= gutter:
                next_left += 1
            if next_left < end and members[next_left] > last_right:
                return n
    return end


@kernel
def _column_evidence(shapes: Floats, band: Indices, gutter: float) -> int:
    """Positive if the band holds two columns: prose on both sides, or two blocks drawn one after the other."""
    counts, prose = np.zeros(2, np.int64), np.zeros(2, np.int64)
    left_end, right_start, widest_left = -1e9, 1e9, 0.0
    tops, bottoms = np.full(2, 1e9), np.full(2, -1e9)
    drawn_in_rows = 0
    for place, n in enumerate(band):
        side = int(shapes[n, _LEFT] >= gutter)
        width = (shapes[n, _RIGHT] - shapes[n, _LEFT]) / shapes[n, _SIZE]
        counts[side] += 1
        prose[side] += width >= _PROSE_WIDTH
        tops[side], bottoms[side] = min(tops[side], shapes[n, _BASELINE] - shapes[n, _SIZE]), shapes[n, _BASELINE]
        if side:
            right_start = min(right_start, shapes[n, _LEFT])
            for other in band[max(place - 2, 0) : place + 3]:
                drawn_in_rows += other == n - 1 and shapes[other, _LEFT] < gutter
        else:
            left_end, widest_left = max(left_end, shapes[n, _RIGHT]), max(widest_left, width)
    if (
        min(counts[0], counts[1]) == 0
        or right_start - left_end < 4
        or min(bottoms[0] - tops[1], bottoms[1] - tops[0]) < 0
    ):
        return 0
    in_blocks = drawn_in_rows <= min(counts[0], counts[1]) // 8 and counts[0] + counts[1] > 2 and widest_left > 4
    in_prose = (
        min(prose[0], prose[1]) >= 4 and 2 * prose[0] >= counts[0] - prose[0] and 2 * prose[1] >= counts[1] - prose[1]
    )
    return min(counts[0], counts[1]) + 4 * min(prose[0], prose[1]) if in_blocks or in_prose else 0
