"""Versions of one work: a report, its conference paper and its journal article."""

import numpy as np

from citedb.coref.features import Features, by_name, count_of
from citedb.crf.arrays import Mask


def are_versions(features: Features) -> Mask:
    """For mentions of different papers: whether they have one title and the same authors, and differ only in outlet."""
    of = by_name(features)

    def count(name: str) -> Features:
        return count_of(of[name])

    is_long = count("title.words-") >= 5
    same_title = (of["title.found-"] >= 0.95) | (is_long & (of["title.found-"] >= 0.75) & (of["title.found+"] >= 0.85))
    subtitled = (count("title.words-") >= 4) & (of["title.prefix"] == 1) & (of["title.similar"] >= 0.4)
    sequel = (of["title.numeral+"] > 0) | (of["title.notice"] > 0) | (of["kind.notice_one"] > 0)
    same_authors = (of["authors.both"] > 0) & (of["authors.found+"] >= 0.6) & (of["authors.first_found+"] > 0)
    same_outlet = (of["venue.both"] > 0) & (of["venue.placed-"] >= 0.8)
    is_column = same_outlet & ((of["volume.differs"] + of["pages.differs"] + of["year.differs"] > 0) & ~is_long)
    sequel |= (of["volume.differs"] > 0) & (of["venue.both"] + of["venue.one"] == 0)
    is_distinct = (count("title.words-") >= 2) & (count("year.gap") <= 12)
    is_alike = (of["title.both"] > 0) & (same_title | subtitled) & is_distinct & same_authors
    return np.asarray(is_alike & ~sequel & ~is_column)
