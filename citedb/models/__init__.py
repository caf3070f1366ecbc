"""The shipped weights, which stage uses which, and their one loader. A model is arrays, never a pickle."""

import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from citedb.errors import CitedbError, UsageError

_Model = TypeVar("_Model")

MODELS = Path(__file__).parent
_READING = threading.Lock()
"""numpy reads the header of an array with `ast`, which Python 3.11 cannot run in two threads at once."""

MANIFEST = {
    "read": (
        *("lines_wording", "lines_zones", "lines_starts", "labeller", "filter", "hyphens"),
        *("header_lines", "header_spans", "bylines", "funding", "word_kinds", "references"),
    ),
    "segment": ("references", "hyphens"),
    "block": ("hyphens",),
    "cluster": ("coreference", "edit_title", "edit_authors", "edit_venue", "edit_source", "references", "hyphens"),
    "refine": ("canonical", "ics", "references", "hyphens"),
    "store": (),
    "link": (
        "people",
        "venues",
        "affiliations",
        "word_kinds",
        "institution_words",
        "institution_names",
        "institution_places",
    ),
}
"""The models of each stage. Each but `labeller` is shipped, as NAME.npz."""


class Override(NamedTuple):
    setting: str
    noun: str


OVERRIDES = {
    "labeller": Override("extract.line_tree", "line model"),
    "references": Override("segment.model", "parser model"),
    "coreference": Override("coref.model", "pair model"),
}
"""The models for which a setting can name a file that `citedb train` made."""


def shipped_file(name: str) -> Path:
    return MODELS / f"{name}.npz"


def load(name: str, build: Callable[..., _Model], own: Path | None = None) -> _Model:
    """`build` is given the arrays as keyword arguments. A user's `own` file is read again when it changes."""
    if own is None:
        shipped: _Model = _shipped(name, build)
        return shipped
    noun, path = OVERRIDES[name].noun, Path(own).absolute()
    try:
        model: _Model = _own(path, path.stat().st_mtime_ns, build)
    except OSError as error:
        raise UsageError(f"Cannot read the {noun} {own}: {error.strerror or error}") from error
    except (LookupError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError(f"{own} is not a {noun} of this version of citedb", "make one with `citedb train`") from error
    return model


def load_weights(name: str) -> Any:
    """The one array of a linear model."""
    return _shipped(name, dict)["weights"]


def save(path: Path, **arrays: Any) -> None:
    """A run that reads the file meanwhile finds the old model or the new one."""
    import numpy as np

    partial = path.with_name(f"{path.name}.partial")
    with partial.open("wb") as file:
        np.savez_compressed(file, **arrays)
    partial.replace(path)


def fingerprint(stages: Iterable[str], settings: object) -> str:
    """Names the models that these stages use under these settings, so that the work of others can be found."""
    checksum = 0
    for name in sorted({name for stage in stages for name in MANIFEST[stage]}):
        own = attrgetter(OVERRIDES[name].setting)(settings) if name in OVERRIDES else None
        if (path := own or shipped_file(name)).is_file():
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return f"{checksum:08x}"


@cache
def optional(role: str) -> Any:
    """What builds an optional `parser` or `labeller`. The methods are built on the stages, so they plug in here."""
    from importlib.metadata import entry_points

    for entry in entry_points(group="citedb.methods", name=role):
        return entry.load()
    raise CitedbError("The optional methods are not registered; install citedb again")


def _read(path: Path, build: Callable[..., Any]) -> Any:
    import numpy as np  # The commands that only read a database start without it.

    with _READING, np.load(path) as archive:
        arrays = dict(archive)
    return build(**arrays)


@cache
def _shipped(name: str, build: Callable[..., Any]) -> Any:
    return _read(shipped_file(name), build)


@lru_cache(maxsize=8)
def _own(path: Path, _modified: int, build: Callable[..., Any]) -> Any:
    return _read(path, build)
