"""The N best segmentations in which the title is one piece, and how far they agree with the best."""

from typing import NamedTuple

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Ids, Mask, Offsets, select
from citedb.crf.paths import nbest
from citedb.crf.sums import expectations
from citedb.jit import kernel
from citedb.segment.labels import CORE_FIELD_OF, LABEL_IDS, LABELS

WHOLE = len(LABELS)
"""The column of an agreement that stands for all core fields at once."""

_SHORTEST_LIST = 10
# If the last of a list is this likely beside the first, the paths that did not fit are worth summing.
_CROWDED = 0.01
_LIKELY_MARGIN, _FULL_MARGIN, _BEAM_BEYOND_MARGIN = 7.0, 20.0, 3.0
_TITLE, _NOTE, _DATE, _JOURNAL, _BOOKTITLE = (
    LABEL_IDS[label] for label in ("title", "note", "date", "journal", "booktitle")
)
_IS_CORE = np.array([label in CORE_FIELD_OF for label in LABELS])


class Decoded(NamedTuple):
    states: Ids
    """[ranks, tokens]"""
    probabilities: Doubles
    """[ranks, references]; zero past the last segmentation."""
    agreement: Doubles
    """[references, labels + 1]: the probability that a field is as in the best segmentation."""
    scores: Floats

    def overwrite(self, references: Offsets, tokens: Offsets, again: "Decoded") -> None:
        """Takes over a second decoding of some references, which have these tokens."""
        self.states[:, tokens], self.scores[tokens] = again.states, again.scores
        self.probabilities[:, references], self.agreement[references] = again.probabilities, again.agreement


def decode(
    scores: Floats, offsets: Offsets, transitions: Floats, is_year: Mask, n: int, outer: Ids | None = None
) -> Decoded:
    """At least n ranks. If n is 1, the list holds only what is likely enough to bear on the confidence.

    `outer` gives the state that each of a finer model's states stands for.
    """
    margin = _LIKELY_MARGIN if n == 1 else _FULL_MARGIN
    beam = margin + _BEAM_BEYOND_MARGIN
    length = max(_SHORTEST_LIST, n + n // 2)
    states, totals = nbest(scores, offsets, transitions, length, margin=margin, beam=beam)
    weights = np.exp(totals - totals[0])
    unlisted = np.zeros(len(offsets) - 1)
    if len(crowded := np.flatnonzero(weights[-1] > _CROWDED)):
        tokens, chosen = select(offsets, crowded)
        log_z = expectations(scores[tokens], chosen, transitions, beam=beam).log_z
        total = np.exp(np.minimum(log_z - totals[0, crowded], 50))
        unlisted[crowded] = np.maximum(total - weights[:, crowded].sum(axis=0), 0)
    states = states if outer is None else outer[states]
    _keep_titles_whole(states, weights, offsets)
    weights /= weights.sum(axis=0) + unlisted
    return Decoded(states, weights, _agreement(states, weights, offsets, is_year), scores)


@kernel
def _keep_titles_whole(states: Ids, weights: Doubles, offsets: Offsets) -> None:
    """Drops the paths with two titles. If that is all of them, the best stays, with its later titles as notes."""
    for text in range(len(offsets) - 1):
        kept = 0
        for rank in range(len(states)):
            weight, titles = weights[rank, text], 0
            if weight == 0:
                break
            for token in range(offsets[text], offsets[text + 1]):
                titles += states[rank, token] == 2 * _TITLE
            if titles <= 1:
                for token in range(offsets[text], offsets[text + 1]):
                    states[kept, token] = states[rank, token]
                weights[kept, text] = weight
                kept += 1
        if not kept:
            titles = 0
            for token in range(offsets[text], offsets[text + 1]):
                titles += states[0, token] == 2 * _TITLE
                if titles > 1 and states[0, token] // 2 == _TITLE:
                    states[0, token] += 2 * (_NOTE - _TITLE)
        for rank in range(max(kept, 1), len(states)):
            weights[rank, text] = 0


@kernel
def _agreement(states: Ids, probabilities: Doubles, offsets: Offsets, is_year: Mask) -> Doubles:
    """Journal and book title count as one field, and a date counts by its first year."""
    agreement = np.zeros((len(offsets) - 1, WHOLE + 1))
    for text in range(len(agreement)):
        best_year = -1
        for rank in range(len(states)):
            if probabilities[rank, text] == 0:
                break
            differing, year = 0, -1
            for token in range(offsets[text], offsets[text + 1]):
                best, own = states[0, token] // 2, states[rank, token] // 2
                if year < 0 and own == _DATE and is_year[token]:
                    year = token
                if best != own and not (min(best, own) == _JOURNAL and max(best, own) == _BOOKTITLE):
                    differing |= 1 << best | 1 << own
            best_year = year if rank == 0 else best_year
            differing = differing & ~(1 << _DATE) | (year != best_year) << _DATE
            if differing & (1 << _JOURNAL | 1 << _BOOKTITLE):
                differing |= 1 << _JOURNAL | 1 << _BOOKTITLE
            whole = True
            for label in range(WHOLE):
                if differing >> label & 1:
                    whole = whole and not _IS_CORE[label]
                else:
                    agreement[text, label] += probabilities[rank, text]
            agreement[text, WHOLE] += whole * probabilities[rank, text]
    return agreement
