"""Features of tokens, worked out once for each distinct part.

A token has four parts: its word, the gap before it, the gap after it, and its setting (known names that it lies in,
its place, brackets, and how it compares with the number before it).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citedb.crf.arrays import Hashes, Ids, Keys, Offsets
from citedb.crf.tokens import CASELESS, DIGIT, KIND, KIND_BITS, MARK, NEWLINE, SPACE, UPPER
from citedb.jit import kernel
from citedb.segment.lexicon import MARK_BITS, ROLE_BITS, ROLES, Table, key_of, name_marks
from citedb.segment.tokens import ReferenceTokens, mix

WORD, BEFORE, AFTER, SETTING = range(PARTS := 4)

FAMILY_BITS = 2
FORM, SPELLING, IDENTITY, LEXICON = range(1 << FAMILY_BITS)
"""A key's low bits give its family, by which training chooses how often to hide it."""

_BRACKETED, _GREATER, _AS_LONG, _REPEATED, _FIRST, _LAST, _QUARTER = (1 << MARK_BITS + bit for bit in range(7))
_QUOTED = _QUARTER << 4
_SETTING_BITS = _QUOTED.bit_length()
_QUOTES = tuple(ord(mark) << KIND_BITS | MARK for mark in "\"“”„«»‘’'「」")
_OPENERS, _CLOSERS = (tuple(ord(mark) << KIND_BITS | MARK for mark in marks) for marks in ("([", ")]"))
_MOST_KEYS = 28
_LONGEST_GAP = 8
_ROLE_COUNT = len(ROLES)


class Encoded(NamedTuple):
    parts: Ids
    """[tokens, PARTS]: the number of each part among the distinct ones."""
    offsets: Offsets
    keys: Keys
    starts: Offsets
    """Where each distinct part starts among the keys."""


def encode(tokens: ReferenceTokens, roles: Table, names: Sequence[Table]) -> Encoded:
    identities, bounds = _identify(tokens, name_marks(tokens, names))
    parts, firsts = _distinct(identities.ravel())
    known = roles.get(tokens.words[firsts // PARTS])
    hashes, families, starts = _describe(tokens, identities, bounds, firsts, known)
    keys = (key_of(hashes) >> FAMILY_BITS << FAMILY_BITS | families).astype(np.uint32)
    return Encoded(parts.reshape(-1, PARTS), tokens.offsets, keys, starts)


@kernel
def _identify(tokens: ReferenceTokens, marks: Ids) -> tuple[Hashes, Offsets]:
    """A hash of each part (a setting is its own), and the four edges of each token's gaps and word."""
    characters, text_offsets, offsets, starts, ends, words = tokens
    identities, bounds = np.empty((len(words), PARTS), np.int64), np.empty((len(words), 4), np.int64)
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1] - 1
        depth = number = digits = 0
        quoted = False
        for token in range(first, last + 1):
            start, end = starts[token], ends[token]
            before = text_offsets[text] if token == first else ends[token - 1]
            after = text_offsets[text + 1] if token == last else starts[token + 1]
            bounds[token, 0], bounds[token, 1], bounds[token, 2], bounds[token, 3] = before, start, end, after
            for part, low, high in ((WORD, start, end), (BEFORE, before, start), (AFTER, end, after)):
                identity = mix(part, 1 << 40)
                for place in range(low, high):
                    identity = mix(identity, np.int64(characters[place]))
                identities[token, part] = identity
            for place in range(before, start):
                depth = max(0, depth + (characters[place] in _OPENERS) - (characters[place] in _CLOSERS))
                if characters[place] in _QUOTES and (start - before > 1 or token == first):
                    quoted = place == start - 1 or (characters[place] == _QUOTES[4] and not quoted)
            setting = marks[token] | _QUARTER << 4 * (token - first) // (last + 1 - first)
            setting |= _BRACKETED * (depth > 0) | _QUOTED * quoted | _FIRST * (token == first) | _LAST * (token == last)
            if characters[start] & KIND == DIGIT:
                value = 0
                for place in range(start, min(end, start + 15)):
                    value = 10 * value + (characters[place] >> KIND_BITS) - ord("0")
                setting |= _GREATER * (value > number > 0) | _AS_LONG * (end - start == digits)
                number, digits = value, end - start
                for earlier in range(max(first, token - 50), token if digits > 2 else 0):
                    setting |= _REPEATED * (words[earlier] == words[token])
            identities[token, SETTING] = setting
    return identities, bounds


@kernel
def _distinct(values: Hashes) -> tuple[Ids, Offsets]:
    """Numbers the distinct values in the order met. Returns each value's number and each number's first place."""
    size = 8
    while size <= len(values) + len(values) // 4:
        size *= 2
    slots, numbers, firsts = np.zeros(size, np.int32), np.empty(len(values), np.int32), np.empty(len(values), np.int64)
    seen = np.empty(len(values), np.int64)
    count = 0
    for place in range(len(values)):
        slot = mix(values[place], 1) & (size - 1)
        while slots[slot] and seen[slots[slot] - 1] != values[place]:
            slot = (slot + 1) & (size - 1)
        if not slots[slot]:
            seen[count], firsts[count] = values[place], place
            count += 1
            slots[slot] = count
        numbers[place] = slots[slot] - 1
    return numbers, firsts[:count]


@kernel
def _describe(
    tokens: ReferenceTokens, identities: Hashes, bounds: Offsets, firsts: Offsets, known: Ids
) -> tuple[Hashes, NDArray[np.uint8], Offsets]:
    characters, words = tokens.characters, tokens.words
    found = np.empty((len(firsts) * _MOST_KEYS, 2), np.int64)
    starts = np.zeros(len(firsts) + 1, np.int64)
    letters = np.empty(64, np.int64)
    count = int(starts[0])
    for number in range(len(firsts)):
        token, part = firsts[number] // PARTS, firsts[number] % PARTS
        if part == WORD:
            length = 0
            for place in range(bounds[token, 1], bounds[token, 2]):
                if characters[place] & KIND >= DIGIT:
                    letters[min(length, len(letters) - 1)] = characters[place]
                    length += 1
            count = _word_keys(letters[:length], words[token], known[number], found, count)
        elif part == SETTING:
            for bit in range(_SETTING_BITS):
                if identities[token, SETTING] >> bit & 1:
                    found[count] = mix(SETTING, bit << 8), LEXICON if bit < MARK_BITS else FORM
                    count += 1
        else:
            edge = 0 if part == BEFORE else 2
            count = _gap_keys(characters[bounds[token, edge] : bounds[token, edge + 1]], part, found, count)
        starts[number + 1] = count
    return found[:count, 0].copy(), found[:count, 1].astype(np.uint8), starts


@kernel
def _word_keys(letters: NDArray[np.int64], word: int, roles: int, found: Hashes, count: int) -> int:
    """Appends (hash, family) rows to `found`, and returns their new count. The small constants tell features apart."""
    length = len(letters)
    kind = MARK
    if length:
        kind = letters[0] & KIND
    shape = 10
    for place in range(length):
        if place < 2 or letters[place] & KIND != letters[place - 1] & KIND:
            shape = mix(shape, (letters[place] & KIND) << 8)
    found[count] = mix(shape, 0), FORM
    found[count + 1] = mix(mix(11, kind << 8), min(length, 10)), FORM
    count += 2
    if kind == DIGIT:
        prefix = mix(12, min(length, 10) << 8)
        for place in range(min(length, 3 if length == 4 else 2)):
            prefix = mix(prefix, letters[place])
            found[count] = prefix, FORM if length == 4 and place < 2 else SPELLING
            count += 1
        return count
    found[count] = mix(word, 13), IDENTITY
    count += 1
    if length and letters[0] >> KIND_BITS > 0x24F:
        found[count] = mix(14, letters[0] >> KIND_BITS + (12 if kind == CASELESS else 8) << 8), FORM
        count += 1
    prefix, suffix = 15 << 24, 16 << 24
    for place in range(min(length - 1, 4)):
        prefix, suffix = mix(prefix, letters[place] >> KIND_BITS), mix(suffix, letters[length - 1 - place] >> KIND_BITS)
        if place or kind == CASELESS:
            found[count], found[count + 1] = (prefix, SPELLING), (suffix, SPELLING)
            count += 2
    if 1 < length <= 3 and letters[length - 1] & KIND == UPPER:
        # Such words are mostly initials, whatever they spell.
        found[count] = mix(17, length << 8), FORM
        count += 1
    for role in range(_ROLE_COUNT):
        size = (roles >> ROLE_BITS * role) % (1 << ROLE_BITS)
        if size:
            found[count] = mix(mix(18, role << 8), size), LEXICON
            count += 1
    return count


@kernel
def _gap_keys(gap: Ids, side: int, found: Hashes, count: int) -> int:
    """The gap with its spaces, the gap without them, each mark, and whether it holds a space or a line break."""
    spaced, bare = mix(side, 20 << 8), mix(side, 21 << 8)
    marks, blank, broken, after_space = 0, False, False, False
    for character in gap:
        is_space = character & KIND <= NEWLINE
        blank, broken = blank or is_space, broken or character & KIND == NEWLINE
        if marks < _LONGEST_GAP and not (is_space and after_space):
            spaced = mix(spaced, np.int64(character >> KIND_BITS))
            if not is_space:
                bare = mix(bare, np.int64(character))
                found[count] = mix(mix(side, 22 << 8), np.int64(character)), FORM
                count, marks = count + 1, marks + 1
        after_space = is_space
    found[count], found[count + 1] = (spaced, SPELLING), (bare, SPELLING)
    found[count + 2] = mix(mix(side, 23 << 8), NEWLINE if broken else SPACE if blank else 0), FORM
    return count + 3
