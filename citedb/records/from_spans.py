"""The whole of normalisation: which step turns each label into which CSL-JSON fields."""

from collections.abc import Callable, Iterable
from functools import partial

from citedb.records import Record, Span, loose
from citedb.records.addresses import set_bare_url
from citedb.records.dates import set_date
from citedb.records.genres import set_genre
from citedb.records.identifiers import find_identifiers, set_uncued_identifier
from citedb.records.margins import blank_margins
from citedb.records.names import set_names
from citedb.records.pages import set_pages
from citedb.records.span_texts import field_texts
from citedb.records.types import infer_type
from citedb.records.volumes import set_issue, set_volume

# A string names the field that takes the text as it is. Of two labels for one field, the earlier wins.
STEPS: tuple[tuple[str, str | Callable[[Record, str], None]], ...] = (
    ("author", partial(set_names, "author")),
    ("editor", partial(set_names, "editor")),
    ("translator", partial(set_names, "translator")),
    ("title", "title"),
    ("journal", "container-title"),
    ("booktitle", "container-title"),
    ("series", "collection-title"),
    ("date", set_date),
    ("volume", set_volume),
    ("issue", set_issue),
    ("pages", set_pages),
    ("edition", "edition"),
    ("genre", set_genre),
    ("publisher", "publisher"),
    ("institution", "publisher"),
    ("location", "publisher-place"),
    ("identifier", set_uncued_identifier),
    ("url", set_bare_url),
    ("note", "note"),
)


def to_record(text: str, spans: Iterable[Span]) -> Record:
    """The CSL-JSON item of a reference string, from its spans in order."""
    text = blank_margins(text)
    fields = field_texts(text, spans)
    record: Record = {"type": "", **find_identifiers(text)}
    for label, step in STEPS:
        if label in fields:
            if isinstance(step, str):
                loose(record).setdefault(step, fields[label])
            else:
                step(record, fields[label])
    record["type"] = infer_type(record, fields)
    return record
