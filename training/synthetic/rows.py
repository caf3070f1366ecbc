"""Labelled rows from a corpus folder. To read some: `python -m training.synthetic.rows CORPUS 20`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import orjson

from citedb.records import Span
from training.synthetic.damage import damaged
from training.synthetic.library import Library
from training.synthetic.marks import NAME_PARTS, without_marks
from training.synthetic.references import marked_reference
from training.synthetic.styles import random_style
from training.synthetic.works import random_work

_ROWS_FOR_EACH_STYLE = 40
_SMALLEST_LIBRARY = 20_000


def labelled_rows(
    corpus: Path, count: int, seed: int = 0, damage_level: float = 1.0, with_names: bool = False
) -> Iterator[dict[str, Any]]:
    """Rows in the format of the real references. Those of one `doc` share a style, and `source` is its family."""
    rng = Random(seed)
    library = Library(corpus, max(count, _SMALLEST_LIBRARY), rng)
    for number in range(count):
        if number % _ROWS_FOR_EACH_STYLE == 0:
            style = random_style(rng)
        marked = marked_reference(random_work(library, style, rng), style, rng, with_names)
        text, spans = without_marks(damaged(marked, rng, damage_level))
        row = {
            "id": f"synthetic:{number}",
            "source": style.family,
            "doc": number // _ROWS_FOR_EACH_STYLE,
            "text": text,
            "spans": spans,
        }
        if with_names:
            row["spans"] = [span for span in spans if span[2] not in NAME_PARTS]
            row["names"] = [span for span in spans if span[2] in NAME_PARTS]
        yield row


def sample(corpus: Path, count: int, seed: int = 0) -> Iterator[tuple[str, list[Span]]]:
    return ((row["text"], row["spans"]) for row in labelled_rows(corpus, count, seed))


if __name__ == "__main__":
    for printed in labelled_rows(Path(sys.argv[1]), int(sys.argv[2])):
        print(orjson.dumps(printed).decode())
