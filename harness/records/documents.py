"""JSON text to typed records, with errors that say where and what."""

import functools
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from harness.errors import InputError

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
