"""The wording and the number of a report, thesis, patent or standard."""

import re

from citedb.records import Record

_NUMBERED = re.compile(
    r"(.*\b(?:rep(?:or)?t?|rpt|paper|memo(?:randum)?|note|patent|pat|preprint|standard|std|thesis|bericht|rapport))\b"
    r"[.,:]* ?(?:(?:no|nr|number|n°)\b\.? ?|#)?(.*)",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_LONGEST = 200


def set_genre(record: Record, text: str) -> None:
    """ "Technical Report No. CS-92-18" is a `genre` and a `number`."""
    if len(text) > _LONGEST or not _DIGIT.search(text):
        record["genre"] = text
    elif (found := _NUMBERED.match(text)) and _DIGIT.search(found[2]):
        record["genre"], record["number"] = found.groups()
    else:
        record["number" if text.count(" ") < 3 else "genre"] = text
