"""The wording and the number of a report, thesis, patent or standard."""

import re

from citedb.records import Record, as_record

_GENRE = r"rep(?:or)?t?|rpt|paper|memo(?:randum)?|note|patent|pat|preprint|standard|std|thesis|bericht|rapport"
_NUMBER_CUE = r"(?:no|nr|number|n°)\b\.? ?|#"
_NUMBERED = re.compile(rf"(?P<genre>.*\b(?:{_GENRE}))\b[.,:]* ?(?:{_NUMBER_CUE})?(?P<number>.*)", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LONGEST = 200


def set_genre(record: Record, text: str) -> None:
    """ "Technical Report No. CS-92-18" is a `genre` and a `number`."""
    if len(text) > _LONGEST or not _DIGIT.search(text):
        record["genre"] = text
    elif (found := _NUMBERED.match(text)) and _DIGIT.search(found["number"]):
        record |= as_record(found.groupdict())
    else:
        record["number" if text.count(" ") < 3 else "genre"] = text
