"""What each method of coreference earns: `python -m benchmarks.ablation CORPUS`.

Each training set is resolved by a pair model that saw nothing of its source. The dev sets and a generated workload are
resolved by one that saw all the training sets. Cells are pairwise F1 and, after the slash, clusters not recovered.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import orjson
from numpy.typing import NDArray
from rapidfuzz import fuzz

from benchmarks.workload import rows
from citedb.coref import cascade
from citedb.coref.edit_distance.model import load_edit_model
from citedb.coref.learning import Examples
from citedb.coref.model import PairModel
from citedb.refine.resolve import resolve
from citedb.segment.labels import Example
from citedb.settings.root import Settings
from training.coreference import (
    LabelledSet,
    fit,
    labelled_set,
    labelled_sets,
    set_examples,
    training_sets,
    with_edit_weights,
)
from training.reference_corpus import wrong_fields

VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "all methods": {},
    "transitive closure": {"coref": {"clustering": "closure"}},
    "rapidfuzz for the CRF": {},
    "no edit distance": {"coref": {"edit_distance": False}},
    "best parse only": {"coref": {"nbest": 1}},
    "no ICS": {"refine": {"rounds": 0}},
}
_FOLDS = (("citeseer", "review"), ("cora", "dblp", "crossref", "pmc"))
_GENERATED_MENTIONS = 15_000
_JOINT_FIELDS = {"author", "title", "venue", "year"}


class _Levenshtein:
    """Stands in for an edit-distance CRF, on about its scale."""

    def log_odds(self, firsts: Sequence[str], seconds: Sequence[str]) -> NDArray[np.float64]:
        return np.array([(fuzz.WRatio(a.lower(), b.lower()) - 80) / 4 for a, b in zip(firsts, seconds, strict=True)])


def cell(labelled: LabelledSet, settings: Settings) -> str:
    resolution = resolve(labelled.batch, settings)
    scores = labelled.scores(resolution.paper_of)
    text = f"{scores['pair_f1']:.2f}"
    if "exact" in scores:
        text += f" / {round((1 - scores['exact'] / 100) * len({row['cluster'] for row in labelled.rows}))}"
    if "spans" in labelled.rows[0]:
        clusters = [row["cluster"] for row in labelled.rows]
        errors = sum(
            len(wrong_fields(Example(row["text"], row["spans"]), orjson.loads(spans or b"[]")) & _JOINT_FIELDS)
            for row, spans in zip(labelled.rows, resolution.mentions.spans, strict=True)
            if clusters.count(row["cluster"]) > 1
        )
        text += f" ({errors})"
    return text


def print_rows(
    untrained: PairModel, seen: Sequence[tuple[LabelledSet, Examples]], unseen: Sequence[LabelledSet], path: Path
) -> None:
    sets, examples = zip(*seen, strict=True)
    model, columns = with_edit_weights(fit(untrained, examples), sets, examples), []
    for name, sections in VARIANTS.items():
        load = (lambda _: _Levenshtein()) if name.startswith("rapidfuzz") else load_edit_model
        coref = sections.get("coref", {}) | {"model": path}
        settings = Settings.model_validate(sections | {"workers": 1, "coref": coref})
        with patch.object(cascade, "load_edit_model", load):
            (model if load is load_edit_model else with_edit_weights(model, sets, examples)).save(path)
            columns.append([cell(labelled, settings) for labelled in unseen])
    for labelled, *cells in zip(unseen, *columns, strict=True):
        print("|", " | ".join([labelled.name, *cells]), "|", flush=True)


def main(corpus: Path) -> None:
    sets, untrained = training_sets(corpus, Settings())
    examples = [(labelled, set_examples(labelled, untrained)) for labelled in sets]
    print("In brackets: wrong fields in mentions that have a duplicate.\n")
    print("|", " | ".join(["set", *VARIANTS]), "|\n|---|" + "--:|" * len(VARIANTS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.npz")
        for fold in _FOLDS:
            seen = [pair for pair in examples if pair[0].source not in fold]
            unseen = [each._replace(name=f"{each.name} (train)") for each in sets if each.source in fold]
            print_rows(untrained, seen, unseen, path)
        generated = labelled_set("generated workload", rows(corpus, _GENERATED_MENTIONS), Settings())
        print_rows(untrained, examples, [*labelled_sets(corpus, "dev", Settings()), generated], path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
