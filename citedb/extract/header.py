"""Lines -> the paper's own record."""

from citedb.extract.lines import Label, Lines
from citedb.extract.spans.tagging import find_spans, shipped_tagger
from citedb.records import Record
from citedb.segment.bylines import split_byline
from citedb.segment.normalise.repair import repair


def read_header(lines: Lines) -> Record:
    text = "\n".join(lines.line(row) for row in (lines.labels < Label.FURNITURE).nonzero()[0][:50])
    found: dict[str, str] = {}
    for start, end, label in find_spans(shipped_tagger("header_spans"), [text])[0]:
        found.setdefault(label, text[start:end])
    record: Record = {key: repair(found[key]) for key in ("title", "abstract") if key in found}
    if names := split_byline(found.get("author", "")):
        record["author"] = names
    return record
