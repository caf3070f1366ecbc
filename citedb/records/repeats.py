"""Within one list, a dash or "idem" stands for the previous authors, and "ibid." for the previous work or journal."""

import re
from collections.abc import Callable, Sequence

from citedb.records import Record, Role, as_record

_MARKER = r"\s*+(?:\[[^\]]{1,20}\]|\(?\d{1,4}+[.)]?+)?+\s*+"
_RULE = r"[-_–—―─⸺⸻](?: ?[-_–—―─]){1,30}(?!\w{2})"
_AFTER_AUTHORS = r" ?[.,:]| ?\(?\d{4}[a-z]?[).,]| and | & "
_DASH = rf"{_RULE}|[—―⸺⸻–-](?={_AFTER_AUTHORS})|_{{3}}"
_IDEM = r"(?:idem|eadem|iidem|он же|она же)\b|(?:id|ead|ders|dies)\."
_IBID = r"\b(?:ibid(?:em)?|ibíd(?:em)?|ebd|ebenda|там же)\b|\bivi,|同上"
_SAME_AUTHORS = re.compile(rf"{_MARKER}(?:{_DASH}|{_IDEM})", re.IGNORECASE)
_SAME_WORK = re.compile(rf"{_MARKER}(?:see |cf\. |vgl\. )?(?:{_IBID}|id\.(?:,? at \d|$))", re.IGNORECASE)
_SAME_CONTAINER = re.compile(_IBID, re.IGNORECASE)
_ONLY_IBID = re.compile(rf"(?:{_IBID}|ivi)\W*", re.IGNORECASE)
# A volume, a page and a year.
_ANOTHER_ARTICLE = re.compile(r"\W{1,4}(?:vol\. ?)?[A-E]? ?\d+\W{1,3}\d+\W{1,3}\d+", re.IGNORECASE)
_OPEN_LISTS = 2000
_OF_A_BOOK = ("editor", "publisher", "publisher-place", "issued", "collection-title")


class Antecedents:
    """The last whole record of each list. Lists may interleave: the one that is silent longest is forgotten first."""

    def __init__(self) -> None:
        self._last: dict[str, Record] = {}

    def follow(self, source: str, text: str, readings: Sequence[Record]) -> list[Record]:
        """The fields that each reading of a list's next entry inherits. The first reading is the one that counts."""
        previous = self._last.pop(source, None)
        taken = [_taken(previous, text, own) for own in readings] if previous and _refers_back(text) else []
        self._last[source] = readings[0] | taken[0] if taken else readings[0]
        if len(self._last) > _OPEN_LISTS:
            del self._last[next(iter(self._last))]
        return taken or [{} for _ in readings]


def inherited_fields(texts: Sequence[str], parse: Callable[[Sequence[str]], Sequence[Record]]) -> list[Record | None]:
    """For each entry of one list, in order, the fields that it takes from earlier ones: `record | fields` is whole."""
    if not any(map(_refers_back, texts[1:])):
        return [None] * len(texts)
    follow = Antecedents().follow
    return [follow("", text, [record])[0] or None for text, record in zip(texts, parse(texts), strict=True)]


def _refers_back(text: str) -> bool:
    if _SAME_AUTHORS.match(text):
        return True
    lower = text.lower()
    may_have_ibid = "ibid" in lower or "ebd" in lower or "ebenda" in lower or "ivi," in lower
    if not may_have_ibid and not text.isascii():
        may_have_ibid = "ibíd" in lower or "там же" in lower or "同上" in text
    return may_have_ibid and bool(_SAME_CONTAINER.search(text))


def is_ibid(value: str) -> bool:
    return bool(_ONLY_IBID.fullmatch(value))


def _taken(previous: Record, text: str, record: Record) -> Record:
    """What one entry takes from the whole record of the entry before it."""
    same_work = _SAME_WORK.match(text)
    if same_work and not _ANOTHER_ARTICLE.match(text, same_work.end()):
        return previous.copy()
    fields: Record = {}
    if same_work or _SAME_AUTHORS.match(text):
        fields |= _same_authors(previous, text, record)
    if "container-title" in previous and "container-title" not in record and _SAME_CONTAINER.search(text):
        fields |= {"container-title": previous["container-title"], "type": previous["type"]}
        if previous["type"] != "article-journal":
            fields |= as_record({key: previous.get(key) for key in _OF_A_BOOK if key in previous and key not in record})
    return fields


def _same_authors(previous: Record, text: str, record: Record) -> Record:
    """ "———, and A. Lee" adds a coauthor, and "———, ed." makes the previous authors editors."""
    names = previous.get("author") or previous.get("editor")
    if not names:
        return {}
    dash = _SAME_AUTHORS.match(text)
    rest = text[dash.end() :] if dash else ""
    role: Role = "editor" if re.match(r"[ ,.(]{0,3}(?:eds?|Hrsg|Hg)\b", rest) else "author"
    coauthors = record.get(role, []) if re.match(r" ?(?:,|and\b|&|;)", rest) else []
    fields = as_record({role: names + [name for name in coauthors if name not in names]})
    if previous.get("custom", {}).get("et-al"):
        fields["custom"] = record.get("custom", {}) | {"et-al": True}
    return fields
