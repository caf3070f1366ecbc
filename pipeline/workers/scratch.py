"""A run's temporary files. What a killed run leaves is cleared by the next."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "citedb-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Its owner holds a lock on the folder, which ends with the process."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        # An empty one may have been made this instant, and not be locked yet.
        with suppress(OSError), _locked(folder):
            if folder.lstat().st_uid == os.getuid() and any(folder.iterdir()):
                shutil.rmtree(folder)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        _locked(Path(name), wait=True),
    ):
        Path(name, "in use").touch()
        yield Path(name)


@contextmanager
def _locked(folder: Path, wait: bool = False) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
