"""Canopy keys. Each depends on its mention alone, and databases store them."""

import numpy as np

from citedb.coref import profiles
from citedb.coref.cues import FILLER, NUMBER, PLAIN
from citedb.coref.matching import extent
from citedb.coref.profiles import DOI, FAMILY, FIELDS, PAGE, REST, SOURCE, TITLE, VENUE, VOLUME, YEAR, Words, int64
from citedb.crf.arrays import Hashes, Ids, Indexes
from citedb.jit import kernel

KEYS = 14
KEYS_VERSION = "2"
"""To be raised when the keys or the words of a profile change, so that the next ingest makes the stored ones again."""
_TITLE_END = 20
_PHRASES = 3
_SERIAL_DIGITS = 5
"""The fewest in the number of a preprint, patent or report."""
# Unsigned, because the compiler takes it that signed products never overflow.
_ODD = np.uint64(0x2545F4914F6CDD1D)


def keys_of(mentions: profiles.Profiles, rows: Indexes) -> Hashes:
    """(rows, KEYS), with 0 where a mention lacks what a key is made of."""
    keys = _keys(mentions.letters, mentions.words, mentions.bounds[rows])
    keys[profiles.names_nothing(mentions)[rows]] = 0
    return keys


@kernel
def _mix(first: int, second: int) -> int:
    """A positive hash of both, or 0 if either is 0."""
    if first == 0 or second == 0:
        return 0
    code = (np.uint64(first) * _ODD + np.uint64(second)) * _ODD
    code = (code ^ (code >> np.uint64(32))) * _ODD
    return int(int64((code ^ (code >> np.uint64(29))) >> np.uint64(2)) | 1)


@kernel
def _hash_letters(letters: profiles.Letters, start: int, end: int) -> int:
    code = 1
    for at in range(start, end):
        code = _mix(code, int64(letters[at]))
    return code


@kernel
def _opening(letters: profiles.Letters, start: int, length: int) -> int:
    return _hash_letters(letters, start, start + min(length, _TITLE_END))


@kernel
def _first(words: Words, start: int, end: int, shortest: int, skip: int) -> int:
    """The hash of the first word of `shortest` letters or more, after `skip` such words; else 0."""
    for at in range(start, end):
        if words[at]["length"] >= shortest and words[at]["cue"] != FILLER:
            if skip == 0:
                return int64(words[at]["hash"])
            skip -= 1
    return 0


@kernel
def _number(words: Words, start: int, end: int, digits: int) -> int:
    """The hash of the first number of so many digits or more; else 0."""
    for at in range(start, end):
        if words[at]["cue"] == NUMBER and words[at]["length"] >= digits:
            return int64(words[at]["hash"])
    return 0


@kernel
def _locator(words: Words, start: int, end: int) -> int:
    """A year, volume or page goes by its first number, or else by its first word."""
    return _number(words, start, end, 1) or _first(words, start, end, 1, 0)


@kernel
def _least_phrases(words: Words, start: int, end: int, least: Hashes) -> None:
    """Min-hash: keeps in `least` the smallest hashes of two long words in a row, whatever their fields."""
    previous = 0
    for at in range(start, end):
        if words[at]["length"] < 4 or words[at]["cue"] != PLAIN:
            continue
        code = _mix(previous, int64(words[at]["hash"]))
        previous = int64(words[at]["hash"])
        for place in range(len(least)):
            if code == 0 or code == least[place]:
                break
            if least[place] == 0 or code < least[place]:
                least[place], code = code, least[place]


@kernel
def _abbreviation(letters: profiles.Letters, words: Words, start: int, end: int) -> int:
    """A hash of how the first two words begin, which is what a stub keeps of a title; else 0."""
    code, taken = 1, 0
    for at in range(start, end):
        if words[at]["cue"] != FILLER and words[at]["length"] >= 3:
            first = int64(words[at]["start"])
            code, taken = _mix(code, _hash_letters(letters, first, first + 3)), taken + 1
            if taken == 2:
                return code
    return 0


@kernel
def _keys(letters: profiles.Letters, words: Words, bounds: Ids) -> Hashes:
    keys = np.zeros((len(bounds), KEYS), np.int64)
    for mention in range(len(bounds)):
        at, key = bounds[mention].astype(np.int64), keys[mention]
        name = _first(words, at[FAMILY], at[FAMILY + 1], 2, 0)
        year = _locator(words, at[YEAR], at[YEAR + 1])
        volume, page = _locator(words, at[VOLUME], at[VOLUME + 1]), _locator(words, at[PAGE], at[PAGE + 1])
        if at[TITLE + 1] > at[TITLE]:
            start, length = extent(words, bounds, mention, int64(TITLE))
            key[0] = _mix(1, _opening(letters, start, length))
            key[1] = _mix(2, _hash_letters(letters, start + max(length - _TITLE_END, 0), start + length))
        else:
            _least_phrases(words, at[FAMILY], at[FAMILY + 1], key[:2])
        if at[DOI + 1] > at[DOI]:
            start, length = extent(words, bounds, mention, int64(DOI))
            key[2] = _mix(3, _hash_letters(letters, start, start + length))
        # With no title, or one that was taken for something else, the venue's words stand in for it.
        topic = TITLE if at[TITLE + 1] > at[TITLE] else VENUE
        venue = _first(words, at[VENUE], at[VENUE + 1], 3, 0)
        key[3] = _mix(_mix(4, name or venue), year)
        key[4] = _mix(_mix(5, name or venue), page or volume)
        key[5] = _mix(_mix(6, volume or year), page)
        key[6] = _mix(_mix(7, name), _first(words, at[topic], at[topic + 1], 4, 0))
        key[7] = _mix(_mix(7, name), _first(words, at[topic], at[topic + 1], 4, 1))
        if year == 0:
            key[3] = _mix(_mix(12, name), venue)
        # In a short reference any one of names, title and venue may have been taken for another.
        stand_in = VENUE if name == 0 else FAMILY if at[VENUE + 1] == at[VENUE] and topic == VENUE else TITLE
        if page == 0 and stand_in != TITLE and at[stand_in + 1] > at[stand_in]:
            key[6] = _mix(1, _opening(letters, *extent(words, bounds, mention, stand_in)))
        second = _first(words, at[FAMILY], at[FAMILY + 1], 2, 1)
        key[8] = _mix(_mix(8, min(name, second)), max(name, second))
        if page == 0 and (name == 0 or topic == VENUE) and at[VENUE + 1] > at[VENUE]:
            opening = _opening(letters, *extent(words, bounds, mention, int64(VENUE)))
            key[8] = key[8] or _mix(_mix(11, year or 1), opening)
        least = key[9 : 9 + _PHRASES]
        _least_phrases(words, at[TITLE], at[TITLE + 1], least)
        # A short title may be a wrong parse, or the real one may be anywhere.
        spare = least[np.count_nonzero(least) :]
        if page == 0 or name == 0 or topic == TITLE:
            _least_phrases(words, at[VENUE], at[SOURCE + 1], spare)
            _least_phrases(words, at[REST], at[FIELDS], spare)
        if key[5] == 0:
            key[5] = _mix(_mix(10, name), _number(words, at[SOURCE], at[FIELDS], _SERIAL_DIGITS))
        if np.count_nonzero(key) < 3 and at[FIELDS] - at[0] >= 3:
            key[12] = 9
            for word in range(at[0], at[FIELDS]):
                key[12] = _mix(key[12], int64(words[word]["hash"]) + 1)
        if volume == 0:
            key[13] = _mix(_mix(13, year), _abbreviation(letters, words, at[topic], at[topic + 1]))
    return keys
