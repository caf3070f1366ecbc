"""Citations by an entry's label: [3-7], (3, 4), a raised 3, or [Smi90]."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from citedb.extract.lines import RAISED, Lines


class Citation(NamedTuple):
    start: int
    end: int
    entries: list[int]


EntriesByLabel: TypeAlias = dict[str, list[int]]
"""A label has several entries if the file has several lists."""

_LABEL = re.compile(r"\s*(?:\[(?P<bracketed>[^\]]{1,24})\]|\(?(?P<number>\d{1,4})(?:[.)]|\s|(?=[^\W\d])))")
_DASH = r"[-‐‑–—−~e]"
_ITEM = re.compile(rf"(\d{{1,4}})[a-d]?(?:\s*{_DASH}{{1,2}}\s*(\d{{1,4}}))?")
_UP_TO, _SEE_REFS = r"(?:\s?[-–—]{1,2}\s?\[(?P<last>\d{1,4})\])?", r"(?:(?:see |e\.g\.,? )?refs?\.?\s)?"
_BRACKETS = re.compile(rf"\[(?P<marker>[^\[\]]{{1,150}})\]{_UP_TO}")
_PARENTHESES = re.compile(rf"\({_SEE_REFS}(\d[-‐–—−\d,;\s]{{0,80}})\)")
_NUMBERS = r"\d{1,3}(?:(?:\s?[-–,]\s?|\sand\s)\d{1,3})*"
_SPELT_OUT = re.compile(rf"[Rr]ef(?:s?\.|erences?)\s?({_NUMBERS})\b")
_SEPARATOR = re.compile(r"[,;·]|\band\b")
_LEAD_IN = re.compile(r"^\s*(?:see|cf\.|e\.g\.|refs?\.)\s*(?:also)?", re.IGNORECASE)
_BEFORE_AN_EQUATION = re.compile(r"(?:\b(?:[Ee]qs?\.|[Ee]quations?|[Ff]ormula|[Cc]ompounds?)\s?|\t|\d|\b[^\W\d])$")
_VARIABLE_OR_UNIT = r"(?<![^\W\d])(?:[^\W\d]|[cmkdnμµ]m|sp|log|sin|cos)\s?"
_BEFORE_A_POWER = re.compile(rf"(?:{_VARIABLE_OR_UNIT}|(?<![\w-])\d{{1,3}}|[=+×/<>−]\s?|\f)$")
_LONGEST_RANGE = 60


def labels_of(texts: Sequence[str]) -> EntriesByLabel:
    labels: EntriesByLabel = {}
    for entry, text in enumerate(texts):
        if found := _LABEL.match(text):
            labels.setdefault(_plain(found["bracketed"] or found["number"]), []).append(entry)
    return labels if sum(map(len, labels.values())) >= len(texts) / 2 else {}


def labelled_citations(body: Lines, labels: EntriesByLabel) -> list[Citation]:
    """A paper keeps to one style. What looks like the others is equations, powers and counts."""
    bracketed = list(_bracketed(body.text, labels))
    styles = [bracketed]
    if count_entries(bracketed) < 0.7 * len(labels):
        styles += [list(_parenthesised(body.text, labels)), list(raised_citations(body, labels))]
    best = max(styles, key=lambda style: count_entries(style) * (1.5 if style is bracketed else 1))
    spelt = (Citation(*found.span(), _entries(found[1], labels)) for found in _SPELT_OUT.finditer(body.text))
    return sorted([*best, *spelt])


def raised_citations(body: Lines, labels: EntriesByLabel) -> Iterator[Citation]:
    text = body.text
    edges = np.flatnonzero(np.diff(body.style & RAISED > 0, prepend=False, append=False)).tolist()
    runs: list[list[int]] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if runs and start - runs[-1][1] <= 2 and not text[runs[-1][1] : start].strip(" \n,–-"):
            runs[-1][1] = end
        else:
            runs.append([start, end])
    for start, end in runs:
        mark = text[start:end].strip("()[] ,.")
        is_isotope = text[end : end + 1].isalpha() and text[start - 1].isspace()
        is_power = mark in ("2", "3") and text[start - 1] == ")" and text[end : end + 2].strip() in ("=", "+", "/")
        if not (is_isotope or is_power or _BEFORE_A_POWER.search(text, max(start - 6, 0), start)):
            yield Citation(start, end, _entries(mark, labels, strict=True))


def count_entries(citations: list[Citation]) -> int:
    return len({entry for citation in citations for entry in citation.entries})


def _bracketed(text: str, labels: EntriesByLabel) -> Iterator[Citation]:
    for found in _BRACKETS.finditer(text):
        is_index = text[max(found.start() - 2, 0) : found.start()].strip() in ("∈", "=", "×")
        if not is_index:
            yield Citation(*found.span(), _entries("-".join(filter(None, found.group("marker", "last"))), labels))


def _parenthesised(text: str, labels: EntriesByLabel) -> Iterator[Citation]:
    for found in _PARENTHESES.finditer(text):
        if not _BEFORE_AN_EQUATION.search(text, max(found.start() - 12, 0), found.start()) or "," in found[1]:
            yield Citation(*found.span(), _entries(found[1], labels, strict=True))


def _entries(marker: str, labels: EntriesByLabel, strict: bool = False) -> list[int]:
    """Unless `strict`, words may follow the labels, as in [3, p. 12]. A number that is no label spoils the marker."""
    if whole := labels.get(_plain(marker)):
        return whole
    entries: list[int] = []
    for part in _SEPARATOR.split(marker):
        part = _LEAD_IN.sub("", part).strip()
        if known := labels.get(_plain(part)):
            entries += known
        elif item := _ITEM.fullmatch(part):
            first, last = int(item[1]), int(item[2] or item[1])
            numbers = range(first, last + 1)[:_LONGEST_RANGE]
            found = [entry for number in numbers for entry in labels.get(str(number), ())]
            if not found or item[1][0] == "0" or last - first >= _LONGEST_RANGE or last > len(labels) * 1.2 + 3:
                return []
            entries += found
        elif strict and part:
            return []
        elif entries and part:
            break
    return entries


def _plain(label: str) -> str:
    return "".join(label.split())
