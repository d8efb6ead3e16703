"""JSON text to typed records and back, with errors that say where and what."""

import functools
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from harness.study.errors import InputError

T = TypeVar("T")
_adapter = functools.cache(TypeAdapter)


def parse(kind: type[T], text: str | bytes, where: str) -> T:
    try:
        value: T = _adapter(kind).validate_json(text)  # type: ignore[arg-type]
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"{where}: {place and place + ': '}{problem['msg']}") from None
    return value


def dump(value: Any, indent: int | None = None) -> bytes:
    """Infinity, which JSON lacks, is written as null."""
    return _adapter(Any).dump_json(value, indent=indent) + b"\n"
