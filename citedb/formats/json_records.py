"""Finds the records in JSON: lists, single objects and the replies of APIs, one document after another."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TextIO, TypeVar

from citedb.formats.checked import TOO_LARGE
from citedb.formats.entry import Problem
from citedb.formats.json_dialects import dialect_of, is_csl
from citedb.formats.window import Window
from citedb.records import Fields

_HOLDERS = re.compile(
    "message|items|results?|resultList|data|papers|recommendedPapers|cit(?:ing|ed)Paper|studies|hits?|info|attributes"
    "|search-results|entry|entries|works|records|articles|publications|references|response|docs|[0-9]+"
)
"""The keys under which replies keep their records. PubMed keeps each under its number."""
_TELLING = frozenset(("title", "Title", "DOI", "doi", "PMID"))
_OF_A_WORK = frozenset(("author", "authors", "DOI", "doi", "PMID"))
_DECODER = json.JSONDecoder(strict=False)
_VALUE = re.compile(r"[^\s,\ufeff]")
_KEY = re.compile(r'[\s,]*+"([^"\\]*+)"\s*+:\s*+')
_LIST_OF_OBJECTS = re.compile(r"\[\s*+[{\]]")
_OPENING = re.compile(r'\{[ \t\n]{0,80}"[\w-]{1,40}"|')
_NEXT_LINE, _NEXT_DOCUMENT = re.compile(r"\n"), re.compile(r"\n[\[{]")
_REOPENED = '{"":0'
_LOOKAHEAD = 256
_Parsed = TypeVar("_Parsed")


class Found(NamedTuple):
    line: int
    value: Any


class _Wrapper(NamedTuple):
    """The objects around a list of records, up to its opening bracket."""

    members: Fields
    depth: int
    end: int


def is_record(item: object) -> bool:
    return isinstance(item, dict) and (not _TELLING.isdisjoint(item) or is_csl(item) or dialect_of(item) is not None)


def _is_work(item: Fields) -> bool:
    """A title alone may be that of a list."""
    return is_csl(item) or not _OF_A_WORK.isdisjoint(item) or dialect_of(item) is not None


def records_in(line: int, value: object) -> Iterator[Found | Problem]:
    """The value itself, unless it is a wrapper."""
    if isinstance(value, dict) and not _is_work(value) and any(_holds(value, key) for key in value):
        return _within(line, value)
    return iter([Found(line, value)])


def _may_hold(members: Fields, key: str, is_list: bool) -> bool:
    return bool(_HOLDERS.fullmatch(key)) and ("title" not in members or (is_list and key != "references"))


def _holds(members: Fields, key: str, depth: int = 4) -> bool:
    value = members[key]
    if not depth or not _may_hold(members, key, isinstance(value, list)):
        return False
    if isinstance(value, dict):
        return is_record(value) or any(_holds(value, inner, depth - 1) for inner in value)
    return isinstance(value, list) and all(isinstance(item, dict) for item in value[:1])


def _within(line: int, members: Fields) -> Iterator[Found | Problem]:
    for key, value in members.items():
        if _holds(members, key):
            for item in value if isinstance(value, list) else [value]:
                yield from records_in(line, item)
        elif isinstance(value, list) and any(map(is_record, value[:1])):
            yield Problem(line, f"the records under {json.dumps(key[:60])} were not read")


def streamed_records(stream: TextIO) -> Iterator[Found | Problem]:
    window = Window(stream)
    window.grow()
    open_lists: list[int] = []  # For each, the number of objects that close after it.
    while window.seek(_VALUE):
        line, sign = window.line, window.text[window.start]
        try:
            if sign == "[":
                window.advance(window.start + 1)
                open_lists.append(0)
            elif sign == "]":
                window.advance(window.start + 1)
                for _ in range(open_lists.pop() if open_lists else 0):
                    yield from _within(window.line, _take(window, _rest_of_object))
            elif sign == "{" and not open_lists and (wrapper := _wrapper_ahead(window)):
                window.advance(wrapper.end)
                open_lists.append(wrapper.depth)
                yield from _within(line, wrapper.members)
            elif sign not in '{"' and not open_lists:
                remark = window.text[window.start : window.start + 60].partition("\n")[0]
                if not remark.startswith("```"):
                    yield Problem(line, f"this text is not JSON and was not read: {json.dumps(remark)}")
                if not window.seek(_NEXT_LINE if remark.startswith("```") else _NEXT_DOCUMENT, skip=1):
                    return
            else:
                yield from records_in(line, _take(window, _DECODER.raw_decode))
        except (ValueError, RecursionError) as error:
            cause = f"not valid JSON: {getattr(error, 'msg', 'too deep or too long a value')}"
            problem = Problem(window.line, TOO_LARGE if _cut_short(error) and window.is_full else cause)
            if not window.seek(_next_item(window), skip=1):
                yield problem._replace(cause=f"{problem.cause}; nothing after this was read")
                return
            yield problem
    if open_lists:
        yield Problem(window.line, "the file ends before its list does")


def _take(window: Window, parse: Callable[[str, int], tuple[Any, int]]) -> Any:
    value, end = _parsed(window, parse)
    window.advance(end)
    return value


def _parsed(window: Window, parse: Callable[[str, int], _Parsed]) -> _Parsed:
    while True:
        try:
            return parse(window.text, window.start)
        except ValueError as error:
            if not (_cut_short(error) and window.grow()):
                raise


def _rest_of_object(text: str, start: int) -> tuple[Fields, int]:
    members, end = _DECODER.raw_decode(_REOPENED + text[start:])
    return members, start + end - len(_REOPENED)


def _wrapper_ahead(window: Window) -> _Wrapper | None:
    with suppress(ValueError):
        return _parsed(window, _wrapper)
    return None


def _wrapper(text: str, start: int, depth: int = 1) -> _Wrapper | None:
    members: Fields = {}
    position = start + 1
    while not _is_work(members) and (key := _KEY.match(text, position)):
        name, position = key[1], key.end()
        if _may_hold(members, name, is_list=True) and _LIST_OF_OBJECTS.match(text, position):
            return _Wrapper(members, depth, position + 1)
        is_holder = depth < 5 and _may_hold(members, name, is_list=False) and text.startswith("{", position)
        if is_holder and (inner := _wrapper(text, position, depth + 1)):
            return inner._replace(members=members | inner.members)
        members[name], position = _DECODER.raw_decode(text, position)
    if len(text) - position < _LOOKAHEAD:
        raise json.JSONDecodeError("Unterminated object", "", 0)
    return None


def _cut_short(error: Exception) -> bool:
    return isinstance(error, json.JSONDecodeError) and (len(error.doc) - error.pos < 16 or "Unterminated" in error.msg)


def _next_item(window: Window) -> re.Pattern[str]:
    """After a broken item, the next one is known by the same indentation or else the same first key."""
    _, newline, indent = window.text[max(0, window.start - 80) : window.start].rpartition("\n")
    if (newline or (window.line == 1 and window.start == 0)) and not indent.strip():
        return re.compile(rf"(?<=\n{indent})\{{")
    opening = _OPENING.match(window.text, window.start)
    return re.compile(re.escape(opening[0] if opening and opening[0] else "{"))
