"""Reference strings to result rows, as a stream, with no database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from citedb.records.from_spans import to_record
from citedb.records.repeats import Antecedents
from citedb.segment.parser import LONGEST_TEXT, Parser, load_parser
from citedb.segment.parses import Parses

Row: TypeAlias = dict[str, Any]

_BATCH_ROWS = 1000
_KEPT_OF_A_LONG_TEXT = 200


def parse_rows(rows: Iterable[str | Mapping[str, Any]], nbest: int = 1, model: Path | None = None) -> Iterator[Row]:
    """A result for each row, in order. A row is `{"id", "text", "source"}`; bare strings form one list."""
    numbered = (
        {"id": number, "text": row, "source": ""} if isinstance(row, str) else {"id": number, **row}
        for number, row in enumerate(rows, 1)
    )
    batches = iter(lambda: list(islice(numbered, _BATCH_ROWS)), [])
    for results in parse_batches(batches, nbest, model):
        yield from results


def parse_batches(batches: Iterable[Sequence[Row]], nbest: int = 1, model: Path | None = None) -> Iterator[list[Row]]:
    """The same for rows that all have an `id`. A row that comes with an `error` is passed on as a failure."""
    parser = load_parser(model)
    antecedents = Antecedents()
    size = max(_BATCH_ROWS // nbest, 1)
    for batch in batches:
        for start in range(0, len(batch), size):
            yield _results(batch[start : start + size], parser, nbest, antecedents)


def _results(rows: Sequence[Row], parser: Parser, nbest: int, antecedents: Antecedents) -> list[Row]:
    faults = list(map(_fault, rows))
    texts = ["" if fault else row["text"] for row, fault in zip(rows, faults, strict=True)]
    lists = [None if row.get("source") is None else str(row["source"]) for row in rows]
    parses = parser.parse_lists(texts, lists, nbest)
    columns = rows, texts, parses.best_spans(), parses.confidence.round(4).tolist(), parses.field_confidences()
    results = [
        {
            "id": row["id"],
            "text": text,
            "spans": spans,
            "record": to_record(text, spans),
            "confidence": confidence,
            "field_confidence": field_confidence,
            "alternatives": [],
        }
        for row, text, spans, confidence, field_confidence in zip(*columns, strict=True)
    ]
    for index, (fault, source) in enumerate(zip(faults, lists, strict=True)):
        if fault:
            results[index] |= {"text": _echo(rows[index].get("text")), "record": {}, "confidence": 0.0, "error": fault}
        elif nbest > 1:
            results[index]["alternatives"] = _alternatives(parses, index)
        if source is not None:
            _inherit(results[index], source, antecedents)
    return results


def _fault(row: Row) -> str | None:
    text = row.get("text")
    if not isinstance(text, str):
        return str(row.get("error") or ('the row has no "text"' if text is None else '"text" is not a string'))
    if len(text) > LONGEST_TEXT:
        return f"the text is longer than {LONGEST_TEXT:,} characters"
    return "the text is empty" if not text or text.isspace() else None


def _echo(text: object) -> str:
    return text[:_KEPT_OF_A_LONG_TEXT] if isinstance(text, str) else ""


def _alternatives(parses: Parses, index: int) -> list[Row]:
    return [
        {"probability": round(probability, 6), "spans": parses.spans(index, rank), "record": parses.record(index, rank)}
        for rank, probability in enumerate(parses.probabilities(index))
        if rank
    ]


def _inherit(result: Row, source: str, antecedents: Antecedents) -> None:
    records = [reading["record"] for reading in (result, *result["alternatives"])]
    for record, fields in zip(records, antecedents.follow(source, result["text"], records), strict=True):
        record |= fields
