"""Copies of what was read, named by their content."""

import hashlib
import os
import shutil
from pathlib import Path

from citedb.store.address import sqlite_path, url_of


def files_folder(db: str, configured: Path | None) -> Path:
    return configured or Path(f"{sqlite_path(db) or url_of(db).database}.files").absolute()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def kept_path(folder: Path, sha256: str) -> Path:
    return folder / sha256[:2] / sha256


def keep(folder: Path, content: bytes | Path) -> Path:
    """Stores the content whole or not at all. The name of the result is its SHA-256."""
    sha256 = hashlib.sha256(content).hexdigest() if isinstance(content, bytes) else sha256_of(content)
    target = kept_path(folder, sha256)
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that a rerun overwrites what a killed run left.
    partial = target.with_suffix(".partial")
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
