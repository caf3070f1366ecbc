"""The files below the paths that a user names, and inside the archives among them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from citedb.errors import InputError, cause_of, is_passing
from citedb.extract.archives import is_archive, unpack
from citedb.records.text import uri_of
from citedb.settings.extract import ExtractSettings
from citedb.settings.loading import DEFAULT_FILE
from citedb.store.bulk import storable
from citedb.store.files import MEMBER_MARK

_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX", DEFAULT_FILE.name)
_BESIDE_THE_DATABASE = ("-wal", "-shm", "-journal", ".lock", ".backup-")


class File(NamedTuple):
    uri: str
    path: Path
    sha256: str | None = None
    stamp: str | None = None
    """Its size and times."""
    archive: str | None = None
    """The address of the archive from which it was unpacked."""
    problem: str = ""
    is_passing: bool = False
    """Whether the problem may be gone by the next run."""

    def discard(self) -> None:
        if self.archive and not self.problem:
            self.path.unlink()


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def with_members(
    files: Iterable[File], scratch: Path, settings: ExtractSettings, mark: str = MEMBER_MARK
) -> Iterator[tuple[File, list[File]]]:
    """Each file with what it holds, if it is an archive. The caller discards those from `scratch` when it is done."""
    for file in files:
        try:
            members = unpack(file.path, scratch, settings) if not file.problem and is_archive(file.path) else []
        except (InputError, OSError) as error:
            file, members = file._replace(problem=cause_of(error), is_passing=is_passing(error)), []
        inside = [
            File(f"{file.uri}{mark}{storable(name)}", path or scratch, None, None, file.uri, problem, passes)
            for name, path, problem, passes in members
        ]
        yield file, inside


def local_files(paths: Iterable[Path], database: Path | None, files: Path) -> list[File]:
    """Without the database's own files, and sorted, so that the order of the arguments does not matter."""
    seen = {files.resolve(), database}
    own_prefixes = tuple(f"{database}{suffix}" for suffix in _BESIDE_THE_DATABASE) if database else ()
    absolute = sorted(Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100
    found = (file for path in absolute for file in files_below(path, seen))
    return sorted({file.uri: file for file in found if not str(file.path).startswith(own_prefixes)}.values())


def files_below(path: Path, seen: set[Path | None] | None = None) -> Iterator[File]:
    """Hidden files are passed over. Links are followed, but to each folder once."""
    seen = set() if seen is None else seen
    try:
        real = Path(os.path.realpath(path))
        if real in seen:
            return
        if not path.is_dir():
            is_special = path.exists() and not path.is_file()
            yield File(uri_of(path), path, problem="it is not a regular file" * is_special)
            return
        seen.add(real)
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "~$")) and child.name not in _SYSTEM_FILES:
                yield from files_below(child, seen)
    except OSError as error:
        yield File(uri_of(path), path, problem=cause_of(error))
