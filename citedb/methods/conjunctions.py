"""Features that hold where two others both do. `citedb.methods.induction` finds the useful ones."""

import numpy as np

from citedb.crf.arrays import Ids, Keys, Offsets
from citedb.crf.features import Features, KeyIndex
from citedb.jit import kernel


class Conjunctions:
    def __init__(self, pairs: Keys) -> None:
        """`pairs` is [conjunctions, 2]."""
        self.pairs = pairs
        self.atoms = KeyIndex(np.unique(pairs))
        first, second = self.atoms.find(pairs.ravel()).reshape(-1, 2).T
        order = np.argsort(first, kind="stable")
        self.partners, self.bounds = second[order], np.searchsorted(first[order], np.arange(len(self.atoms.keys) + 1))
        wide = pairs[order].astype(np.uint64)
        self.keys = (((wide[:, 0] << 32 | wide[:, 1]) * np.uint64(0x9E3779B97F4A7C15)) >> 32).astype(np.uint32)

    def added_to(self, features: Features) -> Features:
        """A conjunction has the value 1."""
        atoms = self.atoms.find(features.keys)
        sources, starts = _conjoined(atoms, features.starts, self.bounds, self.partners)
        values = features.values
        if values is not None:
            values = np.concatenate([values, np.ones(len(self.keys), np.float32)])[sources]
        return Features(np.concatenate([features.keys, self.keys])[sources], starts, features.offsets, values)


@kernel
def _conjoined(atoms: Ids, starts: Offsets, bounds: Offsets, partners: Ids) -> tuple[Offsets, Offsets]:
    """Each token's entries, followed by its conjunctions, which are numbered on from the last entry."""
    sources, grown = np.empty(len(atoms) + len(partners), np.int64), np.zeros_like(starts)
    present, tried, count = np.full(len(bounds), -1), np.full(len(bounds), -1), 0
    for token in range(len(starts) - 1):
        if count + starts[token + 1] - starts[token] + len(partners) > len(sources):
            sources = np.concatenate((sources, sources))
        for entry in range(starts[token], starts[token + 1]):
            sources[count], present[atoms[entry]], count = entry, token, count + 1
        for atom in atoms[starts[token] : starts[token + 1]]:
            if atom >= 0 and tried[atom] != token:
                tried[atom] = token
                for pair in range(bounds[atom], bounds[atom + 1]):
                    if present[partners[pair]] == token:
                        sources[count], count = len(atoms) + pair, count + 1
        grown[token + 1] = count
    return sources[:count], grown
