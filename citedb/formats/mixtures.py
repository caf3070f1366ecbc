"""Files into which exports of several formats were pasted."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import TextIO

from citedb.formats.detect import OPENINGS
from citedb.formats.window import Window, pieces

_ANY_OPENING = re.compile("\n\ufeff?(?:" + "|".join(f"(?P<{name}>{sign})" for name, sign in OPENINGS.items()) + ")")
_UP_TO_CLOSING = re.compile(r"(?s:.*)\nE[RF]\b.*")
_UP_TO_BLANK_LINE = re.compile(r"(?s:.*)\n[ \t]*(?=\n|\Z)")


def parts_of(stream: TextIO, format: str) -> Iterator[tuple[str, TextIO]]:
    """Each format in the file, with a text in which the others' lines are blank, so that lines keep their numbers."""
    if format not in (*OPENINGS, "csv") or not _holds_other_than(format, stream):
        yield format, stream
        return
    with ExitStack() as stack:
        copies: dict[str, TextIO] = {}
        n_written: dict[str, int] = {}
        n_lines = 0
        for name, text in _stretches(stream, format):
            if text is None:
                stream.seek(0)
                yield format, stream
                return
            if name not in copies:
                copies[name] = stack.enter_context(TemporaryFile("w+", encoding="utf-8", errors="replace"))
            copies[name].write("\n" * (n_lines - n_written.get(name, 0)) + text)
            n_written[name] = n_lines = n_lines + text.count("\n")
        for name, copy in copies.items():
            copy.seek(0)
            yield name, copy


def _holds_other_than(format: str, stream: TextIO) -> bool:
    others = "|".join(sign for name, sign in OPENINGS.items() if name != format)
    found = Window(stream).seek(re.compile(f"\n\ufeff?(?:{others})"))
    stream.seek(0)
    return bool(found)


def _stretches(stream: TextIO, format: str) -> Iterator[tuple[str, str | None]]:
    """A note may quote an entry of another format, so within an entry it takes two of them to change the format.

    None stands for giving up: at a stretch that is too long, or at a table whose cells hold such entries.
    """
    held = ""
    quoted_at = 0
    for _, text in pieces(stream, _ANY_OPENING):
        if text is None:
            yield format, None
            return
        name = opening.lastgroup if (opening := _ANY_OPENING.match(text)) else None
        end = None if name is None else len(held) if name == format else _end_of_entry(held, format)
        if name and (end is not None or quoted_at):
            end = quoted_at if end is None else end
            yield format, held[:end]
            held, format, quoted_at = held[end:], name, 0
        elif name and format == "csv":
            yield format, None
            return
        elif name:
            quoted_at = len(held)
        held += text
    yield format, held


def _end_of_entry(text: str, format: str) -> int | None:
    if format == "csv":
        return None if text.count('"') % 2 else len(text)
    if format == "bibtex":
        return None if text.count("{") > text.count("}") else text.rfind("}") + 1
    found = (_UP_TO_CLOSING if format in ("ris", "wos") else _UP_TO_BLANK_LINE).match(text)
    return found.end() if found else len(text) if format not in ("ris", "wos") else None
