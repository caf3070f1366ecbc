"""Where each line stands in relation to its neighbours and its column, in font sizes."""

from typing import NamedTuple

import numpy as np

from citedb.extract.columns import Column, after, before, bucket, run_extreme
from citedb.extract.lines import BOTTOM, LEFT, RIGHT, Flags, Indices, Lines

UNKNOWN = -1


class Geometry(NamedTuple):
    opens: Flags
    """The line is the first of its column."""
    pitch: Column
    """The distance from the line above; 0 where it opens."""
    shift: Indices
    """0, 1 or 2 if the line starts left of, under or right of the line above; 3 if far right; or UNKNOWN."""
    indent: Column
    room: Column
    """The space left between its end and the column's."""


def measure(lines: Lines) -> Geometry:
    left, right, bottom = lines.box[:, LEFT], lines.box[:, RIGHT], lines.box[:, BOTTOM]
    opens = lines.column != before(lines.column)
    pitch = np.where(opens, 0, (bottom - before(bottom)) / lines.size)
    shift = np.where(opens, UNKNOWN, bucket((left - before(left)) / lines.size, (-0.35, 0.35, 6)))
    indent = (left - run_extreme(np.minimum, left, opens)) / lines.size
    # One line that overruns, such as a long address, does not move the margin.
    edge = run_extreme(np.maximum, right, opens)
    second = run_extreme(np.maximum, np.where(right < edge, right, 0), opens)
    edge = np.where(edge - second < 5 * lines.size, second, edge)
    return Geometry(opens, pitch, shift, indent, (edge - right) / lines.size)


def gaps(geometry: Geometry, usual: Column | float) -> Indices:
    """The space above each line beyond the usual pitch, in steps from 0 (less than usual) and 1 (usual) up."""
    return np.where(geometry.opens, UNKNOWN, bucket(geometry.pitch - usual, (-0.15, 0.09, 0.3, 0.7, 1.5, 3)))


def usual_pitch(geometry: Geometry, quantile: float) -> float:
    pitches = np.sort(geometry.pitch[geometry.pitch > 0.75])
    return float(pitches[int(quantile * len(pitches))]) if len(pitches) else 1.2


def shifts_around(geometry: Geometry) -> Indices:
    return geometry.shift * 8 + after(geometry.shift)
