"""The keys by which papers are cited."""

import re
from collections import Counter

from citedb.formats.writers import Paper
from citedb.records import family_name, year_of
from citedb.records.text import words

_PLAIN_KEY = re.compile(r"[A-Za-z][\w:.-]*", re.ASCII)


def key_of(paper: Paper) -> str:
    """Such as `doe1999-42`. The paper's id makes it unique, whatever else is exported or ingested later."""
    record = paper.record
    if paper.id is None and _PLAIN_KEY.fullmatch(str(record.get("id", ""))):
        return record["id"]
    names = record.get("author") or record.get("editor")
    letters = "".join(words(family_name(names[0]) if names else record.get("title", ""))[: 3 if names else 1])
    stem = f"{re.sub('[^a-z]', '', letters)[:24] or 'paper'}{abs(year_of(record) or 0) or ''}"
    return stem if paper.id is None else f"{stem}-{paper.id}"


class UniqueKeys:
    """Numbers a key that comes again. BibTeX takes keys that differ only in case for the same."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, stem: str) -> str:
        uses, key = self._uses, stem
        # Numbered keys are not remembered one by one, so that memory grows only with the stems.
        base, _, number = stem.lower().rpartition("-")
        was_made = number.isdecimal() and len(number) < 12 and 1 < int(number) <= uses[base]
        uses[stem.lower()] += 1
        if was_made or uses[stem.lower()] > 1:
            uses[stem.lower()] = max(2, uses[stem.lower()])
            while (key := f"{stem}-{uses[stem.lower()]}").lower() in uses:
                uses[stem.lower()] += 1
        return key
