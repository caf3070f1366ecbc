"""The core of the compiled tokenisers: the kinds of characters, and where a token ends.

Shipped weights are keyed by the hashes of exactly their model's tokens. So the models of references, of lines and of
coreference each describe characters for this core in their own way, and make their own hashes of what it finds.
"""

import sys
from collections.abc import Callable

import numpy as np

from citedb.crf.arrays import Ids, Keys
from citedb.jit import kernel

SPACE, NEWLINE, MARK, ACCENT, DIGIT, LOWER, UPPER, CASELESS = range(1, 9)
KIND_BITS = 4
KIND = (1 << KIND_BITS) - 1
HYPHEN = ord("-") << KIND_BITS | MARK


class CharacterTable:
    """Filled as characters are met: describing all of Unicode would take a second at every start."""

    def __init__(self, describe: Callable[[str], tuple[str, int]]) -> None:
        self._describe, self._described = describe, np.zeros(sys.maxunicode + 1, np.int32)

    def look_up(self, codes: Keys) -> Ids:
        """Each character's plain form in the high bits, and its kind in the low ones."""
        described = self._described.take(codes)
        if described.all():
            return described
        for code in set(codes[described == 0].tolist()):
            plain, kind = self._describe(chr(code))
            self._described[code] = ord(plain) << KIND_BITS | kind
        return self._described.take(codes)


def code_points(text: str) -> Keys:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@kernel
def token_end(characters: Ids, start: int, limit: int, mend: bool) -> int:
    """Where the run of digits, or of letters of one script with their accents, that begins at `start` ends.

    With `mend`, a word goes on over a line-end hyphen, and ends between wordsRunTogether.
    """
    first, at = characters[start] & KIND, start + 1
    while first == DIGIT and at < limit and characters[at] & KIND == DIGIT:
        at += 1
    small_letters = int(first == LOWER)
    while first > DIGIT and at < limit:
        kind = characters[at] & KIND
        if kind > DIGIT:
            if (kind == CASELESS) != (first == CASELESS) or (mend and kind == UPPER and small_letters >= 3):
                break
            small_letters = small_letters + 1 if kind == LOWER else 0
        elif mend and characters[at] == HYPHEN and at + 2 < limit and characters[at + 1] & KIND <= NEWLINE:
            if characters[at + 2] & KIND != LOWER or characters[at - 1] & KIND != LOWER:
                break
            at += 1
        elif kind != ACCENT:
            break
        at += 1
    return at
