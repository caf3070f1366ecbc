"""Unpacks gzip, ZIP and tar files within limits. No name inside an archive decides where a file is written."""

import gzip
import io
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from citedb.errors import InputError, is_passing
from citedb.records.signatures import GZIP, ZIP, office_kind
from citedb.settings.extract import ExtractSettings

_MB = 1 << 20
_ANY_RATIO_UP_TO = 32 * _MB
_DAMAGE = (OSError, EOFError, ValueError, NotImplementedError, zlib.error, zipfile.BadZipFile, tarfile.TarError)
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$)")


class Member(NamedTuple):
    """A file in an archive, named by its way in: `more.zip/a.pdf`. It has either a `path` or a `problem`."""

    name: str
    path: Path | None
    problem: str = ""
    is_passing: bool = False


class _Entry(NamedTuple):
    name: str
    packed_size: int
    open: Callable[[], Any]
    declared_size: int = 0


@dataclass(slots=True)
class _Allowance:
    """The bytes that may still be written, and what to say when they run out."""

    left: int
    refusal: str


def is_archive(path: Path) -> bool:
    """Judged by content. Office files and e-books are ZIP files too, but do not count."""
    return _lister(path) is not None


def unpack(path: Path, into: Path, settings: ExtractSettings) -> list[Member]:
    """Writes the files of an archive, and of the archives in it, below `into`. They keep their suffixes.

    Raises InputError only if the archive as a whole cannot be read.
    """
    into.mkdir(parents=True, exist_ok=True)
    unpacker = _Unpacker(Path(tempfile.mkdtemp(dir=into)), settings)
    whole = _Allowance(settings.archive_max_mb * _MB, f"the archive unpacks to more than {settings.archive_max_mb} MB")
    # Members can overlap, so that each keeps to the ratio and their sum does not.
    in_proportion = _in_proportion_to(path.stat().st_size, settings)
    in_proportion.left += 4 * _ANY_RATIO_UP_TO
    members = unpacker.members(path, [whole, in_proportion], depth=1)
    if not members:
        raise InputError("the archive is empty")
    return members


def xml_parts(path: Path, settings: ExtractSettings) -> Iterator[tuple[str, bytes]]:
    """The markup of a zipped Office file, without its pictures. Together it may be as large as a document."""
    most = settings.max_file_mb
    whole = _Allowance(most * _MB, f"it unpacks to more than extract.max_file_mb, which is {most:,}")
    allowances = [whole, _in_proportion_to(path.stat().st_size, settings)]
    try:
        for entry in _zip_entries(path, settings.archive_max_members):
            if entry.name.endswith((".xml", ".rels", "mimetype")):
                _copy(entry, content := io.BytesIO(), allowances)
                yield entry.name, content.getvalue()
    except _DAMAGE as error:
        raise InputError(f"the file is damaged ({error})") from error


def _in_proportion_to(packed_size: int, settings: ExtractSettings) -> _Allowance:
    ratio = settings.archive_max_ratio
    refusal = f"it unpacks to more than {ratio} times its size, as an archive bomb does"
    return _Allowance(max(_ANY_RATIO_UP_TO, ratio * packed_size), refusal)


class _Unpacker:
    def __init__(self, folder: Path, settings: ExtractSettings) -> None:
        self._folder, self._settings, self._count = folder, settings, 0

    def members(self, path: Path, allowances: list[_Allowance], depth: int) -> list[Member]:
        found: list[Member] = []
        lister, most = _lister(path), self._settings.archive_max_members
        if lister is None:
            raise InputError("it is not a gzip, ZIP or tar file")
        try:
            for entry in lister(path, most):
                if self._count >= most:
                    raise _too_many(most)
                if not _SYSTEM_FILE.search(entry.name):
                    found += self._take(
                        entry, [*allowances, _in_proportion_to(entry.packed_size, self._settings)], depth
                    )
        except _DAMAGE as error:
            if not found:
                raise InputError(f"the archive is damaged ({error})") from error
            found.append(
                Member(f"after {found[-1].name}", None, f"the archive is damaged ({error})", is_passing(error))
            )
        return found

    def _take(self, entry: _Entry, allowances: list[_Allowance], depth: int) -> list[Member]:
        self._count += 1
        target = self._folder / str(self._count) / _harmless(entry.name)
        try:
            target.parent.mkdir()
            with target.open("wb") as sink:
                _copy(entry, sink, allowances)
            if not is_archive(target):
                return [Member(entry.name, target)]
            if depth >= self._settings.archive_max_depth:
                raise InputError(f"archives are nested more than {depth} deep")
            inner = self.members(target, allowances, depth + 1)
            found = [member._replace(name=f"{entry.name}/{member.name}") for member in inner]
        except InputError as error:
            found = [Member(entry.name, None, str(error), is_passing(error))]
        except _DAMAGE as error:
            found = [Member(entry.name, None, f"it cannot be unpacked ({error})", is_passing(error))]
        target.unlink(missing_ok=True)
        return found


def _copy(entry: _Entry, sink: BinaryIO, allowances: list[_Allowance]) -> None:
    _check(entry.declared_size, allowances)
    with entry.open() as source:
        while block := source.read(_MB):
            _check(len(block), allowances)
            for allowance in allowances:
                allowance.left -= len(block)
            sink.write(block)


def _check(size: int, allowances: list[_Allowance]) -> None:
    for allowance in allowances:
        if size > allowance.left:
            raise InputError(allowance.refusal)


def _too_many(most: int) -> InputError:
    return InputError(f"the archive holds more than {most} files")


def _harmless(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]", "_", name.rpartition("/")[2])[-100:].lstrip(".") or "file"


def _lister(path: Path) -> Callable[[Path, int], Iterator[_Entry]] | None:
    try:
        with path.open("rb") as file:
            start = file.read(263)
    except OSError:
        return None
    if start.startswith(GZIP):
        return _gzip_entries
    if start.startswith((ZIP, b"PK\x05\x06")):
        return None if office_kind(path) else _zip_entries
    return _tar_entries if start[257:] in (b"ustar\0", b"ustar ") else None


def _gzip_entries(path: Path, _most: int) -> Iterator[_Entry]:
    name = re.sub(r"(?i)\.gz(ip)?$", "", re.sub(r"(?i)\.tgz$", ".tar", path.name))
    yield _Entry(name, path.stat().st_size, partial(gzip.open, path))


def _zip_entries(path: Path, most: int) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as archive:
        files = [info for info in archive.infolist() if not info.filename.endswith("/")]
        if len(files) > most:
            raise _too_many(most)
        for info in files:
            if not stat.S_ISLNK(info.external_attr >> 16):
                name = info.filename.replace("\\", "/")
                yield _Entry(name, info.compress_size, partial(_open_zipped, archive, info), info.file_size)


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Any:
    if info.flag_bits & 1:
        raise InputError("it is encrypted")
    # zipfile puts no bound on what one block of the other methods expands to.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is packed by a method other than ZIP's usual one, deflate")
    return archive.open(info)


def _tar_entries(path: Path, most: int) -> Iterator[_Entry]:
    with tarfile.open(path, "r:", errors="replace") as archive:
        for count, info in enumerate(archive):
            if count >= most:
                raise _too_many(most)
            if info.isfile():
                yield _Entry(info.name.removeprefix("./"), info.size, partial(archive.extractfile, info), info.size)
