"""How schedulers and workloads are written on a command line: `name:option=value:...`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from harness.errors import InputError


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def split_list(names: str | Iterable[str]) -> list[str]:
    parts = names.split(",") if isinstance(names, str) else map(str, names)
    if found := [part.strip() for part in parts if part.strip()]:
        return found
    raise InputError("a list of schedulers or workloads is empty")


def split_options(text: str) -> tuple[str, dict[str, str]]:
    name, *pieces = re.split(r":(\w+)=", text)
    return name, {key.lower(): value for key, value in zip(pieces[::2], pieces[1::2], strict=True)}


def join_options(name: str, options: dict[str, str]) -> str:
    return name + "".join(f":{key}={value}" for key, value in options.items())


def distinct(items: Sequence[T]) -> list[T]:
    return list({item.name: item for item in items}.values())


def numbered(items: Sequence[T]) -> list[T]:
    """Repeats get names of their own, so that a thing can be measured against itself."""
    names = [item.name for item in items]
    return [
        replace(item, name=f"{item.name}#{count}") if count > 1 else item  # type: ignore[type-var]
        for index, item in enumerate(items)
        for count in [names[: index + 1].count(item.name)]
    ]
