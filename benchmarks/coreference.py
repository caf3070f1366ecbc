"""Scores, canopy recall and calibration on the dev sets: `python -m benchmarks.coreference CORPUS`."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citedb.coref.clustering import connected
from citedb.coref.partition import scored_graph
from citedb.crf.arrays import distinct
from citedb.refine.resolve import Resolution, resolve
from citedb.settings.root import Settings
from training.coreference import labelled_sets
from training.pair_examples import LabelledSet

_BINS = (0, 0.5, 0.8, 0.95, 0.99, 1.01)

_Outcomes = tuple[NDArray[np.float64], NDArray[np.bool_]]


def canopy_figures(labelled: LabelledSet, settings: Settings) -> tuple[float, float]:
    """The share of true pairs that scored pairs connect without leaving their cluster, and the pairs for a mention."""
    graph = scored_graph(labelled.batch, settings)
    count, gold = len(graph.hub), distinct(row["cluster"] for row in labelled.rows)[1]
    cluster = np.empty(count, np.int64)
    cluster[graph.nodes.node_of] = gold
    followers = np.flatnonzero(graph.hub != np.arange(count))
    first, second = (
        np.append(end, more) for end, more in zip(graph.ends, (followers, graph.hub[followers]), strict=True)
    )
    # A hub stands for its followers, whatever their labels.
    kept = (cluster[first] == cluster[second]) | (np.arange(len(first)) >= len(graph.codes))
    reached = connected(count, first[kept], second[kept])[graph.nodes.node_of]
    return labelled.scores(reached)["recall"], len(first) / len(gold)


def outcomes(labelled: LabelledSet, resolution: Resolution) -> dict[str, _Outcomes]:
    """A mention is right if its cluster is its paper's commonest and its paper is its cluster's; a paper, if exact."""
    gold, found = [row["cluster"] for row in labelled.rows], resolution.paper_of.tolist()
    both, wanted, claimed = Counter(zip(gold, found, strict=True)), Counter(gold), Counter(found)
    is_right = [2 * both[a, b] > max(wanted[a], claimed[b]) for a, b in zip(gold, found, strict=True)]
    is_exact = np.zeros(len(claimed), np.bool_)
    is_exact[[b for (a, b), size in both.items() if size == wanted[a] == claimed[b]]] = True
    return {
        "mentions": (resolution.mentions.confidence, np.array(is_right)),
        "papers": (resolution.paper_confidence, is_exact),
    }


def print_calibration(name: str, parts: list[_Outcomes]) -> None:
    confidence, is_right = (np.concatenate(column) for column in zip(*parts, strict=True))
    bins = np.digitize(confidence, _BINS)
    error = np.abs(np.bincount(bins, confidence - is_right)).sum() / len(bins)
    print(f"{name}: expected calibration error {100 * error:.2f}%")
    for chosen in (bins == which for which in np.unique(bins)):
        print(f"  {chosen.sum():6} at {confidence[chosen].mean():.3f}, right {is_right[chosen].mean():.3f}")


def main(corpus: Path) -> None:
    settings, calibration = Settings(workers=1), []
    for labelled in labelled_sets(corpus, "dev", settings):
        resolution = resolve(labelled.batch, settings)
        recall, pairs = canopy_figures(labelled, settings)
        scores = "  ".join(f"{name} {value:6.2f}" for name, value in labelled.scores(resolution.paper_of).items())
        print(f"{labelled.name:20} canopy recall {recall:6.2f}  pairs a mention {pairs:4.1f}  {scores}")
        if "table" not in labelled.rows[0]:
            calibration.append(outcomes(labelled, resolution))
    for name in ("mentions", "papers"):
        print_calibration(name, [of_set[name] for of_set in calibration])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
