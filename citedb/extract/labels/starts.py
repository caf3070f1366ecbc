"""Features of the third chain, which runs over the reference lines alone and finds where each entry starts.

Lists differ in what shows a start: a hanging or a first-line indent, a gap, a number, a short line before it. The
first chain's opinion, though often wrong on one line, shows over a whole list which of these signs that list uses.
"""

import numpy as np

from citedb.crf.features import Features
from citedb.extract.columns import (
    Column,
    FeatureTable,
    before,
    bucket,
    groups_of,
    latest,
    log_odds,
    run_extreme,
    window_mean,
)
from citedb.extract.labels.geometry import Geometry, gaps, measure, shifts_around, usual_pitch
from citedb.extract.labels.tokens import Shape
from citedb.extract.labels.wording import Wording
from citedb.extract.lines import LEFT, RIGHT, Flags, Indices, Lines

_ODDS = (-7, -4, -2, -0.7, 0.7, 2, 4, 7)
_RATES = (0.03, 0.08, 0.16, 0.3, 0.5, 0.7, 0.84, 0.92)


def start_features(lines: Lines, wording: Wording, chance: Column, interrupted: Flags) -> Features:
    """`lines` is one list. `chance` is each line's of being a start, and `interrupted` marks those after other text."""
    table, tokens, typeset = FeatureTable(len(lines)), wording.tokens, int(lines.typeset)
    geometry = measure(lines)
    geometry = geometry._replace(opens=geometry.opens | interrupted)
    table.add("odds", bucket(log_odds(chance), _ODDS))
    table.add_amount("odds amount", log_odds(chance) / 4)
    table.add("first", np.arange(len(lines)) == 0, interrupted)
    table.add("opening", tokens.opening(2))
    table.add("join", before(tokens.nth(tokens.shape, -1)), tokens.opening(1))
    signs = _layout_signs(lines, wording, geometry) | _text_signs(lines, wording, chance)
    for name, sign in signs.items():
        rate, count, telling = _rates(sign, chance)
        table.add(name, sign, typeset)
        table.add(f"{name} rate", bucket(rate, _RATES), bucket(count, (3, 10)))
        table.add_amount(f"{name} evidence", (rate - chance.mean()) * 2)
        table.add_amount(f"{name} telling evidence", (rate - chance.mean()) * 4 * telling)
        if name in ("indent", "gap", "number", "fitted", "alphabet"):
            table.add(f"{name} telling", sign, int(telling * 5))
    return table.features()


def _rates(sign: Column, chance: Column) -> tuple[Column, Indices, float]:
    """How often the other lines with the same sign are starts, how many they are, and how much the sign tells."""
    groups, mean = groups_of(sign), chance.mean()
    count = np.bincount(groups)[groups]
    rate = (np.bincount(groups, chance)[groups] - chance + 0.5 * mean) / (count - 0.5)
    telling = np.mean((rate - mean) * (chance - mean)) / (chance.var() + 0.01)
    return rate, count, max(float(telling), 0.0)


def _layout_signs(lines: Lines, wording: Wording, geometry: Geometry) -> dict[str, Column]:
    left, tokens = lines.box[:, LEFT], wording.tokens
    gap = np.minimum(gaps(geometry, usual_pitch(geometry, 0.15)), 4)
    depth = run_extreme(np.maximum, geometry.indent, lines.column != before(lines.column))
    indent = np.where(depth < 0.35, -1, geometry.indent > np.clip(0.6 * depth, 0.35, 0.8))
    first_word = (tokens.nth(tokens.length, 0) + 2) * (lines.box[:, RIGHT] - left) / wording.length / lines.size
    # A line that ends with room for the next one's first word was ended on purpose.
    fitted = bucket(before(geometry.room, 99) - first_word, (-1.5, 0.5, 4))
    return {
        "indent": indent,
        "shifts": shifts_around(geometry),
        "margin": (left / 3).round().astype(np.int64),
        "gap": gap,
        "fitted": fitted,
        "layout": (indent * 8 + np.minimum(gap, 2)) * 8 + (fitted > 1),
        "style": lines.style[lines.starts[:-1]],
    }


def _text_signs(lines: Lines, wording: Wording, chance: Column) -> dict[str, Column]:
    tokens = wording.tokens
    in_sequence = wording.sequence >= min(3, max(2, len(lines) // 3))
    numbered = window_mean(in_sequence, 12, 12) > 0.07
    return {
        "number": in_sequence * 2 + numbered,
        "first shape": tokens.opening(1),
        "first shapes": tokens.opening(3),
        "last shape before": before(tokens.nth(tokens.shape, -1)),
        "last shapes before": before(tokens.ending()),
        "years": (tokens.how_many(Shape.YEAR) > 0) * 2 + (before(tokens.how_many(Shape.YEAR)) > 0),
        "alphabet": _in_alphabetical_order(tokens.nth(tokens.value, 0), chance > 0.6),
    }


def _in_alphabetical_order(key: Indices, likely: Flags) -> Indices:
    """Whether each line sorts after the likely start above it, and before the one below it."""
    above = before(latest(likely))
    below = len(key) - 1 - before(latest(likely[::-1]))[::-1]
    bounded = np.append(key, 2**62)
    return np.asarray((np.where(above >= 0, bounded[above], 0) <= key) * 2 + (key <= bounded[below]))
