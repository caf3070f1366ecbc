"""How common a word is, from a hashed table with a byte for each: five more bits of its hash, then its level."""

from zlib import crc32

GIVEN_NAME = "<"
"""Put before a word, it makes the entry that says that the word is far more often a given name than a family name."""

SLOT_BITS = 21
SLOT_MASK = (1 << SLOT_BITS) - 1
_LEVEL_BITS = 3
TOP_LEVEL = (1 << _LEVEL_BITS) - 1
FINGERPRINT_MASK = 0xFF ^ TOP_LEVEL


def commonness(table: bytes, word: str) -> int:
    """0 for a folded word that was never seen, 1 if seen once, and one more for each fourfold count, up to 7."""
    code = crc32(word.encode())
    entry = table[code & SLOT_MASK]
    return 0 if (entry ^ code >> SLOT_BITS) & FINGERPRINT_MASK else entry & TOP_LEVEL


def is_given_name(table: bytes, word: str) -> bool:
    return commonness(table, GIVEN_NAME + word) > 0
