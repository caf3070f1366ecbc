"""Copies of what was read, named by their content."""

import fcntl
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from citedb.store.address import sqlite_path, url_of
from citedb.store.facts import fact, set_fact

MEMBER_MARK = "!"
"""Stands between the address of an archive and the name of a file in it."""


def files_folder(connection: Connection, db: str, configured: Path | None) -> Path:
    """Beside a SQLite file. A server's database remembers the folder of its first run, wherever later ones start."""
    if path := sqlite_path(db):
        return configured or Path(f"{path}.files")
    return configured or Path(fact(connection, "files") or f"{url_of(db).database}.files").absolute()


def remember_folder(connection: Connection, db: str, folder: Path) -> None:
    if not sqlite_path(db) and folder.is_dir():
        set_fact(connection, "files", str(folder.absolute()))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def kept_path(folder: Path, sha256: str) -> Path:
    return folder / sha256[:2] / sha256


def is_intact(folder: Path, sha256: str) -> bool:
    path = kept_path(folder, sha256)
    return path.is_file() and sha256_of(path) == sha256


def keep(folder: Path, content: bytes | Path) -> Path:
    """Stores the content whole or not at all, in place of any damaged copy. The name of the result is its SHA-256."""
    sha256 = hashlib.sha256(content).hexdigest() if isinstance(content, bytes) else sha256_of(content)
    target = kept_path(folder, sha256)
    if is_intact(folder, sha256):
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that a rerun overwrites what a killed run left.
    partial = target.with_suffix(".partial")
    # The writers of several databases may share the folder. Some network file systems have no locks.
    with (folder / ".lock").open("a") as lock:
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if isinstance(content, bytes):
                partial.write_bytes(content)
            else:
                shutil.copyfile(content, partial)
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            return partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
