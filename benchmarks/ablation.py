"""What each method of coreference earns: `python -m benchmarks.ablation CORPUS`.

Each training set is resolved by a pair model that saw nothing of its source. The dev sets and a generated workload are
resolved by one that saw all the training sets. Cells are pairwise F1 and, after the slash, clusters not recovered.
"""

import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import orjson
from citedb.pipeline import api
from numpy.typing import NDArray
from rapidfuzz import fuzz

from benchmarks.workload import rows
from citedb.coref import cascade
from citedb.coref.edit_distance.model import load_edit_model
from citedb.coref.learning import Examples
from citedb.coref.model import PairModel
from citedb.records.mentions import MentionTable
from citedb.records.text import letters
from citedb.refine.resolve import resolve
from citedb.segment.labels import Example
from citedb.settings.root import Settings
from training.coreference import fit, labelled_sets, training_sets, with_edit_weights
from training.pair_examples import LabelledSet, labelled_set, set_examples
from training.reference_corpus import rows as rows_in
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

_Cell = Callable[[Settings], str]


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
    elif labelled.source == "pmc":
        text += f" ({_unlike_the_publishers(labelled, resolution.mentions)})"
    return text


def _unlike_the_publishers(labelled: LabelledSet, mentions: MentionTable) -> int:
    """The titles and venues of references from PDFs that are not parsed as the publisher's record has them."""
    truth = {row["cluster"]: row["record"] for row in labelled.rows if "record" in row}
    pairs = zip(labelled.rows, map(orjson.loads, mentions.record), strict=True)
    return sum(
        letters(truth[row["cluster"]][field]) != letters(record.get(field, ""))
        for row, record in pairs
        for field in ("title", "container-title")
        if "text" in row and field in truth.get(row["cluster"], ())
    )


def twins_cell(corpus: Path, settings: Settings) -> str:
    """Citations too many, and too few, of the articles that both databases hold."""
    differences: list[int] = []
    query = "SELECT lower(doi) AS doi, count(*) AS n FROM papers JOIN citations ON citing_id = papers.id GROUP BY 1"
    for expected in sorted(corpus.glob("twins/*/expected.jsonl")):
        with tempfile.TemporaryDirectory() as folder:
            api.ingest(sorted(expected.parent.glob("*.gz")), db := Path(folder, "twins.db"), settings=settings)
            made = {row["doi"]: row["n"] for row in api.sql(query, db)}
        differences += [made.get(row["doi"], 0) - max(row["wos"], row["scopus"]) for row in rows_in(expected)]
    return f"{sum(max(n, 0) for n in differences)}; {sum(max(-n, 0) for n in differences)}"


def print_rows(
    untrained: PairModel, seen: Sequence[tuple[LabelledSet, Examples]], unseen: Mapping[str, _Cell], path: Path
) -> None:
    sets, examples = zip(*seen, strict=True)
    model, columns = with_edit_weights(fit(untrained, examples), sets, examples), []
    for name, sections in VARIANTS.items():
        load = (lambda _: _Levenshtein()) if name.startswith("rapidfuzz") else load_edit_model
        coref = sections.get("coref", {}) | {"model": path}
        settings = Settings.model_validate(sections | {"workers": 1, "coref": coref})
        with patch.object(cascade, "load_edit_model", load):
            (model if load is load_edit_model else with_edit_weights(model, sets, examples)).save(path)
            columns.append([cell_of(settings) for cell_of in unseen.values()])
    for name, *cells in zip(unseen, *columns, strict=True):
        print("|", " | ".join([name, *cells]), "|", flush=True)


def main(corpus: Path) -> None:
    sets, untrained = training_sets(corpus, Settings())
    examples = [(labelled, set_examples(labelled, untrained)) for labelled in sets]
    print("In brackets: wrong fields in mentions that have a duplicate.\n")
    print("|", " | ".join(["set", *VARIANTS]), "|\n|---|" + "--:|" * len(VARIANTS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.npz")
        for fold in _FOLDS:
            seen = [pair for pair in examples if pair[0].source not in fold]
            unseen = {f"{each.name} (train)": partial(cell, each) for each in sets if each.source in fold}
            print_rows(untrained, seen, unseen, path)
        generated = labelled_set("generated workload", rows(corpus, _GENERATED_MENTIONS), Settings())
        unseen = {each.name: partial(cell, each) for each in (*labelled_sets(corpus, "dev", Settings()), generated)}
        print_rows(untrained, examples, unseen | {"twins": partial(twins_cell, corpus)}, path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
