"""Which pairs are worth scoring: items that share keys. Knows nothing of citations.

Items are numbered from the most to the least fit to stand for others; every tie goes to the lower number.
"""

from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Ids, Indexes
from citedb.jit import kernel


class Canopies(NamedTuple):
    """The items that share each key, and the reverse. Keys of a single item are left out."""

    members: Ids
    """Canopy c is members[member_start[c] : member_start[c + 1]], ascending."""
    member_start: Indexes
    places: Ids
    """(entries, 2): item i's canopies, and its place in `members`, are places[place_start[i] : place_start[i + 1]]."""
    place_start: Indexes


def canopies_of(owners: Indexes, keys: Indexes, count: int) -> Canopies:
    """Item owners[i] has keys[i]; there are `count` items. Keys should be well-mixed hashes in their low bits."""
    bits = max(count - 1, 1).bit_length()
    packed = (keys << bits) | owners
    packed.sort()
    return _index(packed, bits, count)


def candidate_pairs(canopies: Canopies, most: int = 8, window: int = 12) -> tuple[Indexes, Indexes]:
    """Pairs (lower, higher) that join each item to the `most` others with which it shares most.

    A small canopy counts for more than a large one. In a large one an item meets only the first `window` members and
    the `window` on each side of it, so the work for an item is bounded.
    """
    return distinct_pairs(*_nearest(canopies, most, window))


def pair_codes(first: Indexes, second: Indexes) -> Indexes:
    return np.asarray((np.minimum(first, second) << 32) | np.maximum(first, second))


def distinct_pairs(first: Indexes, second: Indexes) -> tuple[Indexes, Indexes]:
    codes = np.sort(pair_codes(first, second)[first != second])
    codes = codes[np.diff(codes, prepend=-1) != 0]
    return codes >> 32, codes & 0xFFFFFFFF


@kernel
def _index(packed: Indexes, bits: int, count: int) -> Canopies:
    members = np.empty(len(packed), np.int32)
    member_start = np.zeros(len(packed) // 2 + 2, np.int64)
    place_start = np.zeros(count + 2, np.int64)
    used = canopy = 0
    for at in range(len(packed)):
        if at == 0 or packed[at] != packed[at - 1]:
            members[used] = packed[at] & ((1 << bits) - 1)
            used += 1
        if at + 1 == len(packed) or packed[at + 1] >> bits != packed[at] >> bits:
            if used - member_start[canopy] == 1:
                used -= 1
            else:
                canopy += 1
                member_start[canopy] = used
    for at in range(used):
        place_start[members[at] + 2] += 1
    for item in range(count):
        place_start[item + 2] += place_start[item + 1]
    places = np.empty((used, 2), np.int32)
    for which in range(canopy):
        for at in range(member_start[which], member_start[which + 1]):
            slot = place_start[members[at] + 1]
            places[slot, 0], places[slot, 1] = which, at
            place_start[members[at] + 1] += 1
    return Canopies(members[:used].copy(), member_start[: canopy + 1].copy(), places, place_start[:-1])


@kernel
def _nearest(canopies: Canopies, most: int, window: int) -> tuple[Indexes, Indexes]:
    members, member_start, places, place_start = canopies
    count = len(place_start) - 1
    first, second = np.empty(count * most, np.int64), np.empty(count * most, np.int64)
    shared, met, best = np.zeros(count, np.int64), np.empty(count, np.int64), np.empty(most, np.int64)
    pairs = 0
    for item in range(count):
        others = 0
        for entry in range(place_start[item], place_start[item + 1]):
            start, end, own = member_start[places[entry, 0]], member_start[places[entry, 0] + 1], places[entry, 1]
            worth = 1 + int(64 / np.log2(end - start + 2))
            at = start
            while at < min(end, own + window + 1):
                if at != own:
                    if shared[members[at]] == 0:
                        met[others] = members[at]
                        others += 1
                    shared[members[at]] += worth
                at = max(at + 1, own - window) if at + 1 == start + window else at + 1
        best[:] = 0
        for at in range(others):
            rank = (shared[met[at]] << 32) | (count - met[at])
            shared[met[at]] = 0
            if rank > best[most - 1]:
                for place in range(most):
                    if rank > best[place]:
                        best[place], rank = rank, best[place]
        for place in range(min(most, others)):
            first[pairs], second[pairs] = item, count - (best[place] & 0xFFFFFFFF)
            pairs += 1
    return first[:pairs], second[:pairs]


@kernel
def leaders(canopies: Canopies) -> Indexes:
    """For each item, the item that comes first in most of its canopies, which may be itself."""
    members, member_start, places, place_start = canopies
    leader = np.arange(len(place_start) - 1)
    votes = np.zeros(len(leader), np.int32)
    for item in range(len(leader)):
        most = 0
        for entry in range(place_start[item], place_start[item + 1]):
            head = members[member_start[places[entry, 0]]]
            votes[head] += 1
            if head != item and (votes[head] > most or (votes[head] == most and head < leader[item])):
                leader[item], most = head, votes[head]
        for entry in range(place_start[item], place_start[item + 1]):
            votes[members[member_start[places[entry, 0]]]] = 0
    return leader
