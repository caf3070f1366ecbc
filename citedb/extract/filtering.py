"""Tells papers from other documents, with a linear classifier over signs."""

from collections import Counter
from collections.abc import Sequence

from citedb import models
from citedb.extract.entries import PrintedEntry
from citedb.extract.lines import Lines
from citedb.extract.signs import SIGN_OF_FEATURE, sign_features

_COMPLAINTS = 3


def judge(lines: Lines, entries: Sequence[PrintedEntry]) -> tuple[bool, str]:
    """Whether it is a paper and, if not, what weighed most against it."""
    features, weights = sign_features(lines, entries), models.load_weights("filter")  # The bias comes last.
    if features @ weights[:-1] + weights[-1] > 0:
        return True, ""
    costs: Counter[str] = Counter()
    for sign, is_there, weight in zip(SIGN_OF_FEATURE, features, weights[:-1], strict=True):
        if is_there != sign.is_of_papers:
            costs[sign.complaint] += weight if sign.is_of_papers else -weight
    return False, "; ".join(complaint for complaint, _ in costs.most_common(_COMPLAINTS))
