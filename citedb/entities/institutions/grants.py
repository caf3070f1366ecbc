"""Whether two awards are one grant."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from citedb.entities.institutions.likeness import Institution, institution_of, institution_weight
from citedb.records.text import letters

_BEFORE_AN_AWARD = re.compile(r"(?i)^(grant|award|project|no\b|number|\W)+")


class Award(NamedTuple):
    number: str
    funder: Institution


def award_of(number: str, funder: str) -> Award:
    return Award(letters(_BEFORE_AN_AWARD.sub("", number)), institution_of(funder, ""))


def award_weight(a: Award, b: Award) -> float:
    """A long number is a grant's own, unless it is all digits and two known funders have it. A short one needs the
    same funder."""
    short, full = sorted((a.number, b.number), key=len)
    is_long = sum(map(str.isdigit, short)) >= 6 and (len(short) > 6 or not short.isdigit())
    if institution_weight(a.funder, b.funder) > 0:
        return 4.0 if short == full or (is_long and full.endswith(short)) else -5.0
    may_be_chance = full.isdigit() and a.funder.meanings and b.funder.meanings
    return 4.0 if is_long and full.endswith(short) and not may_be_chance else -5.0


def best_award(names: Sequence[tuple[tuple[str, str], Award, int]]) -> tuple[tuple[str, str], Award, int]:
    """The fullest number, with the funder that most papers give it."""
    uses: Counter[object] = Counter()
    for _, award, count in names:
        uses[award.funder.meanings[:1] or award.funder.stems] += count
    (number, _), award, count = max(names, key=lambda used: (len(used[1].number), used[2], used[0]))
    (_, funder), named, _ = max(
        names, key=lambda used: (uses[used[1].funder.meanings[:1] or used[1].funder.stems], len(used[0][1]), used[0])
    )
    return (number, funder), award._replace(funder=named.funder), count
