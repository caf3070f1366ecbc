"""Dear answers, kept until the database changes."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from sqlalchemy import Connection

from citedb.store.read.browsing_lists import edition

_Answer = TypeVar("_Answer")
_MOST_KEPT = 128


class Remembered:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._lock = Lock()

    def get(self, connection: Connection, function: Callable[..., _Answer], *arguments: Hashable) -> _Answer:
        """`function(connection, *arguments)`. Callers must not change the result."""
        key = edition(connection), function, arguments
        answer: _Answer | None = self._answers.get(key)
        if answer is None:
            answer = function(connection, *arguments)
        with self._lock:
            self._answers.pop(key, None)
            self._answers[key] = answer
            if len(self._answers) > _MOST_KEPT:
                del self._answers[next(iter(self._answers))]
        return answer
