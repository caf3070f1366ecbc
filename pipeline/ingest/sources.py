"""The files below the paths that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from citedb.records.text import uri_of
from citedb.settings.loading import DEFAULT_FILE

_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX", DEFAULT_FILE.name)
_BESIDE_THE_DATABASE = ("-wal", "-shm", "-journal", ".lock", ".backup-")


class Source(NamedTuple):
    uri: str
    path: Path
    sha256: str | None = None
    """If it is known without reading the file."""
    problem: str | None = None
    is_unpacked: bool = False


def local_sources(paths: Iterable[Path], database: Path | None, files: Path) -> list[Source]:
    """Without the database's own files, and sorted, so that the order of the arguments does not matter."""
    seen = {files.resolve(), database}
    own_prefixes = tuple(f"{database}{suffix}" for suffix in _BESIDE_THE_DATABASE) if database else ()
    absolute = sorted(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100
    found = (source for path in absolute for source in files_below(path, seen))
    return sorted({source.uri: source for source in found if not str(source.path).startswith(own_prefixes)}.values())


def files_below(path: Path, seen: set[Path | None] | None = None) -> Iterator[Source]:
    """Hidden files are passed over. Links are followed, but to each folder once."""
    seen = set() if seen is None else seen
    try:
        real = Path(os.path.realpath(path))
        if real in seen:
            return
        if not path.is_dir():
            is_special = path.exists() and not path.is_file()
            yield Source(uri_of(path), path, problem="it is not a regular file" if is_special else None)
            return
        seen.add(real)
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "~$")) and child.name not in _SYSTEM_FILES:
                yield from files_below(child, seen)
    except OSError as error:
        yield Source(uri_of(path), path, problem=error.strerror)
