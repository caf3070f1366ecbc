"""Trains the filter: naive Bayes, maximum entropy and a linear SVM compete by cross-validation."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from citedb.crf.arrays import Doubles, Mask
from citedb.extract.entries import find_entries
from citedb.extract.labelling import label_lines
from citedb.extract.lines import Lines
from citedb.extract.loading import is_scan
from citedb.extract.pdf import read_pdf
from citedb.extract.plain import text_lines
from citedb.extract.signs import SIGN_OF_FEATURE, sign_features
from citedb.models import MODELS
from training.line_corpus.published import may_train_on
from training.line_corpus.texts import reference_strings
from training.reference_corpus import rows

COST_OF_A_LOST_PAPER = 3
"""In non-papers that are kept."""

_FOLDS, _REPEATS = 5, 10
_PENALTY = 1.0


class Example(NamedTuple):
    family: str
    """Documents of one family, and copies of one document, stay in one fold."""
    is_paper: bool
    features: Mask


def example_of(family: str, is_paper: bool, lines: Lines) -> Example:
    label_lines(lines)
    return Example(family, is_paper, sign_features(lines, find_entries(lines)))


def examples(corpus: Path) -> Iterator[Example]:
    rng = Random(0)
    references = [text for source in reference_strings(corpus, "train") for text in source]
    folder = corpus / "documents/train"
    for row in rows(folder / "gold.jsonl"):
        is_open = may_train_on(row) or row["licence"] in ("Apache-2.0", "GPL-2.0")
        if is_open and not is_scan(lines := read_pdf(folder / row["file"], 3000)):
            yield example_of(row["layout"], row["is_paper"], lines)
            if not row["is_paper"]:
                # CVs, syllabi and slides often end in a list of works, which their text does not cite.
                listed = "\n".join(rng.sample(references, rng.choice((3, 8, 20))))
                text = "\n".join("\f" * turns + line for turns, line in _paged(lines))
                yield example_of(row["layout"], False, text_lines(f"{text}\nReferences\n{listed}"))
    for row in rows(corpus / "lines/train/grobid_segmentation.jsonl.gz"):
        yield example_of(row["id"], True, text_lines("\n".join(_cut(row["lines"], rng))))


def _paged(lines: Lines) -> Iterator[tuple[int, str]]:
    return zip((np.diff(lines.page, prepend=0) > 0).tolist(), lines.texts(), strict=True)


def _cut(lines: list[tuple[str, str]], rng: Random) -> list[str]:
    """Whole, or as short as a letter, or without its references, or without its front matter."""
    kind = rng.choice(("whole", "whole", "short", "short", "no ref", "no header"))
    room = (
        {"body": rng.randint(40, 150), "ref": rng.randint(4, 20), "appendix": 0} if kind == "short" else {"body": 600}
    )
    room |= {"ref": 0} if kind == "no ref" else {"header": 3} if kind == "no header" else {}
    kept = []
    for text, label in lines:
        room[label] = room.get(label, 200) - 1
        if room[label] >= 0:
            kept.append(text)
    return kept


def naive_bayes(features: Doubles, is_paper: Mask) -> Doubles:
    paper, other = ((features[rows, :-1].sum(axis=0) + 1) / (rows.sum() + 2) for rows in (is_paper, ~is_paper))
    absent = np.log((1 - paper) / (1 - other))
    return np.append(np.log(paper / other) - absent, absent.sum() + np.log(COST_OF_A_LOST_PAPER))


def maximum_entropy(features: Doubles, is_paper: Mask) -> Doubles:
    return _least_loss(features, is_paper, lambda margins: (np.logaddexp(0, -margins), -expit(-margins)))


def linear_svm(features: Doubles, is_paper: Mask) -> Doubles:
    """With the squared hinge loss."""
    return _least_loss(
        features, is_paper, lambda margins: (np.maximum(1 - margins, 0) ** 2 / 4, np.minimum(margins - 1, 0) / 2)
    )


def _least_loss(features: Doubles, is_paper: Mask, loss: Callable[[Doubles], tuple[Doubles, Doubles]]) -> Doubles:
    """The classes count alike, but for the cost of a lost paper. A sign may weigh only on its own side."""
    signed = features * np.where(is_paper, 1, -1)[:, None]
    costs = np.where(is_paper, COST_OF_A_LOST_PAPER * (~is_paper).sum() / is_paper.sum(), 1)
    penalty = np.append(np.full(len(SIGN_OF_FEATURE), _PENALTY), 0)

    def objective(weights: Doubles) -> tuple[float, Doubles]:
        losses, slopes = loss(signed @ weights)
        return float(costs @ losses + penalty @ weights**2 / 2), (costs * slopes) @ signed + penalty * weights

    bounds = [*((0, None) if sign.is_of_papers else (None, 0) for sign in SIGN_OF_FEATURE), (None, None)]
    return np.asarray(minimize(objective, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x)


LEARNERS = {"maximum entropy": maximum_entropy, "linear SVM": linear_svm, "naive Bayes": naive_bayes}


def as_arrays(found: Sequence[Example]) -> tuple[Doubles, Mask]:
    return np.array([[*one.features, 1] for one in found], np.float64), np.array([one.is_paper for one in found])


class Trial(NamedTuple):
    cost: float
    threshold: float
    lost: float
    """The share of papers."""
    kept: float
    """The share of other documents."""


def cross_validate(found: Sequence[Example]) -> dict[str, Trial]:
    """Each learner at the threshold where its errors cost least."""
    features, is_paper = as_arrays(found)
    splits = [np.array([Random(f"{seed} {one.family}").randrange(_FOLDS) for one in found]) for seed in range(_REPEATS)]
    trials = {}
    for name, learn in LEARNERS.items():
        scores = np.zeros((_REPEATS, len(found)))
        for repeat, fold in product(range(_REPEATS), range(_FOLDS)):
            held = splits[repeat] == fold
            scores[repeat, held] = features[held] @ learn(features[~held], is_paper[~held])
        thresholds = np.quantile(scores, np.linspace(0, 0.3, 300))
        trials[name] = min(_trial(scores, is_paper, threshold) for threshold in thresholds)
    return trials


def _trial(scores: Doubles, is_paper: Mask, threshold: float) -> Trial:
    lost, kept = float(np.mean(scores[:, is_paper] <= threshold)), float(np.mean(scores[:, ~is_paper] > threshold))
    return Trial(COST_OF_A_LOST_PAPER * lost + kept, float(threshold), lost, kept)


def best_weights(found: Sequence[Example]) -> Doubles:
    trials = cross_validate(found)
    best = min(trials, key=trials.__getitem__)
    weights = LEARNERS[best](*as_arrays(found))
    weights[-1] -= trials[best].threshold
    return weights


def train(corpus: Path, out: Path) -> None:
    np.savez_compressed(out / "filter.npz", weights=best_weights(list(examples(corpus))))


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
