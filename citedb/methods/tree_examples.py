"""Documents with labelled lines, for training and scoring the tree."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from citedb.crf.arrays import Mask
from citedb.errors import InputError
from citedb.extract.labelling import ZONES, LineModel, opinion_of, unlabelled_rows
from citedb.extract.labels.zones import zone_features
from citedb.extract.lines import Lines
from citedb.extract.loading import load_lines
from citedb.extract.plain import text_lines
from citedb.methods.tree import Lesson
from citedb.records.encoding import read_text
from citedb.records.text import words
from citedb.settings.extract import ExtractSettings

NAMES = [label.name.lower().removesuffix("_start") for label in ZONES]


class Document(NamedTuple):
    lines: Lines
    gold: Mask
    """[lines, NAMES]: the labels that each line may have."""


def read_documents(path: Path, settings: ExtractSettings) -> list[Document]:
    """JSON Lines of `{"lines": [[text, label], ...]}`. With a `file`, the labels go to its lines of the same words."""
    documents = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            documents += [_document(orjson.loads(line), path.parent, settings)] if line.strip() else []
        except (InputError, OSError, orjson.JSONDecodeError) as error:
            raise InputError(f"line {number}: {error}") from None
    if all(document.gold.all() for document in documents):
        raise InputError("no labelled lines")
    return [document for document in documents if len(document.lines)]


def lesson_of(lines: Lines, gold: Mask, model: LineModel) -> Lesson:
    return Lesson(lines, zone_features(lines, *opinion_of(lines, model.wording)), gold)


def _document(row: Any, folder: Path, settings: ExtractSettings) -> Document:
    if not (isinstance(row, dict) and isinstance(row.get("lines"), list)):
        raise InputError('the row needs a list of "lines"')
    pairs = [_checked(pair) for pair in row["lines"]]
    if row.get("file"):
        lines, _ = load_lines(folder / str(row["file"]), settings)
    else:
        lines = text_lines("\n".join(text for text, _ in pairs))
    lines = lines.take(unlabelled_rows(lines))
    labels: dict[str, set[str]] = {}
    for text, own in pairs:
        labels.setdefault("".join(words(text)), set()).update(own)
    found = (labels.get("".join(words(text)), NAMES) for text in lines.texts())
    return Document(
        lines, np.array([[name in own for name in NAMES] for own in found], np.bool_).reshape(-1, len(NAMES))
    )


def _checked(pair: Any) -> tuple[str, Sequence[str]]:
    match pair:
        case [str(text), None]:
            return text, NAMES
        case [str(text), label] if label in NAMES:
            return text, [label]
    raise InputError(f"{pair!r:.80} is not a [text, label]; the labels are {', '.join(NAMES)} and null")
