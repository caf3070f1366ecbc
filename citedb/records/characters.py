"""What the compiled tokenisers know of each character.

Each model has a tokeniser of its own, since its shipped weights are keyed by the hashes of exactly its tokens.
Those of references and of lines differ in how they describe a character and where they end a word. Those of spans
and of coreference share `text.fold`.
"""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray


class CharacterTable:
    """Filled as characters are met: describing all of Unicode would take a second at every start."""

    def __init__(self, describe: Callable[[str], tuple[str, int]], kind_bits: int) -> None:
        self._describe, self._kind_bits = describe, kind_bits
        self._described = np.zeros(sys.maxunicode + 1, np.int32)

    def look_up(self, codes: NDArray[np.uint32]) -> NDArray[np.int32]:
        """Each character's plain form in the high bits, and its kind in the low ones."""
        described = self._described.take(codes)
        if described.all():
            return described
        for code in set(codes[described == 0].tolist()):
            plain, kind = self._describe(chr(code))
            self._described[code] = ord(plain) << self._kind_bits | kind
        return self._described.take(codes)
