"""Reading order: each page is cut at its best gutter into bands and columns, and each piece is cut again.

Geometry decides. The order of drawing only settles what geometry leaves open, such as whether two blocks side by
side are columns or the cells of a table.
"""

import numpy as np

from citedb.extract.layout.fragments import Fragments
from citedb.extract.lines import Flags, Floats, Indices
from citedb.jit import kernel

_LEFT, _RIGHT, _BASELINE, _SIZE = range(4)
_ROWS, _PROSE, _START, _END, _PROSE_END, _WIDEST, _TOP, _BOTTOM, _FIRST_DRAWN, _LAST_DRAWN = range(10)
_PROSE_WIDTH = 11.0
"""In font sizes: the narrowest line of a column of text."""
_MAX_INDENT = 40.0
_BAND_COST = 4
"""Of two gutters, the one that fewer lines cross wins."""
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
        best = counts.argmax()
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
        band_score = _column_evidence(shapes, members[start:end], gutter) if end - start > 2 else 0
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
        # A heading belongs with the wide text below it.
        if end - start > 1:
            last = shapes[members[end - 1], _BASELINE]
            end -= int(crossing[_BASELINE] - last < 0.6 * (last - shapes[members[end - 2], _BASELINE]))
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
    sides = _measure_sides(shapes, band, gutter)
    left, right = sides[0], sides[1]
    rows, prose = min(left[_ROWS], right[_ROWS]), min(left[_PROSE], right[_PROSE])
    if rows == 0 or right[_START] - left[_END] < 4 or right[_START] - gutter > _MAX_INDENT:
        return 0
    # Pieces that stand right of all the left column's prose are the right column's list markers, cut off from it.
    stranded = drawn_in_rows = 0
    for place, n in enumerate(band):
        stranded += left[_PROSE] > 0 and left[_PROSE_END] < shapes[n, _LEFT] < gutter
        for other in band[max(place - 2, 0) : place + 3]:
            drawn_in_rows += other == n - 1 and shapes[other, _LEFT] < gutter <= shapes[n, _LEFT]
    side_by_side = left[_BOTTOM] >= right[_TOP] and right[_BOTTOM] >= left[_TOP]
    under_a_float = right[_BOTTOM] < left[_TOP] and left[_LAST_DRAWN] < right[_FIRST_DRAWN] and prose > 0
    in_blocks = drawn_in_rows <= rows // 4 and left[_ROWS] + right[_ROWS] > 2 and left[_WIDEST] > 4
    in_prose = prose >= 4 and 3 * left[_PROSE] >= left[_ROWS] and 3 * right[_PROSE] >= right[_ROWS]
    if under_a_float or (side_by_side and (in_blocks or in_prose)):
        return max(int(rows + 4 * prose - 6 * stranded - _BAND_COST), 1)
    return 0


@kernel
def _measure_sides(shapes: Floats, band: Indices, gutter: float) -> Floats:
    """(2, 10) the measures of what stands left and right of the gutter."""
    sides = np.zeros((2, 10), np.float32)
    for n in band:
        left, right, baseline, size = shapes[n, _LEFT], shapes[n, _RIGHT], shapes[n, _BASELINE], shapes[n, _SIZE]
        side = sides[int(left >= gutter)]
        if side[_ROWS] == 0:
            side[_START], side[_TOP], side[_BOTTOM], side[_FIRST_DRAWN] = left, baseline - size, -1e9, n
        side[_ROWS] += baseline - side[_BOTTOM] > 0.5 * size
        side[_START], side[_END], side[_BOTTOM] = min(side[_START], left), max(side[_END], right), baseline
        side[_FIRST_DRAWN], side[_LAST_DRAWN] = min(side[_FIRST_DRAWN], n), max(side[_LAST_DRAWN], n)
        side[_WIDEST] = max(side[_WIDEST], (right - left) / size)
        if right - left >= _PROSE_WIDTH * size:
            side[_PROSE], side[_PROSE_END] = side[_PROSE] + 1, max(side[_PROSE_END], right)
    return sides
