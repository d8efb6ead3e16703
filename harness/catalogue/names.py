"""How schedulers and workloads are written on a command line: `name:option=value:...`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from harness.errors import InputError


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


def split_list(names: str | Iterable[str]) -> list[str]:
    parts = _split_at_commas(names) if isinstance(names, str) else map(str, names)
    if found := [part.strip() for part in parts if part.strip()]:
        return found
    raise InputError("a list of schedulers or workloads is empty")


def _split_at_commas(text: str) -> list[str]:
    """A comma in the name of a file that exists is part of that name."""
    pieces, parts = text.split(","), []
    while pieces:
        joinable = range(len(pieces), 1, -1)
        count = next((n for n in joinable if _is_path_with_comma(",".join(pieces[:n]))), 1)
        parts.append(",".join(pieces[:count]))
        del pieces[:count]
    return parts


def _is_path_with_comma(text: str) -> bool:
    """All of its commas are in the path, so none separates an option from the next name."""
    path, _ = split_options(text.strip())
    # Path.exists raises on a name that is too long, as a list of names can be.
    return path.count(",") == text.count(",") and os.path.exists(path)  # noqa: PTH110


def split_options(text: str) -> tuple[str, dict[str, str]]:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(
            f"{text!a} is not valid UTF-8, so results cannot name it; rename the file"
        ) from None
    name, *pieces = re.split(r":(\w+)=", text)
    return name, {key.lower(): value for key, value in zip(pieces[::2], pieces[1::2], strict=True)}


def join_options(name: str, options: dict[str, str]) -> str:
    return name + "".join(f":{key}={value}" for key, value in options.items())


def distinct(items: Sequence[T]) -> list[T]:
    return list({item.name: item for item in items}.values())


def numbered(items: Sequence[T]) -> list[T]:
    """Repeats get names of their own, so that a thing can be measured against itself."""
    seen: Counter[str] = Counter()
    renamed = []
    for item in items:
        seen[item.name] += 1
        if seen[item.name] > 1:
            item = replace(item, name=f"{item.name}#{seen[item.name]}")  # type: ignore[type-var]
        renamed.append(item)
    return renamed
