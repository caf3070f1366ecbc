"""Tagged text in a format that no reader knows. It is named as such, so that it is not judged as a paper."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

from citedb.errors import InputError
from citedb.formats.columns import is_known
from citedb.formats.entry import Outcome

_CODE = r"(?P<code>[A-Z][A-Z0-9]{1,3}(?= *[-:=\t] ?\S| [^\s-])|%\S(?= ))"
_LABEL = r"[{\[]?(?P<label>[^\W\d][\w ()/-]{0,30}?)(?:[}\]]? ?[:：=]|\])"
_TAG = re.compile(f"{_CODE}|{_LABEL}")
_FEWEST_TAGS = 3
_LABELS_BEFORE_A_NUMBER = re.compile(r"\n\n((?:[A-Z]{3,5}: \S.*\n){1,4})\n+\d+\. ")
"""How a record ends in PubMed's abstracts as text, whose other fields are bare paragraphs."""


def unknown_tags(head: str) -> list[str]:
    """The tags, if they recur and begin a third of the lines. Of words, only names of fields such as `Title` tell."""
    if head.lstrip().startswith("1. ") and (ending := _LABELS_BEFORE_A_NUMBER.search(head)) and "PMID" in ending[1]:
        return re.findall(r"(?m)^\w+", ending[1])
    lines = [line for line in head.split("\n") if line[:1].strip()]
    found = [tag for line in lines if (tag := _TAG.match(line))]
    recurring = [tag for tag, count in Counter(tag[tag.lastgroup or 0] for tag in found).items() if count > 1]
    codes = {tag["code"] for tag in found}
    n_telling = sum(tag in codes or is_known(tag) for tag in recurring)
    return recurring if n_telling >= _FEWEST_TAGS and 3 * len(found) > len(lines) else []


def read(stream: TextIO) -> Iterator[Outcome]:
    tags = ", ".join(unknown_tags(stream.read(1 << 16))[:20])
    raise InputError(f"a tagged format that citedb does not read: its tags are {tags}; export it as RIS or MEDLINE")
