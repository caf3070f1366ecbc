"""The peer for speed: CRFsuite parses, Splink clusters. `python -m benchmarks.splink_baseline CORPUS IN.jsonl OUT`.

It blocks on the title's first and last 20 letters, first surname with the title's first 8, year with volume and page,
and DOI. Rows with the same fields are collapsed first, or a much-cited paper would cost 50 million comparisons. The
weights are estimated from a sample of the input by EM, and OUT gets a cluster for each row.
"""

import logging
import re
import sys
import time
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

from benchmarks.crfsuite_baseline import load_baseline
from citedb.records.text import letters, words

_THRESHOLD = 0.9
_SAMPLE = 10_000
_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")


def columns(fields: dict[str, str]) -> dict[str, str | None]:
    title = letters(fields.get("title", ""))
    names = [word for word in words(fields.get("author", "")) if len(word) > 2 and word != "and"]
    numbers = {
        name: found[0] if (found := pattern.search(fields.get(label, ""))) else ""
        for name, label, pattern in (("year", "date", _YEAR), ("volume", "volume", _NUMBER), ("page", "pages", _NUMBER))
    }
    values = numbers | {
        "title": title,
        "head": title[:20],
        "tail": title[-20:],
        "start": title[:8],
        "surname": "".join(names[:1]),
        "authors": " ".join(names),
        "venue": letters(fields.get("journal") or fields.get("booktitle", "")),
        "doi": letters(fields.get("doi", "")),
    }
    return {name: value or None for name, value in values.items()}


def clusters(rows: list[dict[str, str | None]]) -> list[int]:
    table = pa.Table.from_pylist(rows, pa.schema([(name, pa.string()) for name in rows[0]]))
    table = table.append_column("unique_id", pa.array(range(len(rows))))
    rules: list[Any] = [
        block_on(*names.split()) for names in ("head", "tail", "surname start", "year volume page", "doi")
    ]
    comparisons: list[Any] = [
        compare.JaroWinklerAtThresholds(name, [0.95, 0.85]) for name in ("title", "authors", "venue")
    ]
    comparisons += [compare.ExactMatch(name) for name in ("year", "volume", "page")]
    settings = SettingsCreator(
        "dedupe_only", comparisons, rules, probability_two_random_records_match=10 / len(rows), max_iterations=10
    )
    linker = Linker(DuckDBAPI().register(table.slice(0, _SAMPLE)), settings)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=0)
    for rule in (block_on("year", "volume", "page"), block_on("head")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    linker = Linker(DuckDBAPI().register(table), linker.misc.save_model_to_json())
    pairs = linker.inference.predict(threshold_match_probability=_THRESHOLD)
    found = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, _THRESHOLD)
    return [row[0] for row in found.as_duckdbpyrelation().order("unique_id").select("cluster_id").fetchall()]


def main(corpus: Path, source: Path, out: Path) -> None:
    logging.disable(logging.WARNING)
    baseline = load_baseline(corpus)
    with source.open("rb") as lines:
        rows = [columns(baseline.fields(orjson.loads(line)["text"])) for line in lines]
    parsing = time.process_time()
    distinct = {tuple(row.values()): row for row in rows}
    cluster_of = dict(zip(distinct, clusters(list(distinct.values())), strict=True))
    out.write_bytes(orjson.dumps({"clusters": [cluster_of[tuple(row.values())] for row in rows], "parsing": parsing}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
