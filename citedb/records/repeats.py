"""Within one list, a dash or "idem" stands for the previous authors, and "ibid." for the previous work or journal."""

import re
from collections.abc import Callable, Sequence

from citedb.records import Record

_MARKER = r"\s*+(?:\[[^\]]{1,20}\]|\(?\d{1,4}+[.)]?+)?+\s*+"
_DASH = r"[-_–—―─⸺⸻](?: ?[-_–—―─]){1,30}(?!\w{2})|[—―⸺⸻–-](?= ?[.,:]| ?\(?\d{4}[a-z]?[).,]| and | & )|_{3}"
_IDEM = r"(?:idem|eadem|iidem|он же|она же)\b|(?:id|ead|ders|dies)\."
_IBID = r"\b(?:ibid(?:em)?|ibíd(?:em)?|ebd|ebenda|там же)\b|\bivi,|同上"
_SAME_AUTHORS = re.compile(rf"{_MARKER}(?:{_DASH}|{_IDEM})", re.IGNORECASE)
_SAME_WORK = re.compile(rf"{_MARKER}(?:see |cf\. |vgl\. )?(?:{_IBID}|id\.(?:,? at \d|$))", re.IGNORECASE)
_SAME_CONTAINER = re.compile(_IBID, re.IGNORECASE)
_ONLY_IBID = re.compile(rf"(?:{_IBID}|ivi)\W*", re.IGNORECASE)
_ANOTHER_ARTICLE = re.compile(r"\W{1,4}(?:vol\. ?)?[A-E]? ?\d+\W{1,3}\d+\W{1,3}\d+", re.IGNORECASE)
_OF_A_BOOK = ("editor", "publisher", "publisher-place", "issued", "collection-title")


def inherited_fields(texts: Sequence[str], parse: Callable[[Sequence[str]], Sequence[Record]]) -> list[Record | None]:
    """For each entry of one list, in order, the fields that it takes from earlier ones: `record | fields` is whole."""
    inherited: list[Record | None] = [None] * len(texts)
    if not any(map(refers_back, texts[1:])):
        return inherited
    previous: Record = {}
    for index, (text, record) in enumerate(zip(texts, parse(texts), strict=True)):
        fields = inherited[index] = taken_from(previous, text, record)
        previous = record | fields if fields else record
    return inherited


def refers_back(text: str) -> bool:
    if _SAME_AUTHORS.match(text):
        return True
    lower = text.lower()
    may_have_ibid = "ibid" in lower or "ebd" in lower or "ebenda" in lower or "ivi," in lower
    if not may_have_ibid and not text.isascii():
        may_have_ibid = "ibíd" in lower or "там же" in lower or "同上" in text
    return may_have_ibid and bool(_SAME_CONTAINER.search(text))


def is_ibid(value: str) -> bool:
    return bool(_ONLY_IBID.fullmatch(value))


def taken_from(previous: Record, text: str, record: Record) -> Record | None:
    """What one entry takes from the whole record of the entry before it."""
    if not previous or not refers_back(text):
        return None
    same_work = _SAME_WORK.match(text)
    if same_work and not _ANOTHER_ARTICLE.match(text, same_work.end()):
        return dict(previous)
    fields: Record = {}
    if same_work or _SAME_AUTHORS.match(text):
        fields |= _same_authors(previous, text, record)
    if "container-title" in previous and "container-title" not in record and _SAME_CONTAINER.search(text):
        fields |= {"container-title": previous["container-title"], "type": previous["type"]}
        if previous["type"] != "article-journal":
            fields |= {key: previous[key] for key in _OF_A_BOOK if key in previous and key not in record}
    return fields or None


def _same_authors(previous: Record, text: str, record: Record) -> Record:
    """ "———, and A. Lee" adds a coauthor, and "———, ed." makes the previous authors editors."""
    names = previous.get("author") or previous.get("editor")
    if not names:
        return {}
    dash = _SAME_AUTHORS.match(text)
    rest = text[dash.end() :] if dash else ""
    role = "editor" if re.match(r"[ ,.(]{0,3}(?:eds?|Hrsg|Hg)\b", rest) else "author"
    coauthors = record.get(role, []) if re.match(r" ?(?:,|and\b|&|;)", rest) else []
    fields: Record = {role: names + [name for name in coauthors if name not in names]}
    if previous.get("custom", {}).get("et-al"):
        fields["custom"] = record.get("custom", {}) | {"et-al": True}
    return fields
