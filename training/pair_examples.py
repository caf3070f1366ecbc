"""The labelled pairs of each source of mentions, weighted by how much each says about real lists."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from citedb.coref.blocking import Blocked
from citedb.coref.features import NAMES, Features, by_name, pair_features
from citedb.coref.learning import Examples, cluster_scores, examples_of
from citedb.coref.model import PairModel
from citedb.coref.profiles import STUB
from citedb.crf.arrays import Doubles, Indexes, Mask, distinct
from citedb.records.mentions import MentionTable, as_read
from citedb.refine.resolve import prepare
from citedb.settings.root import Settings

GENERATED = "generated"
SHARES = {"citeseer": 4.0, "cora": 2.0, "crossref": 1.0, "dblp": 1.5, "pmc": 0.5, "review": 2.0, GENERATED: 0.2}
"""The weight of a pair by its source. Real strings are few, and are what the model is for."""

_GAPS = 2, 3, 4, 100
"""Between generated rows: the first three mostly stay within a family of look-alikes, and the last never does."""


class LabelledSet(NamedTuple):
    name: str
    rows: list[dict[str, Any]]
    batch: Blocked

    @property
    def source(self) -> str:
        return self.name.partition("-")[0]

    def scores(self, paper_of: Indexes) -> dict[str, float]:
        tables = [row["table"] for row in self.rows] if "table" in self.rows[0] else None
        return cluster_scores([row["cluster"] for row in self.rows], paper_of.tolist(), tables)


def labelled_set(name: str, listed: Iterable[dict[str, Any]], settings: Settings) -> LabelledSet:
    def mention(row: dict[str, Any]) -> tuple[str, str | None, bytes | None]:
        kind = row.get("kind", "reference" if "text" in row else "record")
        return kind, row.get("text"), as_read(row["record"]) if "record" in row else None

    listed = list(listed)
    mentions = MentionTable.from_rows(("kind", "text", "record"), list(map(mention, listed)))
    return LabelledSet(name, listed, prepare(mentions, settings))


def set_examples(labelled: LabelledSet, model: PairModel) -> Examples:
    clusters = distinct(row["cluster"] for row in labelled.rows)[1]
    examples = examples_of(labelled.batch, clusters, model)
    if "table" in labelled.rows[0]:
        examples = _surely_labelled(examples, np.array([row["table"] == "dblp" for row in labelled.rows]), clusters)
    elif "spans" in labelled.rows[0]:
        examples = together(examples, _as_records(examples))
    elif labelled.source == GENERATED:
        examples = together(examples, *(_strangers(labelled.batch, clusters, model, gap) for gap in _GAPS))
        examples.weights[examples.targets == 0] *= _real_share(examples.features[examples.targets == 0])
    return examples._replace(weights=examples.weights * SHARES.get(labelled.source, 1.0))


def together(*parts: Examples) -> Examples:
    return Examples._make(map(np.concatenate, zip(*parts, strict=True)))


def _surely_labelled(examples: Examples, is_dblp: Mask, clusters: Indexes) -> Examples:
    """Only DBLP's records were linked, and at times to versions: to each other, or to another year and venue."""
    is_joined = np.bincount(clusters, is_dblp)[clusters] > 1
    is_version = is_joined[examples.first] | (by_name(examples.features)["year.elsewhere"] > 0)
    kept = np.where(examples.targets > 0, ~is_version, is_dblp[examples.first] | is_dblp[examples.second])
    return Examples._make(column[kept] for column in examples)


def _as_records(examples: Examples) -> Examples:
    """People import what another parser has made of references, and records are no surer for that."""
    features = examples.features.copy()
    by_name(features)["kind.record_both"][:] = 1
    return examples._replace(features=features, weights=1.5 * examples.weights)


def _strangers(batch: Blocked, clusters: Indexes, model: PairModel, gap: int) -> Examples:
    """Rows of two papers that may share no canopy. Clustering and the aligning of lists weigh such pairs too."""
    first = np.flatnonzero(clusters[:-gap] != clusters[gap:])
    close, features = pair_features(batch.profiles, model.vocabulary, first, first + gap)
    first = first[close]
    has_stub = (batch.profiles.sorts[first] == STUB) | (batch.profiles.sorts[first + gap] == STUB)
    return Examples(first, first + gap, features, np.zeros(len(first), np.float32), np.where(has_stub, 1.0, 0.2))


def _real_share(features: Features) -> Doubles:
    """Most look-alikes are rarer in real lists than in generated ones, and the more so the less they differ."""

    def has(*endings: str) -> Mask:
        return np.asarray(features[:, [name.endswith(endings) for name in NAMES]].any(axis=1))

    is_other_text = has("title.numeral+", "title.notice", "title.lost_words-", "title.swapped")
    is_other_text |= has("stub_one", "stub_both") & (has("differs", "source_missed") | ~has("first_exact"))
    shares = (
        # A volume holds hundreds of papers by other authors, and a family here has one.
        (has("stub_other") & has("volume.same") & ~has("pages.same"), 5),
        (has("only_swapped") & ~has("pages.same"), 2.7),
        (is_other_text, 0.9),
        (has("differs", "differ", "lost_words-", "title.lost_words+"), 0.45),
    )
    is_version = (by_name(features)["title.found-"] > 0.9) & has("venue.lost+")
    share = np.select([holds for holds, _ in shares], [share for _, share in shares], 0.1)
    return np.where(is_version, 3 * share, share)
