"""Text whose fields have names in place of tags, as Ovid, Embase, Compendex, CNKI and NoteExpress write it.

The names mean what they do as a table's columns.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

from citedb.errors import InputError
from citedb.formats.columns import Header, header_of
from citedb.formats.entry import Draft, Outcome
from citedb.formats.table_rows import entry_of_cells
from citedb.formats.tagged import Layout, Tags, read_tagged

_LABEL = r"(?!http|Link to )[^\W\da-z][\w ()/&-]{1,50}?"
_ABOVE_ITS_VALUE, _BEFORE_A_COLON = r" *(?=\n  )", r"\}}?[:：]"
_BEFORE_NUMBER, _NUMBER = "<|<?RECORD ", r"\d+\.? ?>? *(?=\n)"
_COUNTER = re.compile(f"(?m)^({_BEFORE_NUMBER}){_NUMBER}")
_PROSE = 2000
_OF_A_WORK = frozenset(("year", "date", "container-title", "source line", "DOI"))


def layout_of(head: str) -> Layout | None:
    """None unless titles, authors and a further field of a work recur, or follow a record's number.

    A paper's first page has such labels too, but only once.
    """
    counter = _COUNTER.search(head)
    head = "\n" + head[counter.start() if counter else 0 :]
    for after in (_ABOVE_ITS_VALUE, _BEFORE_A_COLON):
        line = r"\{{?{}" + f"(?:{after}|(?:(?<=<)|(?<=RECORD )){_NUMBER})"
        found = list(re.finditer("\n" + line.format(f"({_LABEL})"), head))
        labels = [label for label, count in Counter(each[1] for each in found).items() if count > 1 or counter]
        if not (header := header_of(labels)) or found[0].start() > _PROSE:
            continue
        named = {role: tuple(labels[place] for place in places) for role, places in header.columns.items()}
        # With a blank line after every field, nothing would show where a record ends.
        is_dense = 2 * sum(head[each.start() - 1] != "\n" for each in found) > len(re.findall(r"\n\S", head))
        if (counter or is_dense) and named.keys() >= {"title", "author"} and not _OF_A_WORK.isdisjoint(named):
            titles, years = named["title"][:1], named.get("year", ())[:1]
            tag, opening = f"{_BEFORE_NUMBER}|{_LABEL}", counter[1] if counter else ""
            return Layout("labelled", line, tag, opening, titles, years, prose=named.get("abstract", ()))
    return None


def read(stream: TextIO) -> Iterator[Outcome]:
    if not (layout := layout_of(stream.read(1 << 16))):
        raise InputError("it has no labels for titles and authors")
    stream.seek(0)
    return read_tagged(stream, layout, _entry)


def _entry(tags: Tags) -> Draft:
    if not (header := _header(tuple(tags.values))):
        raise ValueError(f"these fields name no title: {', '.join(tags.values)[:200]}")
    return entry_of_cells(header, ["; ".join(values) for values in tags.values.values()])


@lru_cache(maxsize=256)
def _header(labels: tuple[str, ...]) -> Header | None:
    return header_of(list(labels))
