"""Features of the first chain, which sees a document's words and nothing of its layout."""

from typing import NamedTuple

import numpy as np

from citedb.crf.features import Features
from citedb.extract.columns import FeatureTable, after, before, bucket, window_mean
from citedb.extract.labels.headings import known_headings
from citedb.extract.labels.markers import sequence_lengths
from citedb.extract.labels.tokens import NUMBERS, LineTokens, Shape, tokenise
from citedb.extract.lines import Indices, Lines

_SHARES = (0.02, 0.1, 0.2, 0.35, 0.5, 0.7)


class Wording(NamedTuple):
    """What all three chains use of a document's text."""

    tokens: LineTokens
    heading: Indices
    sequence: Indices
    length: Indices


def read_wording(lines: Lines) -> Wording:
    tokens = tokenise(lines)
    return Wording(tokens, known_headings(lines), sequence_lengths(tokens), np.diff(lines.starts) - 1)


def wording_features(wording: Wording) -> Features:
    tokens = wording.tokens
    table = FeatureTable(len(wording.length))
    add_own_wording(table, wording)
    _add_neighbours(table, wording)
    pairs = tokens.shape * 128 + after(tokens.shape, 0)
    table.add_bag("word", tokens.word, tokens.starts)
    table.add_bag("shapes", pairs * 128 + before(tokens.shape, 0), tokens.starts)
    return table.features()


def add_own_wording(table: FeatureTable, wording: Wording) -> None:
    tokens = wording.tokens
    table.add("heading", wording.heading)
    table.add("heading before", before(wording.heading))
    table.add("first word", tokens.nth(tokens.word, 0))
    table.add(
        "first word, shapes", tokens.nth(tokens.word, 0), tokens.nth(tokens.shape, 1), tokens.nth(tokens.shape, 2)
    )
    table.add("opening 2", tokens.opening(2))
    table.add("ending", tokens.ending())
    table.add("length", bucket(wording.length, (3, 6, 12, 20, 30, 45, 70, 110, 200, 500)))
    table.add("sequence", bucket(wording.sequence, (1, 2, 3, 5, 9)))
    table.add("years", np.minimum(tokens.how_many(Shape.YEAR), 3))
    for name, shapes in (
        ("lower case", (Shape.LOWER, Shape.SHORT_LOWER)),
        ("capitalised", (Shape.CAPITALISED,)),
        ("initials", (Shape.INITIAL, Shape.SHORT_CAPITALS)),
        ("numbers", NUMBERS),
        ("symbols", (Shape.SYMBOL, *b"=+<>|{}")),
    ):
        table.add(name, bucket(tokens.how_many(*shapes) / np.diff(tokens.starts), _SHARES))


def _add_neighbours(table: FeatureTable, wording: Wording) -> None:
    tokens = wording.tokens
    first, last, has_year = tokens.opening(1), tokens.nth(tokens.shape, -1), tokens.how_many(Shape.YEAR) > 0
    for count in (1, 3, 4, 6):
        table.add(f"opening {count}", tokens.opening(count))
    table.add("second word", tokens.nth(tokens.word, 1))
    table.add("last word", tokens.nth(tokens.word, -1))
    table.add("ending before", before(tokens.ending()))
    table.add("last words before", before(tokens.nth(tokens.word, -1)), before(tokens.nth(tokens.word, -2)))
    table.add("join", before(last), first)
    table.add("wide join", before(tokens.ending()), tokens.opening(2))
    table.add("join after", last, after(first))
    table.add("opening after", after(tokens.opening(2)))
    table.add("years around", before(has_year), has_year, after(has_year))
    fill = bucket(wording.length / window_mean(wording.length, 5, 5), (0.3, 0.6, 0.85, 1.05, 1.3))
    table.add("fill", fill, last == ord("."))
    table.add("fill before", before(fill), before(last) == ord("."))
    numbered = bucket(window_mean(wording.sequence >= 3, 6, 6), (0.05, 0.2, 0.6))
    table.add("numbered", numbered, wording.sequence >= 3)
    table.add("years near", bucket(window_mean(has_year, 4, 4), _SHARES))
