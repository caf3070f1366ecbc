"""Notices a file whose records came out without titles, or with nothing else, as those of an unknown dialect do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import orjson

from citedb.formats.entry import Entry, Problem
from citedb.records import Record, loose
from citedb.records.text import letters

_DESCRIBING = frozenset(("author", "editor", "issued", "container-title", "DOI", "PMID", "publisher", "other-ids"))
_OF_THE_FORMAT = frozenset(("TY", "0", "@", "U5", "citedb", "n_citations"))
_COMMAND = re.compile(r"\\[A-Za-z]+")
_SAMPLE = 20


@dataclass
class Sparseness:
    n_records: int = 0
    n_untitled: int = 0
    n_bare: int = 0
    examples: list[Entry[Record]] = field(default_factory=list)

    def add(self, entry: Entry[Record]) -> None:
        if entry.record and not entry.text and not entry.is_deleted:
            is_untitled, is_bare = "title" not in entry.record, _DESCRIBING.isdisjoint(entry.record)
            self.n_records += 1
            self.n_untitled += is_untitled
            self.n_bare += is_bare
            if (is_untitled or is_bare) and len(self.examples) < _SAMPLE:
                self.examples.append(entry)

    def problems(self) -> Iterator[Problem]:
        """None if every field was read: a list of DOIs or of titles is what it is."""
        count = max(self.n_untitled, self.n_bare)
        unread = dict.fromkeys(name for entry in self.examples for name in _unread(entry))
        if 2 * count > self.n_records and unread:
            lack = "no title" if count == self.n_untitled else "nothing but a title"
            cause = f"{count:,} of {self.n_records:,} records have {lack}; these fields were not read: "
            yield Problem(self.examples[0].line, cause + ", ".join(unread)[:300])


def _unread(entry: Entry[Record]) -> list[str]:
    record = loose(entry.record or {})
    if entry.original is None:
        # JSON keeps its unknown fields, so one of them is no sign of an unknown dialect.
        return unknown if len(unknown := [key for key in record if key not in Record.__annotations__]) > 1 else []
    read = letters(orjson.dumps([record, entry.external_id]).decode())
    fields = (
        (name, _COMMAND.sub("", value)[:30].split())
        for name, value in entry.original.fields
        if name not in _OF_THE_FORMAT
    )
    return [name for name, words in fields if not all(letters(word) in read for word in words[:-1] or words)]
