"""Finds what belongs to the page rather than the text: running heads, page and line numbers, and watermarks."""

import numpy as np

from citedb.extract.columns import groups_of
from citedb.extract.glyphs import DIAGONAL
from citedb.extract.layout.fragments import Fragments
from citedb.extract.lines import Flags, Floats, Indices

_EDGE_ROWS = 4
_STAMP_LENGTH = 400
_MIN_LINE_NUMBERS = 12


def find_furniture(fragments: Fragments, page_sizes: Floats) -> Flags:
    marked = _stamps(fragments) | _watermarks(fragments) | _line_numbers(fragments)
    return marked | _running_rows(fragments, ~marked, page_sizes)


def _stamps(fragments: Fragments) -> Flags:
    """A little text that runs another way than most of its page."""
    direction = fragments.page * 5 + fragments.turn
    lengths = np.bincount(direction, np.diff(fragments.starts), 5 * (fragments.page[-1] + 1))
    most = lengths.reshape(-1, 5)[:, :DIAGONAL].max(axis=1)[fragments.page]
    stamps: Flags = (fragments.turn == DIAGONAL) | (lengths[direction] < np.minimum(most, _STAMP_LENGTH))
    return stamps


def _watermarks(fragments: Fragments) -> Flags:
    """The same large words at the same height on most pages."""
    large = np.flatnonzero(fragments.size > 2.2 * np.median(fragments.size))
    key = fragments.letters[large] * 1024 + fragments.baseline[large].astype(np.int64) // 4
    marked = np.zeros(len(fragments.page), np.bool_)
    marked[large] = _pages_with(key, fragments.page[large]) >= max(2, (fragments.page[-1] + 1) // 2)
    return marked


def _line_numbers(fragments: Fragments) -> Flags:
    """Bare numbers beside the text that count its lines, one by one or in fives, at an even pitch."""
    marked = np.zeros(len(fragments.page), np.bool_)
    is_number = fragments.number >= 0
    page_starts = np.searchsorted(fragments.page, np.arange(fragments.page[-1] + 2))
    for page in np.flatnonzero(np.bincount(fragments.page[is_number]) >= 4):
        on_page = np.arange(page_starts[page], page_starts[page + 1])
        numbers = on_page[is_number[on_page]]
        prose = on_page[np.diff(fragments.starts[on_page[0] : on_page[-1] + 2]) > 25]
        if len(prose) < 3:
            continue
        left, right = np.sort(fragments.left[prose])[2], np.sort(fragments.right[prose])[-3]
        for side in (numbers[fragments.right[numbers] < left], numbers[fragments.left[numbers] > right]):
            downwards = side[np.argsort(fragments.baseline[side])]
            marked[side] = len(side) >= 4 and _counts_lines(fragments, downwards, prose)
    return marked


def _counts_lines(fragments: Fragments, numbers: Indices, prose: Indices) -> bool:
    steps = np.diff(fragments.number[numbers])
    if np.mean(steps == 5) >= 0.75:
        return True
    # The numbers of a reference list also rise by one, but they skip the lines that entries run on to.
    rows = len(np.unique(fragments.baseline[prose].round()))
    two_columns = np.mean(fragments.left[prose] > fragments.right[prose].max() / 2) > 0.25
    enough = len(numbers) >= max(_MIN_LINE_NUMBERS, (0.45 if two_columns else 0.9) * rows)
    evenly = not two_columns or np.std(np.diff(fragments.baseline[numbers])) < 2
    return bool(enough and evenly and np.mean(steps == 1) >= 0.85)


def _running_rows(fragments: Fragments, candidates: Flags, page_sizes: Floats) -> Flags:
    """Rows at the top or bottom whose text, apart from its digits, stands at that height on other pages too."""
    marked = np.zeros(len(candidates), np.bool_)
    chosen = np.flatnonzero(candidates)
    if not len(chosen):
        return marked
    chosen = chosen[np.lexsort((fragments.baseline[chosen], fragments.page[chosen]))]
    page, baseline, size = fragments.page[chosen], fragments.baseline[chosen], fragments.size[chosen]
    opens_row = np.append(True, (np.diff(page) != 0) | (np.diff(baseline) > 0.5 * size[1:]))
    row, first = np.cumsum(opens_row) - 1, np.flatnonzero(opens_row)
    lengths, letters = np.diff(fragments.starts)[chosen], fragments.letters[chosen]
    height = baseline / page_sizes[page, 1]
    at_edge = np.flatnonzero((height < 0.2) | (height > 0.78))
    seen = np.zeros(len(chosen), np.int64)
    for offset in (0, 4):
        key = letters[at_edge] * 4096 + (baseline[at_edge].astype(np.int64) + offset) // 8
        seen[at_edge] = np.maximum(seen[at_edge], _pages_with(key, page[at_edge]))
    repeats = seen >= (2 if len(page_sizes) <= 6 else 3)
    share = np.bincount(row, repeats * lengths) / np.bincount(row, lengths)
    only_number = (np.bincount(row) == 1) & (letters[first] == 0) & (lengths[first] <= 4) & (seen[first] > 0)
    running = (share > 0.6) | only_number
    has_page_number = np.bincount(row, _page_numbers(fragments.number[chosen], page, height, at_edge)) > 0
    usual = np.bincount(row, seen < max(4, 0.4 * len(page_sizes))) == 0
    page_starts = np.flatnonzero(np.append(True, np.diff(page[first]) != 0)).tolist()
    rows = np.zeros(len(first), np.bool_)
    for start, end in zip(page_starts, [*page_starts[1:], len(first)], strict=True):
        for inwards in (range(start, end), range(end - 1, start - 1, -1)):
            rows[_peel(inwards, running, usual, has_page_number, baseline[first], size[first])] = True
    marked[chosen] = rows[row]
    return marked


def _page_numbers(number: Indices, page: Indices, height: Floats, at_edge: Indices) -> Flags:
    """Numbers that keep step with the pages, on at least half of them."""
    found = np.zeros(len(number), np.bool_)
    numbers = at_edge[number[at_edge] >= 0]
    key = (number[numbers] - page[numbers]) * 2 + (height[numbers] < 0.5)
    found[numbers] = _pages_with(key, page[numbers]) >= max(2, (page[-1] + 1) // 2)
    return found


def _peel(
    inwards: range, running: Flags, usual: Flags, has_page_number: Flags, baseline: Floats, size: Floats
) -> list[int]:
    """The outermost rows that repeat or carry the page number, as far as they are usual or a gap follows."""
    peeled = 0
    for depth, row in enumerate(inwards[:_EDGE_ROWS]):
        if not (running[row] or (has_page_number[row] and depth == 0)):
            break
        inner = row + inwards.step
        is_set_off = inner not in inwards or abs(baseline[inner] - baseline[row]) > 1.6 * min(size[row], size[inner])
        if usual[row] or is_set_off:
            peeled = depth + 1
    return list(inwards[:peeled])


def _pages_with(keys: Indices, pages: Indices) -> Indices:
    """For each item, the number of pages on which its key occurs."""
    groups = groups_of(keys)
    return np.bincount(np.unique(groups << 32 | pages) >> 32)[groups]
