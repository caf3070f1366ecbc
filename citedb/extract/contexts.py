"""The sentences that cite each reference."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from citedb.extract.entries import PrintedEntry
from citedb.extract.lines import Label, Lines, codes_of
from citedb.extract.markers.author_year import author_year_citations
from citedb.extract.markers.labelled import (
    Citation,
    EntriesByLabel,
    count_entries,
    labelled_citations,
    labels_of,
    raised_citations,
)
from citedb.extract.result import Context
from citedb.records.repair import repair

_TRAILING_CITATION = r"\d[\d,–-]{0,20}|\s?\[[\d,–\s-]{1,30}\]"
_SENTENCE_START = r"[\"“„(]?[A-ZÀ-ÞА-Я]"
_SENTENCE_END = re.compile(rf"[.?!][\"”’)]?(?:{_TRAILING_CITATION})?\s(?={_SENTENCE_START})|\f")
_ABBREVIATION = re.compile(r"\b(?:[A-Za-z]|al|cf|vs|Figs?|Eqs?|Refs?|Sec|Dr|Prof|St|[Vv]gl|bzw|Hrsg|spp?|var)$")
_NOTE_NUMBER = re.compile(r"\d{1,3}(?!\d)")
_LONGEST_SIDE = 400


def find_contexts(lines: Lines, entries: Sequence[PrintedEntry]) -> list[list[Context]]:
    """For each entry, in the order of the pages."""
    contexts: list[dict[Context, None]] = [{} for _ in entries]
    body = _running_text(lines)
    if entries and len(body):
        sentences = _Sentences(body)
        for citation in _citations(lines, body, entries):
            if citation.entries:
                context = sentences.around(citation)
                for entry in citation.entries:
                    contexts[entry][context] = None
    return [sorted(found, key=lambda context: context.page) for found in contexts]


def count_cited(lines: Lines, entries: Sequence[PrintedEntry]) -> int:
    """How many of the entries the text cites."""
    body = _running_text(lines)
    return count_entries(_citations(lines, body, entries)) if entries and len(body) else 0


def _running_text(lines: Lines) -> Lines:
    """The body comes first, so that no note or float cuts a sentence. A form feed ends what no sentence runs out of."""
    rest = lines.having(Label.CAPTION, Label.TABLE, Label.FOOTNOTE, Label.ACKNOWLEDGEMENT)
    # A long line of the header is abstract or misread body; the short ones carry affiliation marks.
    header = lines.having(Label.HEADER)
    prose = [row for row in header.tolist() if _is_prose(lines.line(row))]
    main = np.union1d(lines.having(Label.BODY, Label.HEADING), np.array(prose, np.int64))
    rows = np.concatenate((main, rest))
    body = lines.take(rows)
    if not len(body):
        return body
    is_apart = body.labels == Label.HEADING
    ends = is_apart[:-1] | is_apart[1:] | ((np.diff(rows) != 1) & (np.arange(1, len(rows)) >= len(main)))
    codes = codes_of(body.text).copy()
    codes[body.starts[1:-1][ends] - 1] = ord("\f")
    return replace(body, text=codes.tobytes().decode("utf-32-le"))


def _is_prose(text: str) -> bool:
    found = text.split()
    return len(found) > 4 and sum(map(str.islower, found)) > 0.6 * len(found) and not text[0].isdigit()


def _citations(lines: Lines, body: Lines, entries: Sequence[PrintedEntry]) -> list[Citation]:
    texts = ["" if entry.in_footnote else entry.text for entry in entries]
    calls = list(_note_calls(lines, body, entries))
    found = list(calls)
    if labels := labels_of(texts):
        found += _with_own_list(labelled_citations(body, labels), labels, lines, body, entries)
    # Some journals number a list that the text cites by name.
    if count_entries(found) < len(entries) / 2:
        named = list(author_year_citations(body.text, texts))
        if count_entries(named) > count_entries(found):
            return named + calls
    return found


def _page_at(body: Lines, offset: int) -> int:
    return int(body.page[body.starts.searchsorted(offset, "right") - 1])


def _with_own_list(
    citations: list[Citation], labels: EntriesByLabel, lines: Lines, body: Lines, entries: Sequence[PrintedEntry]
) -> Iterator[Citation]:
    """Where lists repeat a label, it means the entry of the next list or, failing that, of the last."""
    rivals = {entry: group for group in labels.values() if len(group) > 1 for entry in group}
    for citation in citations:
        if rivals:
            page = _page_at(body, citation.start)
            groups = (rivals.get(entry, [entry]) for entry in citation.entries)
            chosen = {
                next((e for e in group if lines.page[entries[e].lines[0]] >= page), group[-1]) for group in groups
            }
            citation = citation._replace(entries=sorted(chosen))
        yield citation


def _note_calls(lines: Lines, body: Lines, entries: Sequence[PrintedEntry]) -> Iterator[Citation]:
    """A reference in a footnote is cited where the note is called: on its page or, for an endnote, before it."""
    notes: EntriesByLabel = {}
    for index, entry in enumerate(entries):
        rows = range(entry.lines[0], max(entry.lines[0] - 12, -1), -1) if entry.in_footnote else ()
        if number := next(filter(None, (_NOTE_NUMBER.match(lines.line(row)) for row in rows)), None):
            notes.setdefault(number[0], []).append(index)
    for citation in raised_citations(body, notes) if notes else ():
        if body.text[citation.start - 1] not in "\n\f":
            yield citation._replace(entries=_nearest(citation, lines, body, entries))


def _nearest(citation: Citation, lines: Lines, body: Lines, entries: Sequence[PrintedEntry]) -> list[int]:
    page = _page_at(body, citation.start)
    ahead = [int(lines.page[entries[entry].lines[0]]) - page for entry in citation.entries]
    least = min((pages for pages in ahead if pages >= 0), default=None)
    return [entry for entry, pages in zip(citation.entries, ahead, strict=True) if pages == least]


class _Sentences:
    def __init__(self, body: Lines) -> None:
        self._body, text = body, body.text
        found = _SENTENCE_END.finditer(text)
        ends = (
            end.end()
            for end in found
            if end[0] == "\f" or not _ABBREVIATION.search(text, max(end.start() - 5, 0), end.start())
        )
        self._edges = [0, *ends, len(text)]
        self._texts: dict[tuple[int, int], str] = {}

    def around(self, citation: Citation) -> Context:
        text, after = self._body.text, bisect_right(self._edges, citation.start)
        start, end = self._edges[after - 1], max(self._edges[after], citation.end)
        if end - start > 2 * _LONGEST_SIDE:
            start, end = max(start, citation.start - 2 * _LONGEST_SIDE), min(end, citation.end + 2 * _LONGEST_SIDE)
            start = max(start, text.rfind(" ", start, max(citation.start - _LONGEST_SIDE, 0)))
            if (space := text.find(" ", citation.end + _LONGEST_SIDE, end)) >= 0:
                end = space
        if (start, end) not in self._texts:
            self._texts[start, end] = repair(" ".join(text[start:end].replace("\ufffd", " ").split()))
        return Context(_page_at(self._body, citation.start) + 1, self._texts[start, end])
