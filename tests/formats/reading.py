from pathlib import Path

from citedb.formats.detect import detect
from citedb.formats.entry import Entry, Problem
from citedb.formats.readers import read


def read_back(content, format=None, name="file"):
    """The entries and the problems of a file with this content, by default with no extension to help detection."""
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    items = list(read(path, format or detect(path)))
    return [item for item in items if isinstance(item, Entry)], [item for item in items if isinstance(item, Problem)]


def only_entry(content, format=None):
    (entry,), problems = read_back(content, format)
    assert not problems
    return entry
