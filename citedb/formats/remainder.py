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


def remainder_of(record: Record, given: Fields) -> str | None:
    """What must be added to `given`, the record as the format's own fields give it back, to get `record`."""
    shown = well_formed(given)
    rest = {key: record.get(key) for key in (*record, *shown) if key != "id" and record.get(key) != shown.get(key)}
    if not rest:
        return None
    text = json.dumps({"citedb": _checksum(shown), "fields": rest}, separators=(",", ":"))
    return _STRING.sub(lambda string: _UNSAFE.sub(json_escape, string[0]), text)


def with_remainder(given: Fields, remainder: str | None) -> Fields:
    """If someone has edited the entry since it was written, the remainder only fills gaps."""
    if not remainder or not remainder.startswith(_PREFIX):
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
    return zlib.crc32(orjson.dumps(record, option=orjson.OPT_SORT_KEYS))
