"""Steps 3 and 4 of iterated conditional sampling: a paper's attributes, then its references decoded again.

A paper's mentions vote for attribute values with their N-best lists. A doubtful reference is then given the parse
that scores best by the parser's probability and by its agreement with the votes of the others. When its text holds the
others' favourite title or venue and none of its parses does, it is also decoded conditioned on that value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import log
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from citedb import models
from citedb.crf.arrays import Doubles, Offsets, offsets_of
from citedb.records import Record, Span
from citedb.records.from_spans import to_record
from citedb.refine.attributes import FAMILIES, Claims, Segment, add_claims, record_segments, span_segments
from citedb.refine.readings import Reading, suspects
from citedb.segment.parser import Hint, Parser

AGREEMENT_FEATURES = 3 * len(FAMILIES)
FEATURES = AGREEMENT_FEATURES + 2
"""The others' votes for each family's three claims, the parser's log-probability, and whether hints made the parse."""

_NBEST = 6
_LEAST_ODDS = 0.002
_MOST_WITNESSES = 12
_HINT = 8.0
_HINTED_LABELS = {"title": ("title",), "venue": ("journal", "booktitle")}
_PRIOR_VOTES = 0.3


class Revision(NamedTuple):
    paper: int
    member: int
    spans: list[Span]
    record: Record
    confidence: float


@dataclass(slots=True)
class Doubt:
    """A reference that may be wrongly parsed, and its candidate parses. One that hints made has no probability."""

    paper: int
    member: int
    text: str
    parses: list[list[Span]]
    probabilities: list[float]
    segments: dict[Span, Segment] = field(default_factory=dict)
    own: Claims = field(default_factory=dict)
    """Its part of `votes`, which is no evidence for it."""
    votes: Claims = field(default_factory=dict)

    def weighted_segments(self) -> list[tuple[Segment, float]]:
        shares: dict[Span, float] = {}
        total = sum(self.probabilities)
        for spans, probability in zip(self.parses, self.probabilities, strict=True):
            for span in spans:
                shares[span] = shares.get(span, 0.0) + probability / total
        self.segments = span_segments(self.text, shares)
        return [(segment, shares[span]) for span, segment in self.segments.items()]


def revise(papers: Sequence[Sequence[Reading]], parser: Parser) -> list[Revision]:
    """The references whose parse changes in the light of the other mentions of their paper."""
    doubts = candidate_parses(papers, parser)
    if not doubts:
        return []
    features, offsets = parse_features(doubts)
    scores = (features * models.load_weights("ics")).sum(axis=1).tolist()
    revisions = []
    for doubt, start in zip(doubts, offsets.tolist(), strict=False):
        own = scores[start : start + len(doubt.parses)]
        spans = doubt.parses[own.index(max(own))]
        if spans != papers[doubt.paper][doubt.member].spans:
            confidence = float(1 / np.exp(np.subtract(own, max(own))).sum())
            revisions.append(Revision(doubt.paper, doubt.member, spans, to_record(doubt.text, spans), confidence))
    return revisions


def candidate_parses(papers: Sequence[Sequence[Reading]], parser: Parser) -> list[Doubt]:
    doubts = _listed_parses(papers, parser)
    hinted: list[tuple[Doubt, list[Hint]]] = []
    for paper, group in groupby(doubts, attrgetter("paper")):
        own = {doubt.member: doubt for doubt in group}
        values = _count_votes(papers[paper], own)
        hinted += [(doubt, hints) for doubt in own.values() if (hints := _hints(doubt, values))]
    if hinted:
        again = parser.parse_given([doubt.text for doubt, _ in hinted], [hints for _, hints in hinted])
        for (doubt, _), spans in zip(hinted, again.best_spans(), strict=True):
            if spans not in doubt.parses:
                doubt.parses.append(spans)
                doubt.segments |= span_segments(doubt.text, spans)
    return doubts


def parse_features(doubts: Sequence[Doubt]) -> tuple[Doubles, Offsets]:
    """A row of FEATURES for each parse, and where each doubt's rows begin."""
    support: list[float] = []
    families: list[int] = []
    used: list[int] = []
    sizes: list[int] = []
    priors: list[tuple[float, bool]] = []
    for doubt in doubts:
        votes, own, listed = doubt.votes, doubt.own, len(doubt.probabilities)
        place = {span: number for number, span in enumerate(doubt.segments, len(families))}
        families += [segment.family for segment in doubt.segments.values()]
        support += [votes.get(c, 0.0) - own.get(c, 0.0) for segment in doubt.segments.values() for c in segment.claims]
        for rank, spans in enumerate(doubt.parses):
            places = [place[span] for span in spans if span in place]
            used += places
            sizes.append(len(places))
            priors.append((log(doubt.probabilities[min(rank, listed - 1)]), rank >= listed))
    agreement = np.log1p(np.maximum(support, 0).reshape(-1, 3) / _PRIOR_VOTES)[used]
    cells = np.repeat(np.arange(len(sizes)), sizes) * FEATURES + 3 * np.array(families, np.int64)[used]
    sums = np.bincount((cells[:, None] + np.arange(3)).ravel(), agreement.ravel(), len(sizes) * FEATURES)
    features = sums.astype(np.float64).reshape(-1, FEATURES)
    features[:, AGREEMENT_FEATURES:] = priors
    return features, offsets_of(len(doubt.parses) for doubt in doubts)


def _listed_parses(papers: Sequence[Sequence[Reading]], parser: Parser) -> list[Doubt]:
    places = [(paper, member) for paper, readings in enumerate(papers) for member in suspects(readings)]
    if not places:
        return []
    parses = parser.parse([papers[paper][member].text or "" for paper, member in places], _NBEST)
    doubts = []
    for index, (paper, member) in enumerate(places):
        listed = parses.probabilities(index)
        kept = [probability for probability in listed if probability >= _LEAST_ODDS * listed[0]]
        spans = [parses.spans(index, rank) for rank in range(len(kept))]
        doubts.append(Doubt(paper, member, parses.texts[index], spans, kept))
    return doubts


def _count_votes(readings: Sequence[Reading], doubts: dict[int, Doubt]) -> list[Segment]:
    """Gives the doubts the votes of the paper's surest mentions, and returns the candidates that can be hints."""
    votes: Claims = {}
    values = []
    ranked = sorted(range(len(readings)), key=lambda member: readings[member].standing(), reverse=True)
    weighted = {member: doubt.weighted_segments() for member, doubt in doubts.items()}
    for member in ranked[:_MOST_WITNESSES]:
        kind, text, spans, record, confidence, _ = readings[member]
        weight = confidence if kind == "reference" else 2.0
        if member in doubts:
            segments = weighted[member]
            add_claims(doubts[member].own, segments, weight)
        else:
            certain = span_segments(text, spans).values() if text and spans else record_segments(record)
            segments = [(segment, 1.0) for segment in certain]
        add_claims(votes, segments, weight)
        values += [segment for segment, _ in segments if segment.attribute in _HINTED_LABELS]
    for doubt in doubts.values():
        doubt.votes = votes
    return values


def _hints(doubt: Doubt, values: list[Segment]) -> list[Hint]:
    """Where the text has the value that the other mentions like best, if none of its parses has it."""
    best: dict[str, tuple[float, Segment]] = {}
    for value in values:
        support = doubt.votes[value.claims[0]] - doubt.own.get(value.claims[0], 0.0)
        if support > best.get(value.attribute, (_PRIOR_VOTES,))[0]:
            best[value.attribute] = support, value
    parsed = {segment.claims[0] for segment in doubt.segments.values()}
    hints: list[Hint] = []
    for _, value in best.values():
        if value.claims[0] not in parsed and (place := _find(" ".join(value.words), doubt.text)):
            for label in _HINTED_LABELS[value.attribute]:
                hints += [(0, len(doubt.text), label, -_HINT), (*place, label, 2 * _HINT)]
    return hints


def _find(phrase: str, text: str) -> tuple[int, int] | None:
    """From the start of a word."""
    found = len(phrase) >= 8 and fuzz.partial_ratio_alignment(phrase[:300], text.lower(), score_cutoff=80)
    if not found:
        return None
    start = min(found.dest_start, len(text) - 1)
    while start and text[start - 1 : start + 1].isalnum():
        start -= 1
    return start, found.dest_end
