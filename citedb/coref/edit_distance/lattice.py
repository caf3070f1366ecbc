"""The alignments of two strings as a graph. A cell is a place in each string, and an edge is an edit operation."""

from typing import NamedTuple

import numpy as np

from citedb.coref.edit_distance.strings import (
    CLASS,
    CLOSE,
    CODE,
    LEXICON,
    NEXT_WORD,
    PARTNER,
    WORD,
    WORD_END,
    WORD_KIND,
    Table,
    describe,
)
from citedb.crf.arrays import Offsets
from citedb.jit import kernel

_SKIPS = ("skip word", "skip lexicon word", "skip shared word", "skip brackets", "skip rest of word")
OPERATIONS = ("copy", "substitute", "swap", "replace word", "delete", *_SKIPS, "insert", *_SKIPS)
"""The six from "delete" move in the first string alone, and the six from "insert" in the second."""

STATES = len(OPERATIONS)
COPY, SUBSTITUTE, SWAP, REPLACE, DELETE = range(5)
INSERT = 10
SKIP_WORD, SKIP_LEXICON, SKIP_SHARED, SKIP_BRACKETS, SKIP_REST = range(1, 6)
"""Counted from DELETE or INSERT."""

PLACE_FEATURES = 64
LEXICON_SIZE = 255
FEATURES = PLACE_FEATURES + LEXICON_SIZE + 1
"""For each operation. An edge has two: one below PLACE_FEATURES for where it acts, one above for what it acts on."""

SOURCE, TARGET, OPERATION, WHERE, WHAT = range(5)
"""Columns of the edges."""

_MOST_EDGES_OF_A_CELL = 11
_MOST_SKIPS = 3
_SKIP, _END, _WHAT, _EXTENT, _NEEDS_A_BREAK, _STANCE = range(6)
_IN_A_WORD = 0

LOW, HIGH, BASE = range(3)
"""Columns of the band: row i holds the cells (i, LOW) to (i, HIGH), and cell (i, j) has the number BASE + j."""


class Pairs(NamedTuple):
    """Pair p is strings 2p and 2p + 1, the shorter first."""

    codes: Table
    offsets: Offsets
    lexicon: Table
    partners: Table
    width: int


@kernel
def lattice_of(pairs: Pairs, pair: int) -> tuple[Table, int, Table]:
    """The band, the number of its cells, and the edges."""
    start, middle, end = pairs.offsets[2 * pair], pairs.offsets[2 * pair + 1], pairs.offsets[2 * pair + 2]
    first = describe(pairs.codes[start:middle], pairs.lexicon, pairs.partners)
    second = describe(pairs.codes[middle:end], pairs.lexicon, pairs.partners)
    bounds = _band(first, second, pairs.width)
    cells = int(bounds[-1, BASE] + bounds[-1, HIGH] + 1)
    edges = np.empty((_MOST_EDGES_OF_A_CELL * cells, 5), np.int32)
    return bounds, cells, edges[: _lay_edges(first, second, bounds, edges)]


@kernel
def _band(first: Table, second: Table, width: int) -> Table:
    """The cells within `width` of the diagonals through the two corners. The first string is not the longer.

    Whole words with which both strings begin or end can only be copied, so near-identical strings cost little.
    """
    rows, columns = len(first) - 2, len(second) - 2
    excess = columns - rows
    head = tail = 0
    for i in range(rows):
        if first[i, CODE] != second[i, CODE]:
            break
        if first[i, WORD]:
            head = i
    for i in range(rows - 1, head, -1):
        if first[i, CODE] != second[i + excess, CODE]:
            break
        if first[i, WORD] and second[i + excess, WORD]:
            tail = rows - i
    bounds = np.empty((rows + 1, 3), np.int32)
    cells = 0
    for i in range(rows + 1):
        if i < head:
            low = high = i
        elif i > rows - tail:
            low = high = i + excess
        else:
            low, high = max(head, i - width), min(columns - tail, i + excess + width)
        bounds[i, LOW], bounds[i, HIGH], bounds[i, BASE] = low, high, cells - low
        cells += high - low + 1
    return bounds


@kernel
def _lay_edges(first: Table, second: Table, bounds: Table, edges: Table) -> int:
    """Writes the edges in the order of their sources, and returns how many there are."""
    rows = len(bounds) - 1
    skips = np.zeros((2, len(second), _MOST_SKIPS, 6), np.int32)
    _list_skips(first, second, skips[0])
    _list_skips(second, first, skips[1])
    count = 0

    def add(count: int, source: int, i: int, j: int, operation: int, where: int, what: int) -> int:
        if i > rows or j < bounds[i, LOW] or j > bounds[i, HIGH]:
            return count
        edges[count, SOURCE] = source
        edges[count, TARGET] = bounds[i, BASE] + j
        edges[count, OPERATION] = operation
        edges[count, WHERE] = operation * FEATURES + where
        edges[count, WHAT] = operation * FEATURES + PLACE_FEATURES + what
        return count + 1

    for i in range(rows + 1):
        for j in range(bounds[i, LOW], bounds[i, HIGH] + 1):
            cell = bounds[i, BASE] + j
            same = first[i, CODE] == second[j, CODE]
            next_same = first[i + 1, CODE] == second[j + 1, CODE]
            begins = (first[i, WORD] != 0) + 2 * (second[j, WORD] != 0)
            where = begins + 4 * next_same + 8 * (i == 0) + 16 * (j == 0)
            what = first[i, CLASS] + 5 * second[j, CLASS] + 25 * same
            count = add(count, cell, i + 1, j + 1, COPY if same else SUBSTITUTE, where, what)
            count = add(count, cell, i + 1, j, DELETE, where + 32 * (first[i + 1, CODE] == second[j, CODE]), what)
            count = add(count, cell, i, j + 1, INSERT, where + 32 * (first[i, CODE] == second[j + 1, CODE]), what)
            if not same and first[i, CODE] == second[j + 1, CODE] and first[i + 1, CODE] == second[j, CODE]:
                count = add(count, cell, i + 2, j + 2, SWAP, where, what)
            if first[i, PARTNER] and first[i, PARTNER] == second[j, PARTNER] and first[i, WORD] != second[j, WORD]:
                count = add(count, cell, first[i, WORD_END], second[j, WORD_END], REPLACE, where, first[i, WORD_KIND])
            for side in range(2):
                here, there = (i, j) if side == 0 else (j, i)
                stance = skips[1 - side, there, 0, _STANCE]
                for k in range(_MOST_SKIPS):
                    skip, end = skips[side, here, k, _SKIP], skips[side, here, k, _END]
                    if not skip or (stance == _IN_A_WORD and skips[side, here, k, _NEEDS_A_BREAK]):
                        break
                    where, what = stance + 8 * skips[side, here, k, _EXTENT], skips[side, here, k, _WHAT]
                    if side == 0:
                        count = add(count, cell, end, j, DELETE + skip, where, what)
                    else:
                        count = add(count, cell, i, end, INSERT + skip, where, what)
    return count


@kernel
def _list_skips(own: Table, other: Table, skips: Table) -> None:
    """For each place in a string, the skips that begin there, and its stance while the other string skips."""
    length = len(own) - 2

    def note(i: int, skip: int, end: int, what: int) -> None:
        k = 0
        while skips[i, k, _SKIP]:
            k += 1
        skips[i, k, _SKIP], skips[i, k, _END], skips[i, k, _WHAT] = skip, end, what
        skips[i, k, _EXTENT] = (i == 0) + 2 * (end == length)

    start = 0
    for i in range(length + 1):
        stance = own[i, CLASS]
        if own[i, WORD]:
            start, stance = i, 5 + (i == 0)
            note(i, SKIP_WORD, own[i, NEXT_WORD], own[i, WORD_KIND])
            if own[i, LEXICON]:
                note(i, SKIP_LEXICON, own[i, NEXT_WORD], own[i, LEXICON])
            for j in range(len(other)):
                if other[j, WORD] == own[i, WORD]:
                    note(i, SKIP_SHARED, own[i, NEXT_WORD], own[i, WORD_KIND])
                    break
        elif own[i, WORD_END]:
            stance = _IN_A_WORD
            kept, cut = min(i - start, 6), min(own[i, WORD_END] - i, 4)
            note(i, SKIP_REST, own[i, WORD_END], kept + 8 * cut + 64 * own[i, CLASS])
            # After an initial the other string may go on, as in an acronym. Otherwise it must end its word too.
            skips[i, 0, _NEEDS_A_BREAK] = kept > 1
        elif own[i, CLOSE]:
            note(i, SKIP_BRACKETS, own[i, CLOSE], min((own[i, CLOSE] - i) // 4, 8))
        skips[i, 0, _STANCE] = stance
