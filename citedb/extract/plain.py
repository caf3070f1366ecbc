"""Plain text -> lines, placed as a typewriter would place them."""

import re
from collections import Counter

import numpy as np

from citedb.extract.lines import Flags, Indices, Label, Lines

SIZE, CHARACTER_WIDTH, LINE_HEIGHT = 10.0, 5.0, 12.0
_LINE_END = re.compile("\r\n?|[\v\x85\u2028\u2029]")
_DIGITS_AND_SPACES = re.compile(r"[\d\s]+")


def _rows(text: str) -> list[str]:
    """The text's rows, blank ones too. A form feed stays, at the start of a row."""
    return _LINE_END.sub("\n", text).replace("\n\f", "\f").replace("\f", "\n\f").split("\n")


def text_lines(text: str) -> Lines:
    """A form feed starts a page. Blank rows and indents become space."""
    rows = _rows(text)
    page = np.cumsum([row.startswith("\f") for row in rows], dtype=np.int64)
    top = (np.arange(len(rows)) - np.searchsorted(page, page)) * LINE_HEIGHT
    stripped = [row.strip() for row in rows]
    kept = np.flatnonzero(np.fromiter(map(len, stripped), np.int64, len(rows)))
    texts = [stripped[index] for index in kept.tolist()]
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    left = np.array([_indent(rows[index]) for index in kept.tolist()]) * CHARACTER_WIDTH
    box = np.stack((left, top[kept], left + lengths * CHARACTER_WIDTH, top[kept] + SIZE), axis=1).astype(np.float32)
    starts = np.append(0, np.cumsum(lengths + 1))
    return Lines(
        text="\n".join([*texts, ""]),
        starts=starts,
        style=np.zeros(starts[-1], np.uint8),
        page=page[kept],
        box=box,
        size=np.full(len(kept), SIZE, np.float32),
        font=np.zeros(len(kept), np.int64),
        column=page[kept],
        labels=np.where(_running_heads(texts, page[kept]), Label.FURNITURE, Label.BODY).astype(np.uint8),
        page_sizes=np.full((page[-1] + 1, 2), box[:, 2:].max(axis=0, initial=SIZE), np.float32),
        typeset=False,
    )


def _indent(row: str) -> int:
    return len(row[: len(row) - len(row.lstrip())].lstrip("\f").expandtabs(4))


def _running_heads(texts: list[str], page: Indices) -> Flags:
    """The outermost two lines at each end of a page, if they recur on a third of the pages apart from their digits."""
    marked = np.zeros(len(texts), np.bool_)
    firsts = np.flatnonzero(np.diff(page, prepend=-1))
    lasts = np.append(firsts[1:], len(texts))[: len(firsts)] - 1
    full = lasts - firsts >= 4
    for outermost, inwards in ((firsts[full], 1), (lasts[full], -1)):
        for depth in range(2):
            keys = [_DIGITS_AND_SPACES.sub("", texts[line + depth * inwards]) for line in outermost.tolist()]
            counts = Counter(keys)
            outermost = outermost[np.array([counts[key] >= max(2, len(firsts) // 3) for key in keys], np.bool_)]
            marked[outermost + depth * inwards] = True
    return marked
