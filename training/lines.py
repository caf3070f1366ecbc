"""Trains the three chains that label a document's lines.

The second and third learn how far to trust the first, so they are trained on documents that it has not seen.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

from citedb.crf import training
from citedb.crf.features import concatenate
from citedb.crf.tagger import Tagger
from citedb.extract.labelling import MODELS, REFERENCE, LineModel, list_features, lists_among, opinion_of
from citedb.extract.labels.wording import read_wording, wording_features
from citedb.extract.labels.zones import zone_features
from training.line_corpus.labelled import STATES, Labelled, abridged, as_plain_text
from training.line_corpus.published import may_train_on, published_papers
from training.line_corpus.texts import labelled_texts, lists_of, reference_strings

_NAMES = [state.name for state in STATES]
_HELD_BACK = 5
"""One text in this many is kept from the first chain."""


def train(corpus: Path, out: Path) -> None:
    seen, unseen = texts(corpus)
    wording = train_wording(seen)
    papers = [paper for row, paper in published_papers(corpus / "documents" / "train") if may_train_on(row)]
    save(train_layout(wording, papers, unseen), out)


def texts(corpus: Path) -> tuple[list[Labelled], list[Labelled]]:
    """Those for the first chain, and those for the other two."""
    rng = Random(0)
    named = [(name, abridged(document, rng, 160)) for name, document in labelled_texts(corpus, "train")]
    lists = [found for strings in reference_strings(corpus, "train") for found in lists_of(strings, rng)]
    parts: tuple[list[Labelled], list[Labelled]] = [], []
    for name, document in [*named, *((str(number), found) for number, found in enumerate(lists))]:
        parts[crc32(name.encode()) % _HELD_BACK == 0].append(document)
    return parts


def train_wording(documents: Sequence[Labelled]) -> Tagger:
    features = concatenate([wording_features(read_wording(document.lines)) for document in documents])
    return training.train(_NAMES, features, _gold(documents), l2=4, iterations=70, min_count=4)


def train_layout(wording: Tagger, papers: Sequence[Labelled], plain: Sequence[Labelled]) -> LineModel:
    rng = Random(0)
    documents = [*papers, *(as_plain_text(paper, rng) for paper in papers[::3]), *plain]
    zones, starts, start_gold = [], [], []
    for document in documents:
        opinion = opinion_of(document.lines, wording)
        zones.append(zone_features(document.lines, *opinion))
        for members in lists_among(document.references()):
            gold = document.gold[np.ix_(members, REFERENCE)]
            if not gold.all():
                starts.append(list_features(document.lines, members, opinion, wording))
                start_gold.append(gold)
    return LineModel(
        wording,
        training.train(_NAMES, concatenate(zones), _gold(documents), l2=4, iterations=70, min_count=5),
        training.train(
            [label.name for label in REFERENCE], concatenate(starts), np.concatenate(start_gold), l2=3, min_count=5
        ),
    )


def save(model: LineModel, out: Path) -> None:
    for name, tagger in zip(model._fields, model, strict=True):
        tagger.save(out / f"lines_{name}.npz", smallest=0.01)


def _gold(documents: Iterable[Labelled]) -> np.typing.NDArray[np.bool_]:
    return np.concatenate([document.gold for document in documents])


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
