"""Numbers at the starts of lines, and the sequences that they form."""

import numpy as np

from citedb.extract.labels.tokens import NUMBERS, LineTokens, Shape
from citedb.extract.lines import Indices

_REACH = 60
"""In lines: how far apart two numbers of one sequence may stand."""


def sequence_lengths(tokens: LineTokens) -> Indices:
    """For each line, the length of the run 1, 2, 3... of like markers that it belongs to; 0 if it has no marker."""
    first = tokens.nth(tokens.shape, 0)
    bracketed = (first == ord("[")) | (first == ord("("))
    shape, following = (
        np.where(bracketed, tokens.nth(tokens.shape, n + 1), tokens.nth(tokens.shape, n)) for n in (0, 1)
    )
    value = np.where(bracketed, tokens.nth(tokens.value, 1), tokens.nth(tokens.value, 0))
    kind = np.where(bracketed, first, 0) * 128 + np.where(following > ord(" "), following, 0)
    kind[np.isin(following, list(b"\"'"))] = 0
    marked = np.flatnonzero(np.isin(shape, (*NUMBERS, Shape.YEAR)) & ~np.isin(following, list(b",;-/%")))
    last_seen: dict[tuple[int, int], tuple[int, int]] = {}
    sequences: list[int] = []
    for line, style, number in zip(marked.tolist(), kind[marked].tolist(), value[marked].tolist(), strict=True):
        sequence = len(sequences)
        for step in (2, 1):
            seen_at, seen_in = last_seen.get((style, number - step), (-_REACH - 1, 0))
            if line - seen_at <= _REACH // step:
                sequence = seen_in
        last_seen[style, number] = line, sequence
        sequences.append(sequence)
    lengths = np.zeros(len(first), np.int64)
    lengths[marked] = np.bincount(np.array(sequences, np.int64))[sequences]
    return lengths
