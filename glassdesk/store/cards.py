"""Records as the JSON that the store keeps them in."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

Record = TypeVar("Record")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object, kind: Any = None) -> str:
    return _adapter(kind or type(record)).dump_json(record).decode()  # type: ignore[arg-type]


def from_json(kind: type[Record], text: str) -> Record:
    return _adapter(kind).validate_json(text)  # type: ignore[arg-type]
