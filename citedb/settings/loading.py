"""Settings from the defaults, then a YAML file, then CITEDB_* variables, then --set."""

import difflib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args, get_origin

import yaml
from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from citedb.errors import InputError, UsageError
from citedb.records.encoding import read_text
from citedb.settings.root import Settings

DEFAULT_FILE = Path("config.yaml")
_PREFIX = "CITEDB_"
_LOCATIONS = ("db", "sources")
_EMPTY = ("", "~", "null")


def fields(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Each setting under its dotted name."""
    for name, field in section.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from fields(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name, field


_FIELDS = dict(fields())


def load_settings(
    config: Path | None = None, overrides: Sequence[str] = (), values: Mapping[str, Any] | None = None
) -> Settings:
    """`overrides` are "key=value" texts. `values` come last, and those that are None are passed over."""
    given: dict[str, tuple[Any, str]] = {}
    for origin, key, value in (
        *_from_file(config),
        *_from_environment(),
        *_from_overrides(overrides),
        *(("the arguments", key, value) for key, value in (values or {}).items() if value is not None),
    ):
        given[_known(key, origin)] = value, origin
    nested: dict[str, Any] = {}
    for key, (value, _) in given.items():
        section, _, name = key.rpartition(".")
        if value not in _EMPTY:
            (nested.setdefault(section, {}) if section else nested)[name] = _shaped(key, value)
    try:
        return Settings.model_validate(nested)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(part for part in first["loc"] if isinstance(part, str))
        if key.startswith("sources"):
            key, first["msg"] = "sources", "write each as a path or URL, or as {path: place, prune: true}"
        cause = first["msg"].lower().removeprefix("value error, ")
        raise UsageError(f"{given[key][1] if key in given else 'settings'}: {key}: {cause}") from None


def _known(key: str, origin: str) -> str:
    name = key.strip().lower().replace("-", "_")
    if name in _FIELDS:
        return name
    elsewhere = [known for known in _FIELDS if known.rpartition(".")[2] == name.rpartition(".")[2]]
    close = difflib.get_close_matches(name, elsewhere or _FIELDS, n=1, cutoff=0 if elsewhere else 0.6)
    hint = f"did you mean {close[0]}?" if close else "`citedb config` lists the settings"
    raise UsageError(f"{origin}: there is no setting {key}; {hint}")


def _shaped(key: str, value: Any) -> Any:
    if get_origin(_FIELDS[key].annotation) in (list, tuple) and isinstance(value, str):
        return _parsed(value, key) if value.startswith("[") else [value]
    return str(value) if key == "db" and isinstance(value, Path) else value


def _parsed(text: str, origin: str) -> Any:
    """Scalars stay text, for pydantic to read by the type of their setting."""
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        # YAML's own message quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise UsageError(f"{origin}{line}: not valid YAML: {getattr(error, 'problem', 'unreadable text')}") from None


def _from_file(config: Path | None) -> Iterator[tuple[str, str, Any]]:
    path = config or DEFAULT_FILE
    if config is None and not path.is_file():
        return
    try:
        content = _parsed(read_text(path), str(path)) or {}
    except (OSError, InputError) as error:
        raise UsageError(f"{path}: {getattr(error, 'strerror', error)}") from None
    if not isinstance(content, dict):
        raise UsageError(f"{path}: expected lines of the form `setting: value`")
    for name, value in content.items():
        if isinstance(value, dict):
            entries = [(f"{name}.{inner}", inner_value) for inner, inner_value in value.items()]
        else:
            is_empty_section = value in _EMPTY and any(key.startswith(f"{name.lower()}.") for key in _FIELDS)
            entries = [] if is_empty_section else [(name, value)]
        for written, entry in entries:
            key = _known(written, str(path))
            yield str(path), key, _beside(path.parent, entry) if _is_location(key) else entry


def _is_location(key: str) -> bool:
    return key in _LOCATIONS or Path in (_FIELDS[key].annotation, *get_args(_FIELDS[key].annotation))


def _beside(folder: Path, value: Any) -> Any:
    """Paths in a file are relative to that file, so that a scheduled run finds them from any folder."""
    if isinstance(value, list):
        return [_beside(folder, item) for item in value]
    if isinstance(value, dict):
        return {key: _beside(folder, item) if key == "path" else item for key, item in value.items()}
    if not isinstance(value, str) or value in _EMPTY or "://" in value:
        return value
    return str(folder / Path(value).expanduser())


def _from_environment() -> Iterator[tuple[str, str, Any]]:
    keys = {key.replace(".", "_"): key for key in _FIELDS}
    for variable, value in sorted(os.environ.items()):
        if not variable.startswith(_PREFIX):
            continue
        name = variable.removeprefix(_PREFIX).lower().replace("__", "_")
        if name in keys:
            yield variable, keys[name], value
        # Other programs may use the prefix too, so only a near miss is taken for a mistake.
        elif close := difflib.get_close_matches(name, keys, n=1, cutoff=0.8):
            raise UsageError(f"{variable}: there is no such setting; did you mean {_PREFIX}{close[0].upper()}?")


def _from_overrides(overrides: Sequence[str]) -> Iterator[tuple[str, str, Any]]:
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise UsageError("--set: write key=value, as in --set extract.max_pages=5000")
        yield "--set", key, value.strip()
