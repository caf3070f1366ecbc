"""A bidirectional LSTM layer, to give a chain's scores the context of a whole sequence.

The input and forget gates are coupled, which bounds the cell and saves a quarter of the work. Rows are in step
order (see `Packing`), so that each step is one matrix product over every sequence that is long enough.
"""

from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Floats, Indexes, Offsets, offsets_of, ranges
from citedb.crf.products import multiply
from citedb.jit import float_kernel

_HALF, _ONE = np.float32(0.5), np.float32(1)
_SATURATED = np.float32(4.97)
_P0, _P1, _P2, _Q1, _Q2, _Q3 = np.array([135135, 17325, 378, 62370, 3150, 28], np.float32)


class Packing(NamedTuple):
    """All first tokens, then all second tokens, and so on, each time from the longest sequence down."""

    tokens: Indexes
    """The token in each row."""
    rows: Indexes
    """The row of each token."""
    steps: Offsets


def pack(offsets: Offsets) -> Packing:
    lengths = np.diff(offsets)
    rank = np.argsort(np.argsort(-lengths, kind="stable"))
    position = ranges(0, lengths)
    steps = offsets_of(np.bincount(position))
    rows = steps[position] + np.repeat(rank, lengths)
    tokens = np.empty_like(rows)
    tokens[rows] = np.arange(len(rows))
    return Packing(tokens, rows, steps)


class Trace(NamedTuple):
    """What the gradient needs of a pass, as [direction, row, ...]."""

    joined: Floats
    """The input, the previous output and a one."""
    gates: Floats
    cells: Floats
    """Before the step."""


def run(inputs: Floats, steps: Offsets, weights: Floats, *, keep: bool = False) -> tuple[Floats, Trace]:
    """`weights` is [2, inputs + width + 1, 3 * width] and the output [rows, 2 * width]. `keep` fills the trace."""
    width = weights.shape[2] // 3
    rows = len(inputs) if keep or not len(inputs) else steps[1]
    trace = Trace(*(np.empty((2, rows, size), np.float32) for size in (weights.shape[1], 3 * width, width)))
    outputs = np.empty((len(inputs), 2 * width), np.float32)
    if len(inputs):
        _run(inputs, steps, weights, outputs, trace, keep)
    return outputs, trace


def gradients(by_outputs: Floats, steps: Offsets, weights: Floats, trace: Trace) -> tuple[Floats, Floats]:
    """The gradients by the inputs and by the weights. This uses up the trace."""
    by_inputs = np.zeros((len(by_outputs), weights.shape[1] - by_outputs.shape[1] // 2 - 1), np.float32)
    transposed = np.ascontiguousarray(weights[:, :-1].transpose(0, 2, 1))
    _run_back(by_outputs, steps, transposed, trace.gates, trace.cells, by_inputs)
    return by_inputs, trace.joined.transpose(0, 2, 1) @ trace.gates


@float_kernel
def _tanh(values: Floats) -> None:
    """A Padé approximant, within 1e-4, which vectorises where the library's function does not."""
    for index in range(len(values)):
        x = min(max(values[index], -_SATURATED), _SATURATED)
        square = x * x
        above = x * (_P0 + square * (_P1 + square * (_P2 + square)))
        values[index] = above / (_P0 + square * (_Q1 + square * (_Q2 + square * _Q3)))


@float_kernel
def _copy(source: Floats, target: Floats) -> None:
    """Several times as fast as numba's assignment to a slice."""
    for index in range(len(source)):
        target[index] = source[index]


@float_kernel
def _run(inputs: Floats, steps: Offsets, weights: Floats, outputs: Floats, trace: Trace, keep: bool) -> None:
    joined, gates, cells = trace
    size, width = inputs.shape[1], cells.shape[2]
    for side in range(2):
        output, cell = np.zeros((steps[1], width), np.float32), np.zeros((steps[1], width), np.float32)
        for turn in range(len(steps) - 1):
            step = len(steps) - 2 - turn if side else turn
            first, count = steps[step], steps[step + 1] - steps[step]
            base = first if keep else 0
            given, gate = joined[side, base : base + count], gates[side, base : base + count]
            for row in range(count):
                _copy(inputs[first + row], given[row])
                _copy(output[row], given[row, size:])
                given[row, size + width] = 1
            if keep:
                _copy(cell[:count].ravel(), cells[side, base : base + count].ravel())
            multiply(given, weights[side], gate)
            _tanh(gate.ravel())
            for row in range(count):
                forget, offer, show = gate[row], gate[row, width:], gate[row, 2 * width :]
                held, shown = cell[row], output[row]
                for unit in range(width):
                    held[unit] = offer[unit] + (_HALF + _HALF * forget[unit]) * (held[unit] - offer[unit])
                    shown[unit] = (_HALF + _HALF * show[unit]) * held[unit]
                _copy(shown, outputs[first + row, side * width :])


@float_kernel
def _run_back(
    by_outputs: Floats, steps: Offsets, transposed: Floats, gates: Floats, cells: Floats, by_inputs: Floats
) -> None:
    """Overwrites `gates` with the gradient by their arguments."""
    size, width = by_inputs.shape[1], cells.shape[2]
    for side in range(2):
        by_joined, by_cell = np.zeros((steps[1], size + width), np.float32), np.zeros((steps[1], width), np.float32)
        for turn in range(len(steps) - 1):
            step = turn if side else len(steps) - 2 - turn
            first, count = steps[step], steps[step + 1] - steps[step]
            gate = gates[side, first : first + count]
            for row in range(count):
                forget, offer, show = gate[row], gate[row, width:], gate[row, 2 * width :]
                above, later = by_outputs[first + row, side * width :], by_joined[row, size:]
                before, carried = cells[side, first + row], by_cell[row]
                for unit in range(width):
                    f, g, s = forget[unit], offer[unit], show[unit]
                    kept, change = _HALF + _HALF * f, before[unit] - g
                    by_output = above[unit] + later[unit]
                    by_held = carried[unit] + by_output * (_HALF + _HALF * s)
                    forget[unit] = by_held * change * _HALF * (_ONE - f * f)
                    offer[unit] = by_held * (_ONE - kept) * (_ONE - g * g)
                    show[unit] = by_output * (g + kept * change) * _HALF * (_ONE - s * s)
                    carried[unit] = by_held * kept
            multiply(gate, transposed[side], by_joined[:count])
            for row in range(count):
                source, target = by_joined[row], by_inputs[first + row]
                for column in range(size):
                    target[column] += source[column]
