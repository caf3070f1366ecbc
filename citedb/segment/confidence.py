"""Turns the agreement among segmentations into the probability of being right."""

import numpy as np

from citedb.crf.arrays import Doubles, Floats, Offsets, owners_of
from citedb.segment.decoding import WHOLE, Decoded
from citedb.segment.labels import LABELS, OUTSIDE

UNCALIBRATED = np.tile(np.array([1, 0], np.float32), (WHOLE + 1, 1))

# What each label shows of a text's being a reference. It takes two fields, or one address.
_EVIDENCE = np.array([{"marker": 0.25, "note": 0.25, "url": 1, "identifier": 1}.get(label, 0.5) for label in LABELS])
_EDGE = 5e-4


def log_odds(agreement: Doubles) -> Doubles:
    """Bounded, since the list leaves out the least likely segmentations."""
    odds: Doubles = np.log((agreement + _EDGE) / (np.maximum(1 - agreement, 0) + _EDGE))
    return odds


def confidences(decoded: Decoded, offsets: Offsets, calibration: Floats) -> Doubles:
    """[references, labels + 1]. Text that the model sets mostly outside every field is no reference, however surely."""
    lengths = np.diff(offsets)
    cells = owners_of(offsets) * (WHOLE + 1) + decoded.states[0] // 2
    counts = np.bincount(cells, minlength=decoded.agreement.size).reshape(decoded.agreement.shape)
    in_fields = 1 - counts[:, OUTSIDE // 2] / np.maximum(lengths, 1)
    found: Doubles = 1 / (1 + np.exp(-log_odds(decoded.agreement) * calibration[:, 0] - calibration[:, 1]))
    found[:, WHOLE] *= np.minimum((counts[:, :WHOLE] > 0) @ _EVIDENCE, 1) ** 2
    found *= np.minimum(2.5 * in_fields, 1)[:, None]
    return found
