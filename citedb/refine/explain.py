"""Why two mentions, with no others beside them, are or are not one paper."""

from math import comb
from typing import Literal, TypedDict

import numpy as np
import orjson

from citedb.coref.blocking import Blocked
from citedb.coref.cascade import EDITS, UNDECIDED, edited_pairs, integrated_weights, second_look, tasks_for
from citedb.coref.clustering import APART, SURE
from citedb.coref.confidence import calibrated
from citedb.coref.designations import verdicts
from citedb.coref.edit_distance.model import load_edit_model
from citedb.coref.features import GROUP_OF, GROUPS, Features, pair_features
from citedb.coref.model import LIMIT, PairModel, load_pair_model
from citedb.coref.profiles import STUB
from citedb.records import Record, Span
from citedb.records.mentions import MentionTable
from citedb.refine.resolve import prepare, resolve
from citedb.settings.root import Settings

Decision = Literal["same paper", "versions of one work", "different papers"]


class Side(TypedDict):
    text: str | None
    spans: list[Span] | None
    record: Record
    confidence: float


class Explanation(TypedDict):
    first: Side
    second: Side
    alignments: dict[str, list[tuple[str, str, str]]]
    """For title, authors and venue: each edit operation, and what it takes from each side."""
    contributions: dict[str, float]
    """They add up to the weight."""
    weight: float
    """The log-odds of one paper."""
    probability: float
    decision: Decision
    reason: str | None
    """Set where something other than the fields' weights decided."""


def explain(first: MentionTable, second: MentionTable, settings: Settings) -> Explanation:
    pair = MentionTable.joined([first, second])
    blocked, a, b = prepare(pair, settings), _side(pair, 0), _side(pair, 1)
    contributions, reason = _contributions(blocked, settings)
    weight = sum(contributions.values())
    resolution = resolve(blocked, settings)
    is_same = resolution.paper_of[0] == resolution.paper_of[1]
    if reason is None and is_same != (weight > 0):
        reason = "they are identical" if is_same else "they share no canopy, so they are never compared"
    return Explanation(
        first=a,
        second=b,
        alignments=_alignments(a["record"], b["record"], *(blocked.profiles.sorts == STUB)),
        contributions={name: round(added, 3) for name, added in contributions.items() if abs(added) >= 0.0005},
        weight=round(weight, 3),
        probability=float(calibrated(np.array(weight))),
        decision="same paper" if is_same else "versions of one work" if resolution.versions else "different papers",
        reason=reason,
    )


def _side(pair: MentionTable, row: int) -> Side:
    spans = pair.spans[row]
    return Side(
        text=pair.text[row],
        spans=None if spans is None else orjson.loads(spans),
        record=orjson.loads(pair.record[row]),
        confidence=float(pair.parse_confidence[row]),
    )


def _alignments(a: Record, b: Record, a_is_stub: bool, b_is_stub: bool) -> dict[str, list[tuple[str, str, str]]]:
    """A stub's source is shown beside the field that it fits best."""
    pairs = [(EDITS[column], x, y) for column, x, y in edited_pairs(a, b, a_is_stub, b_is_stub) if x and y]
    pairs.sort(
        key=lambda pair: load_edit_model("source").log_odds([pair[1]], [pair[2]])[0] if pair[0] == "source" else -np.inf
    )
    return {name: [(*step,) for step in load_edit_model(name).alignment(x, y)] for name, x, y in pairs}


def _contributions(blocked: Blocked, settings: Settings) -> tuple[dict[str, float], str | None]:
    model, rows = load_pair_model(settings.coref.model), (np.array([0]), np.array([1]))
    _, features = pair_features(blocked.profiles, model.vocabulary, *rows)
    if not len(features):
        return {"other words": -LIMIT}, "they have hardly a word in common"
    weight = float(model.feature_weights(features)[0])
    if weight <= APART:
        return {"DOI": -LIMIT}, "they have different identifiers"
    for reason, is_same, holds in verdicts(blocked.designations, model, blocked.profiles, *rows):
        if holds[0] and not (is_same and weight >= SURE):
            return {"numbers": SURE if is_same else -LIMIT}, reason
    contributions = _shapley_values(model, features)
    if abs(weight) < UNDECIDED:
        (task,) = tasks_for(blocked, *rows, settings)
        sides = list(map(orjson.loads, task.sides.record))
        integrated = float(integrated_weights(model, task, sides)[0])
        contributions["other parses"] = integrated - weight
        contributions["edit distance"] = float(second_look(task)[0]) - integrated
    return contributions, None


def _shapley_values(model: PairModel, features: Features) -> dict[str, float]:
    """What each field adds to the weight, averaged over every order in which the fields could become known."""
    count = len(GROUPS)
    known = (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(np.bool_)
    weights = model.feature_weights(np.ascontiguousarray(features * known[:, GROUP_OF]))
    chance = np.array([1 / (count * comb(count - 1, size)) for size in range(count)])
    values = {"prior": float(weights[0])}
    for group, name in enumerate(GROUPS):
        without = np.flatnonzero(~known[:, group])
        values[name] = float(chance[known[without].sum(axis=1)] @ (weights[without | 1 << group] - weights[without]))
    return values
