"""How common a word is, from a hashed table of word counts."""

from collections.abc import Mapping
from zlib import crc32

GIVEN_NAME = "<"
"""Put before a word, it makes the entry that says that the word is far more often a given name than a family name."""

_SLOT_BITS = 21
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_LEVEL_BITS = 3
_TOP_LEVEL = (1 << _LEVEL_BITS) - 1
_FINGERPRINT_MASK = 0xFF ^ _TOP_LEVEL


def word_table(counts: Mapping[str, int]) -> bytes:
    """A byte for each word: five more bits of its hash, then its level. The commoner word keeps a contested slot."""
    table = bytearray(1 << _SLOT_BITS)
    for word, count in sorted(counts.items(), key=lambda item: (item[1], item[0])):
        code = crc32(word.encode())
        level = min(count.bit_length() // 2 + 1, _TOP_LEVEL)
        table[code & _SLOT_MASK] = (code >> _SLOT_BITS) & _FINGERPRINT_MASK | level
    return bytes(table)


def commonness(table: bytes, word: str) -> int:
    """0 for a folded word that was never seen, 1 if seen once, and one more for each fourfold count, up to 7."""
    code = crc32(word.encode())
    entry = table[code & _SLOT_MASK]
    return 0 if (entry ^ code >> _SLOT_BITS) & _FINGERPRINT_MASK else entry & _TOP_LEVEL


def is_given_name(table: bytes, word: str) -> bool:
    return commonness(table, GIVEN_NAME + word) > 0
