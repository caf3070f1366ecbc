"""Fits the parser's confidences to how often it is right on references that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from citedb.crf.arrays import Doubles, Floats, Mask
from citedb.records import Span
from citedb.segment.confidence import log_odds
from citedb.segment.decoding import WHOLE
from citedb.segment.evaluation import CORE_FIELDS
from citedb.segment.labels import CORE_FIELD_OF, LABEL_IDS, Example
from citedb.segment.parser import Parser
from citedb.segment.tokens import tokenise
from training.reference_corpus import wrong_fields

# How firmly a rare label keeps to the line that all labels share.
_PULL = 3.0


def outcomes(examples: Sequence[Example], predictions: Sequence[Sequence[Span]]) -> tuple[Mask, Mask]:
    """[references, labels + 1]: which confidences are given, and which of those fields are right."""
    given, right = np.zeros((2, len(examples), WHOLE + 1), np.bool_)
    for row, (example, spans) in enumerate(zip(examples, predictions, strict=True)):
        wrong = wrong_fields(example, spans)
        given[row, WHOLE], right[row, WHOLE] = True, wrong.isdisjoint(CORE_FIELDS)
        for span in spans:
            label = span[2]
            given[row, LABEL_IDS[label]] = True
            is_right = span in example.spans if label == "marker" else CORE_FIELD_OF.get(label, label) not in wrong
            right[row, LABEL_IDS[label]] = is_right
    return given, right


def calibrate(parser: Parser, examples: Sequence[Example]) -> Floats:
    texts = [example.text for example in examples]
    odds = log_odds(parser.decode(tokenise(texts)).agreement)
    given, right = outcomes(examples, parser.parse(texts).best_spans())
    shared = _logistic(odds[given], right[given], np.array([1.0, 0.0]))
    lines = [_logistic(odds[rows, column], right[rows, column], shared) for column, rows in enumerate(given.T)]
    return np.array(lines, np.float32)


def _logistic(odds: Doubles, right: Mask, prior: Doubles) -> Doubles:
    def cost(line: Doubles) -> tuple[float, Doubles]:
        logits, away = line[0] * odds + line[1], line - prior
        errors = expit(logits) - right
        value = (np.logaddexp(0, logits) - right * logits).sum() + _PULL * away @ away / 2
        return value, np.array([errors @ odds, errors.sum()]) + _PULL * away

    line: Doubles = minimize(cost, prior, jac=True, method="L-BFGS-B").x
    return line
