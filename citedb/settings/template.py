"""The text of config.yaml."""

from collections.abc import Iterator

import orjson
from pydantic import BaseModel

from citedb.settings.root import Settings

_HEAD = """\
# Every setting of citedb, with its default. Paths are relative to this file.
# CITEDB_* variables override it (CITEDB_EXTRACT_MAX_PAGES=5000), and --set overrides those (extract.max_pages=5000).
"""


def default_config() -> str:
    return "\n".join([_HEAD, *_lines(Settings(), "")]) + "\n"


def _lines(section: BaseModel, indent: str) -> Iterator[str]:
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from ("", f"# {field.description}", f"{name}:", *_lines(value, "  "))
        else:
            yield from (f"{indent}# {line}" for line in (field.description or "").splitlines())
            yield f"{indent}{name}: {'' if value is None else orjson.dumps(value, default=str).decode()}".rstrip()
