"""Carries through BibTeX, RIS and CSV whatever those formats have no place for, in one extra field of JSON."""

import json
import re
import zlib

import orjson

from citedb.formats.csl import well_formed
from citedb.records import Fields, Record

_PREFIX = '{"citedb":'
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_UNSAFE = re.compile(r"[{}%@$]|(?<= ) ")


def remainder_of(fields: Fields, shown: Record) -> str | None:
    """What puts these fields into `shown`, the record as the format's own fields give it back."""
    rest = {field: value for field, value in fields.items() if value != shown.get(field)}
    if not rest:
        return None
    text = json.dumps({"citedb": _checksum(shown), "fields": rest}, separators=(",", ":"))
    return _STRING.sub(lambda string: _UNSAFE.sub(json_escape, string[0]), text)


def is_remainder(text: str) -> bool:
    return text.startswith(_PREFIX)


def with_remainder(given: Fields, remainder: str | None) -> Fields:
    """If someone has edited the entry since it was written, the remainder only fills gaps."""
    if not remainder or not is_remainder(remainder):
        return given
    try:
        stored = json.loads(re.sub(r"\s*\n\s*", " ", remainder))
        rest = dict(stored["fields"])
    except (ValueError, KeyError, TypeError):
        raise ValueError("the field of JSON that citedb added to this entry is damaged; delete that field") from None
    shown = well_formed(given)
    return {**shown, **rest} if stored["citedb"] == _checksum(shown) else {**rest, **shown}


def json_escape(sign: re.Match[str]) -> str:
    return f"\\u{ord(sign[0]):04x}"


def _checksum(record: Record) -> int:
    """What an entry cites does not describe it."""
    fields = {field: value for field, value in record.items() if field != "cited-ids"}
    return zlib.crc32(orjson.dumps(fields, option=orjson.OPT_SORT_KEYS))
