"""Lines -> the paper's own record."""

from pathlib import Path

from citedb.extract.front.byline import read_authors
from citedb.extract.front.fields import read_fields
from citedb.extract.front.imprint import read_imprint
from citedb.extract.front.passages import abstract_of, keywords_of, title_of, title_rows
from citedb.extract.front.roles import front_rows, read_front
from citedb.extract.lines import Lines
from citedb.extract.spans.tagging import shipped_tagger
from citedb.records import Record, as_record


def read_header(lines: Lines, parser: Path | None = None) -> Record:
    rows = front_rows(lines)
    if not len(rows):
        return {}
    front = read_front(lines, rows, shipped_tagger("header_lines"))
    title, fields = title_rows(front), read_fields(front)
    header: Record = {
        "title": title_of(front, title),
        "author": read_authors(lines, front, fields, title),
        "abstract": abstract_of(front),
        "keyword": keywords_of(front),
    }
    found = as_record({key: value for key, value in header.items() if value})
    return found | read_imprint(lines, front, fields, header, parser)
