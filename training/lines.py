"""Trains the three chains that label a document's lines.

The second and third learn how far to trust the first, so they are trained on documents that it has not seen.
"""

import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

from citedb.crf import training
from citedb.crf.arrays import Mask
from citedb.crf.features import concatenate
from citedb.crf.tagger import Tagger
from citedb.extract.labelling import (
    WORDING,
    ZONES,
    LineModel,
    Opinion,
    list_features,
    lists_among,
    opinion_of,
)
from citedb.extract.labels.wording import read_wording, wording_features
from citedb.extract.labels.zones import zone_features
from citedb.extract.lines import REFERENCE, Label
from citedb.models import MODELS
from training.line_corpus.labelled import Labelled, abridged, as_plain_text, as_scanned
from training.line_corpus.published import may_train_on, published_papers
from training.line_corpus.texts import labelled_texts, lists_of, reference_strings
from training.line_corpus.typesetting import typeset, typeset_papers
from training.taggers import save_tagger

_TYPESET = 448
_RUN = 5
_HELD_BACK = 5
"""One text in this many is kept from the first chain."""


def train(corpus: Path, out: Path) -> None:
    seen, unseen = texts(corpus)
    save(train_layout(train_wording(seen), papers(corpus, unseen), unseen), out)


def papers(corpus: Path, prose: Sequence[Labelled]) -> list[Labelled]:
    """Real papers whose licence allows it, and typeset ones."""
    real = [paper for row, paper in published_papers(corpus / "documents" / "train") if may_train_on(row)]
    with tempfile.TemporaryDirectory() as folder:
        typeset(corpus, prose, Path(folder), _TYPESET)
        return real + [paper for _, paper in typeset_papers(Path(folder))]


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
    return training.train(_names(WORDING), features, _gold(documents), l2=4, iterations=70, min_count=4)


def train_layout(wording: Tagger, papers: Sequence[Labelled], plain: Sequence[Labelled]) -> LineModel:
    rng = Random(0)
    documents = [*papers, *(as_plain_text(paper, rng) for paper in papers[::3]), *plain]
    documents += [as_scanned(paper, rng) for paper in papers[1::5]]
    opinions = [opinion_of(document.lines, wording) for document in documents]
    return LineModel(wording, _train_zones(documents, opinions), _train_starts(documents, opinions, wording))


def _train_zones(documents: Sequence[Labelled], opinions: Sequence[Opinion]) -> Tagger:
    """Documents are cut into short runs of lines.

    On whole documents a slight lead on each line adds up to a sure answer, so the chain learns no more than a slight
    lead, and an unfamiliar layout can cost a whole list.
    """
    pairs = zip(documents, opinions, strict=True)
    features = concatenate([zone_features(document.lines, *opinion) for document, opinion in pairs])
    gold = _gold(documents)
    gold[:, Label.REFERENCE_START] |= gold[:, Label.REFERENCE_MORE]
    cuts = np.flatnonzero(np.random.default_rng(0).random(len(gold)) < 1 / _RUN)
    features = features._replace(offsets=np.union1d(features.offsets, cuts))
    return training.train(
        _names(ZONES), features, np.ascontiguousarray(gold[:, ZONES]), l2=12, iterations=70, min_count=5
    )


def _train_starts(documents: Sequence[Labelled], opinions: Sequence[Opinion], wording: Tagger) -> Tagger:
    features, golds = [], []
    for document, opinion in zip(documents, opinions, strict=True):
        for members in lists_among(document.references()):
            gold = np.ascontiguousarray(document.gold[members][:, REFERENCE])
            if not gold.all():
                features.append(list_features(document.lines, members, opinion, wording))
                golds.append(gold)
    return training.train(_names(REFERENCE), concatenate(features), np.concatenate(golds), l2=3, min_count=5)


def _names(labels: Iterable[Label]) -> list[str]:
    return [label.name for label in labels]


def save(model: LineModel, out: Path) -> None:
    for name, tagger in zip(model._fields, model, strict=True):
        save_tagger(tagger, out / f"lines_{name}.npz", smallest=0.01)


def _gold(documents: Iterable[Labelled]) -> Mask:
    return np.concatenate([document.gold for document in documents])


if __name__ == "__main__":
    train(Path(sys.argv[1]), MODELS)
