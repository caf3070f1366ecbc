import numpy as np

from citedb.crf.arrays import distinct, owners_of, places_within, ranges, select

OFFSETS = np.array([0, 2, 2, 5])


def test_empty_groups_own_no_rows():
    assert owners_of(OFFSETS).tolist() == [0, 0, 2, 2, 2]
    assert ranges(np.array([7, 9, 3]), np.diff(OFFSETS)).tolist() == [7, 8, 3, 4, 5]
    assert [part.tolist() for part in select(OFFSETS, np.array([2, 1, 0]))] == [[2, 3, 4, 0, 1], [0, 3, 3, 5]]


def test_items_are_counted_in_the_order_met():
    items, places = distinct("babbc")
    assert (items, places.tolist()) == (["b", "a", "c"], [0, 1, 0, 0, 2])
    assert places_within(places).tolist() == [0, 0, 1, 2, 0]
    assert places_within(distinct("")[1]).tolist() == []
