"""The tree beside the chain that labels lines. `benchmarks.methods` runs it."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.bibliographies import change
from benchmarks.line_labels import entry_f1
from citedb.crf.arrays import Mask
from citedb.extract.labelling import ZONES, label_lines, load_line_model
from citedb.extract.lines import REFERENCE, Label, Lines
from citedb.methods.tree import Lesson, train_tree
from citedb.methods.tree_examples import lesson_of
from training.line_corpus.labelled import Labelled, abridged
from training.line_corpus.published import may_train_on, published_papers
from training.line_corpus.texts import labelled_texts
from training.lines import texts

_KINDS = {"tree": (False, True), "tree, piecewise": (True, True), "chain with the same lessons": (False, False)}


def _merged(document: Labelled) -> Mask:
    gold = document.gold.copy()
    gold[:, REFERENCE] = gold[:, REFERENCE].any(axis=1, keepdims=True)
    return gold


def _lesson(document: Labelled) -> Lesson:
    return lesson_of(document.lines, _merged(document)[:, ZONES], load_line_model())


def _labelled(documents: Sequence[Labelled], tree: Path | None) -> tuple[list[Lines], float]:
    found, started = (
        [document.lines.take(np.arange(len(document.lines))) for document in documents],
        time.process_time(),
    )
    for lines in found:
        label_lines(lines, labeller=tree)
    return found, 1000 * (time.process_time() - started) / len(found)


def _errors(documents: Sequence[Labelled], found: Sequence[Lines]) -> tuple[list[int], list[int]]:
    """For each document, the wrong lines, and those of them that were put into or left out of a reference list."""
    every, listed = [], []
    for document, lines in zip(documents, found, strict=True):
        wrong = ~_merged(document)[np.arange(len(lines)), np.minimum(lines.labels, Label.FURNITURE)]
        every.append(int(wrong.sum()))
        listed.append(int(wrong[np.union1d(lines.having(*REFERENCE), document.references())].sum()))
    return every, listed


def tree(corpus: Path) -> None:
    """Learns from the PDFs that the shipped chains have not seen, and the texts that the first of them has not."""
    papers = [paper for row, paper in published_papers(corpus / "documents" / "train") if not may_train_on(row)]
    plain, rng = [document for document in texts(corpus)[1] if document.layout != "list"], Random(0)
    lessons = [_lesson(abridged(document, rng, 40)) for document in (*papers, *plain)]
    dev = {
        "PDFs": [paper for _, paper in published_papers(corpus / "documents" / "dev")],
        "texts": [document for _, document in labelled_texts(corpus, "dev")],
    }
    _labelled(dev["PDFs"][:1], None)
    shipped = {name: _labelled(documents, None) for name, documents in dev.items()}
    print(f"shipped chain: {entry_f1(zip(dev['PDFs'], shipped['PDFs'][0], strict=True))}")
    with tempfile.TemporaryDirectory() as folder:
        for kind, (piecewise, with_blocks) in _KINDS.items():
            path, started = Path(folder, f"{kind}.npz"), time.process_time()
            train_tree(lessons, load_line_model().zones, piecewise, with_blocks=with_blocks).save(path)
            print(f"{kind}: trained on {len(lessons)} documents in {time.process_time() - started:.1f} s")
            for name, documents in dev.items():
                (before, chain_time), (after, own_time) = shipped[name], _labelled(documents, path)
                old, new, groups = _errors(documents, before), _errors(documents, after), range(len(documents))
                print(f"  {len(documents)} {name}, {sum(map(len, after))} lines: {chain_time:.1f} to {own_time:.1f} ms")
                print(f"    all lines: {change(old[0], new[0], groups)}; references: {change(old[1], new[1], groups)}")
                if name == "PDFs":
                    print(f"    {entry_f1(zip(documents, after, strict=True))}")
