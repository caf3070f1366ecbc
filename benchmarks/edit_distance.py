"""The CRF edit distance beside Levenshtein: restaurants, reordered names, and the shipped models on held-out pairs."""

import sys
import time
from collections.abc import Callable, Collection, Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from typing import TypeAlias

import numpy as np
from rapidfuzz import fuzz, process, utils
from rapidfuzz.distance import Jaro, Levenshtein, Prefix

from citedb.coref.edit_distance.model import load_edit_model
from citedb.coref.edit_distance.training import LabelledPair, fit
from citedb.crf.arrays import Doubles
from citedb.records import full_name
from training.edit_distance import field_pairs
from training.edit_variants import mistype
from training.record_corpus import all_records, record_parts
from training.reference_corpus import rows

Clusters: TypeAlias = list[list[str]]
Scorer: TypeAlias = Callable[[Sequence[str], Sequence[str]], Doubles]
Learner: TypeAlias = Callable[[list[LabelledPair]], Scorer]

SPLITS = 5


def fixed(measure: Callable[..., float]) -> Scorer:
    return lambda a, b: np.asarray(process.cpdist(a, b, scorer=measure, processor=utils.default_process), np.float64)


def crf(without: Collection[str] = ()) -> Learner:
    return lambda pairs: fit(near_misses_and_matches(pairs), width=20, epochs=8, l2=5, without=without).log_odds


def near_misses_and_matches(pairs: list[LabelledPair]) -> list[LabelledPair]:
    """For each match: the five most alike non-matches by each of three measures, and five at random."""
    matches, misses = [pair for pair in pairs if pair[2]], [pair for pair in pairs if not pair[2]]
    firsts, seconds, _ = zip(*misses, strict=True)
    chosen = set(Random(0).sample(range(len(misses)), 5 * len(matches)))
    for measure in (Jaro.similarity, Prefix.similarity, fuzz.token_set_ratio):
        chosen.update(np.argsort(-fixed(measure)(firsts, seconds), kind="stable")[: 5 * len(matches)].tolist())
    return matches + [misses[place] for place in sorted(chosen)]


def all_pairs(clusters: Clusters) -> list[LabelledPair]:
    strings = [(text, number) for number, cluster in enumerate(clusters) for text in cluster]
    return [(first, second, a == b) for (first, a), (second, b) in combinations(strings, 2)]


def f1_by_threshold(scorer: Scorer, pairs: list[LabelledPair]) -> tuple[Doubles, Doubles]:
    """The distinct scores in rising order, and F1 when pairs with that score or more are called matches."""
    firsts, seconds, matches = zip(*pairs, strict=True)
    scores, places = np.unique(scorer(firsts, seconds), return_inverse=True)
    hits, called = (np.cumsum(np.bincount(places, weights)[::-1])[::-1] for weights in (matches, None))
    return scores, 200 * hits / (called + sum(matches))


def cross_validate(name: str, clusters: Clusters, learners: dict[str, Learner]) -> None:
    """Two folds by cluster, over several splits. Every pair within the test fold is scored."""
    figures: dict[str, list[tuple[float, float]]] = {label: [] for label in learners}
    for split in range(SPLITS):
        shuffled = sorted(Random(split).sample(clusters, len(clusters)), key=len)
        folds = all_pairs(shuffled[::2]), all_pairs(shuffled[1::2])
        for train, test in (folds, folds[::-1]):
            for label, learner in learners.items():
                scorer = learner(train)
                scores, f1 = f1_by_threshold(scorer, train)
                test_scores, test_f1 = f1_by_threshold(scorer, test)
                place = np.searchsorted(test_scores, scores[f1.argmax()])
                figures[label].append((np.append(test_f1, 0)[place], test_f1.max()))
    for label, found in figures.items():
        chosen, best = np.mean(found, axis=0)
        print(f"{name:22}{label:32}F1 {chosen:5.1f} at the training fold's threshold, {best:5.1f} at the best")


def restaurants(corpus: Path, field: str) -> Clusters:
    clusters: dict[str, list[str]] = {}
    for row in rows(corpus / "strings" / "restaurant.jsonl"):
        clusters.setdefault(row["cluster"], []).append(row["fields"][field])
    return list(clusters.values())


def reordered_names(corpus: Path) -> Clusters:
    """400 real names, each with a copy in which half the time the words are reordered, and 40% have a slip."""
    rng = Random(0)
    people = [name for record in record_parts(all_records(corpus))["test"] for name in record.get("author", [])]
    names = sorted({full_name(name) for name in people if len(name.get("given", "").split(".")[0]) > 2})
    clusters = []
    for name in rng.sample(names, 400):
        parts = name.split()
        turn = rng.randrange(1, len(parts)) if rng.random() < 0.5 else 0
        copy = " ".join(parts[turn:] + parts[:turn])
        clusters.append([name, mistype(copy, rng) if rng.random() < 0.4 else copy])
    return clusters


def shipped_models(corpus: Path) -> None:
    peers = {"Levenshtein": fixed(Levenshtein.normalized_similarity), "token set ratio": fixed(fuzz.token_set_ratio)}
    for field, pairs in field_pairs(corpus, held_out=True, size=4000).items():
        scorers = peers | {"CRF": load_edit_model(field).log_odds}
        for label, scorer in scorers.items():
            scorer(["warm"], ["up"])
            start = time.process_time()
            f1 = f1_by_threshold(scorer, pairs)[1].max()
            speed = len(pairs) / (time.process_time() - start)
            print(f"{field:22}{label:32}F1 {f1:5.1f} at the best threshold, {speed:9,.0f} pairs a CPU-second")


def main(corpus: Path) -> None:
    learners: dict[str, Learner] = {"Levenshtein": lambda _: fixed(Levenshtein.normalized_similarity), "CRF": crf()}
    for field in ("name", "address"):
        cross_validate(f"restaurant {field}", restaurants(corpus, field), learners)
    ablated = {'CRF without "skip shared word"': crf(["skip shared word"])}
    cross_validate("reordered names", reordered_names(corpus), learners | ablated)
    shipped_models(corpus)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
