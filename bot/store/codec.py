"""Frozen values to and from the JSON that is stored."""

from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

T = TypeVar("T")


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(value: object) -> Any:
    return _adapter(cast(Any, type(value))).dump_python(value, mode="json")


def decode(kind: type[T], data: Any) -> T:
    return cast(T, _adapter(cast(Any, kind)).validate_python(data))
