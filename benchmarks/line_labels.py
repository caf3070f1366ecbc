"""The line model apart from the reference parser: python -m benchmarks.line_labels CORPUS [--layouts]

With --layouts the layout chains are trained again three times, each without a third of the layouts.
"""

import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np

from citedb.extract.labelling import LineModel, label_lines, load_line_model
from citedb.extract.lines import REFERENCE, Label, Lines
from citedb.extract.lists import opens_as_list, split_list
from citedb.extract.plain import text_lines
from training import lines as trainer
from training.line_corpus.labelled import ANY, Labelled, from_rows
from training.line_corpus.published import may_train_on, published_papers
from training.line_corpus.texts import labelled_texts, lists_of, reference_strings
from training.reference_corpus import rows

_FOLDS = 3


def labelled_by(model: LineModel, document: Labelled) -> Lines:
    lines = document.lines.take(np.arange(len(document.lines)))
    label_lines(lines, model)
    return lines


def entry_f1(pairs: Iterable[tuple[Labelled, Lines]]) -> str:
    """An entry is right if all its lines are, and no other line has joined it."""
    right = found = true = 0
    for document, lines in pairs:
        listed = np.isin(lines.labels, REFERENCE)
        wrong = ~document.gold[np.arange(len(lines)), np.minimum(lines.labels, Label.FURNITURE)]
        wrong &= listed | np.isin(np.arange(len(lines)), document.references())
        is_start = document.gold[:, Label.REFERENCE_START] & (document.gold.sum(axis=1) == 1)
        spoiled = np.cumsum(is_start)[wrong], (np.cumsum(is_start) - is_start)[wrong]
        right += int(is_start.sum()) - len(set(np.concatenate(spoiled).tolist()) - {0})
        found += int(((lines.labels == Label.REFERENCE_START) & (is_start | wrong)).sum())
        true += int(is_start.sum())
    return f"entry F1 {200 * right / (found + true):.1f} of {true}"


def label_f1(documents: Sequence[Labelled], model: LineModel, groups: dict[str, list[Label]]) -> str:
    """Over the lines of which the truth says either yes or no."""
    gold = np.concatenate([document.gold for document in documents])
    labels = np.concatenate([labelled_by(model, document).labels for document in documents])
    figures = []
    for name, group in groups.items():
        may_be, may_not_be = gold[:, group].any(axis=1), np.delete(gold, group, axis=1).any(axis=1)
        true, found = may_be & ~may_not_be, np.isin(labels, group) & (may_be != may_not_be)
        figures.append(f"{name} {200 * (true & found).sum() / max(true.sum() + found.sum(), 1):.1f}")
    return ", ".join(figures)


def dissertations(corpus: Path) -> list[Labelled]:
    return [
        from_rows(
            "thesis", ((text, REFERENCE if label == "ref" else ANY - set(REFERENCE)) for text, label in row["lines"])
        )
        for row in rows(corpus / "lines" / "dev" / "anystyle_finder.jsonl.gz")
    ]


def report_lists(corpus: Path) -> None:
    rng, sources = Random(0), reference_strings(corpus, "dev")
    lists = [document for _ in range(3) for strings in sources for document in lists_of(strings, rng)]
    for wrapped in (False, True):
        pairs, lost = [], 0
        for document in (found for found in lists if found.gold[:, Label.REFERENCE_MORE].any() == wrapped):
            lines = document.lines.take(np.arange(len(document.lines)))
            entries = split_list(lines) if opens_as_list(lines) else []
            lines.labels[np.setdiff1d(np.arange(len(lines)), [n for entry in entries for n in entry.lines])] = (
                Label.BODY
            )
            pairs.append((document, lines))
            lost += int((lines.labels[document.gold[:, Label.REFERENCE_START]] != Label.REFERENCE_START).sum())
        print(f"{len(pairs)} lists, {'wrapped' if wrapped else 'one a line'}: {entry_f1(pairs)}, {lost} lost or joined")
    for count in (100_000, 1_000_000):
        text = "\n".join(rng.choices([string for strings in sources for string in strings], k=count))
        start = time.process_time()
        lines = text_lines(text)
        entries = split_list(lines) if opens_as_list(lines) else []
        print(f"{count:,} lines: {len(entries):,} entries in {time.process_time() - start:.1f} CPU-seconds")


def report_unseen_layouts(corpus: Path, model: LineModel) -> None:
    plain = trainer.texts(corpus)[1]
    papers = trainer.papers(corpus, plain)
    layouts = sorted({paper.layout for paper in papers})
    groups = {label.name.lower(): [label] for label in Label if label < Label.FURNITURE}
    for fold in range(_FOLDS):
        left_out = layouts[fold::_FOLDS]
        trained = trainer.train_layout(
            model.wording, [paper for paper in papers if paper.layout not in left_out], plain
        )
        tested = [paper for paper in papers if paper.layout in left_out]
        print(f"without {', '.join(left_out)}: {entry_f1((paper, labelled_by(trained, paper)) for paper in tested)}")
        print(f"  line F1: {label_f1(tested, trained, groups)}")


def main(corpus: Path, layouts: bool) -> None:
    model = load_line_model()
    for split in ("dev", "train"):
        papers = [
            paper
            for row, paper in published_papers(corpus / "documents" / split)
            if split == "dev" or not may_train_on(row)
        ]
        print(f"{len(papers)} unseen {split} PDFs: {entry_f1((paper, labelled_by(model, paper)) for paper in papers)}")
    texts = [document for _, document in labelled_texts(corpus, "dev") if document.layout == "grobid_segmentation"]
    groups = {"reference": REFERENCE, "header": [Label.HEADER], "acknowledgement": [Label.ACKNOWLEDGEMENT]}
    print(f"{len(texts)} plain-text papers, line F1: {label_f1(texts, model, groups)}")
    print(f"plain-text dissertations, line F1: {label_f1(dissertations(corpus), model, {'reference': REFERENCE})}")
    report_lists(corpus)
    if layouts:
        report_unseen_layouts(corpus, model)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--layouts" in sys.argv)
