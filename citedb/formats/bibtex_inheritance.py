"""The fields that an entry takes from others through `xdata` and `crossref`, by Biber's rules."""

import re
from functools import partial
from typing import TextIO

from citedb.formats.bibtex_syntax import RawEntry, raw_entries

_LINK = re.compile(r"""(?:crossref|xdata)\s*=\s*(?:[{"]([^{}"]{1,1000})|([\w:.-]+))""")
_DATE = frozenset(("date", "year", "month", "day"))
_TITLES = ("title", "subtitle")
_NOT_INHERITED = frozenset(
    {*_TITLES, "shorttitle", "crossref", "xdata", "entryset", "ids", "key", "label", "options", "related", "shorthand"}
    # Biber passes these on, but they would make a part look like the same work as its whole.
    | {"doi", "url", "eprint", "abstract", "keywords", "pages", "file", "citedb"}
)
_TITLE_PREFIXES = {"periodical": "journal"} | dict.fromkeys(
    ("mvbook", "mvcollection", "mvproceedings", "mvreference"), "main"
)
_MOST_STEPS = 8


class Ancestors:
    """The entries that others name. They may stand anywhere in the file, so this reads ahead."""

    def __init__(self, stream: TextIO) -> None:
        named: set[str] = set()
        for block in iter(partial(stream.read, 1 << 16), ""):
            text = (block + stream.readline(1 << 16)).lower()
            for link in _LINK.finditer(text) if "crossref" in text or "xdata" in text else ():
                named.update(_keys(link[1] or link[2]))
        stream.seek(0)
        entries = (raw for raw in (raw_entries(stream) if named else ()) if isinstance(raw, RawEntry))
        self._entries = {raw.key.lower(): raw for raw in entries if raw.key.lower() in named}
        self._resolved: dict[tuple[str, int], dict[str, str]] = {}
        stream.seek(0)

    def fields_of(self, raw: RawEntry, steps: int = _MOST_STEPS) -> dict[str, str]:
        """The entry's own fields, then those that it inherits. `steps` ends circles."""
        if not self._entries or not steps:
            return raw.fields
        fields = dict(raw.fields)
        for key in filter(self._entries.__contains__, _keys(raw.fields.get("xdata", ""))):
            fields |= {name: value for name, value in self._fields_at(key, steps - 1).items() if name != "xdata"}
        if (key := fields.get("crossref", "").strip().lower()) in self._entries:
            parent = self._fields_at(key, steps - 1)
            withheld = _NOT_INHERITED.union(_DATE if "date" in fields else ["date"] if "year" in fields else [])
            prefix = _TITLE_PREFIXES.get(self._entries[key].type, "book")
            passed = {prefix + name: parent[name] for name in _TITLES if name in parent and "booktitle" not in parent}
            passed |= {name: value for name, value in parent.items() if name not in withheld}
            fields |= {name: value for name, value in passed.items() if name not in fields}
        return fields

    def _fields_at(self, key: str, steps: int) -> dict[str, str]:
        if (key, steps) not in self._resolved:
            self._resolved[key, steps] = self.fields_of(self._entries[key], steps)
        return self._resolved[key, steps]


def _keys(text: str) -> list[str]:
    return [key.strip() for key in text.lower().split(",") if key.strip()]
