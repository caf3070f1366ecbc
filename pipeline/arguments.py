"""Checks the arguments of the API's functions against their annotations."""

import inspect
import os
from collections.abc import Callable, Iterable
from functools import cache, wraps
from numbers import Integral
from typing import Annotated, Any, ParamSpec, TypeAlias, TypeVar, get_args

from pydantic import BeforeValidator, Field, GetPydanticSchema, PlainValidator, TypeAdapter, ValidationError

from citedb.errors import UsageError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Parameters = ParamSpec("_Parameters")


def _text(value: object) -> str:
    """A whole number stands for its digits, and a path for its name."""
    if isinstance(value, bool) or not isinstance(value, str | Integral | os.PathLike):
        raise ValueError(f"should be text or a whole number, not {type(value).__name__}")
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _path(value: object) -> str:
    path = os.fsdecode(value) if isinstance(value, str | os.PathLike) else ""
    if not path or "\0" in path:
        raise ValueError("should be a path")
    return path


Text: TypeAlias = Annotated[str | int, PlainValidator(_text)]
StrPath: TypeAlias = Annotated[str | os.PathLike[str], PlainValidator(_path)]
Count: TypeAlias = Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_text)]
Several: TypeAlias = Annotated[
    Iterable[_Item], GetPydanticSchema(lambda kind, handler: handler.generate_schema(list[get_args(kind)[0]]))  # type: ignore[misc]
]
"""Any iterable but a string or a mapping. It arrives as a list."""


def checked(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Unlike pydantic's `validate_call`, this builds nothing at import and needs no import of the result's type."""
    signature = inspect.signature(function)

    @cache
    def adapter(name: str) -> TypeAdapter[Any]:
        return TypeAdapter(signature.parameters[name].annotation, config={"arbitrary_types_allowed": True})

    @wraps(function)
    def call(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        try:
            given = signature.bind(*arguments, **options)
        except TypeError as error:
            raise UsageError(f"{function.__name__}: {error}") from None
        for name, value in given.arguments.items():
            try:
                given.arguments[name] = adapter(name).validate_python(value)
            except ValidationError as error:
                raise UsageError(f"{function.__name__}: `{name}` {_expected(error)}") from None
        return function(*given.args, **given.kwargs)

    return call


def _expected(error: ValidationError) -> str:
    """Never repeats the value, which may hold a password. Of a union's members, those that fitted furthest speak."""
    faults = error.errors()
    depth = max(len(fault["loc"]) for fault in faults)
    deepest = [fault for fault in faults if len(fault["loc"]) == depth]
    wishes = dict.fromkeys(fault["msg"].removeprefix("Value error, ").removeprefix("Input ") for fault in deepest)
    is_of_item = any(isinstance(place, int) for place in deepest[0]["loc"])
    return ("has an item that " if is_of_item else "") + ", or ".join(wishes)
