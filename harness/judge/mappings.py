"""Reads a source map (ECMA-426): from a place in a built file to the place it came from."""

import json
import string
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
VALUE_OF = {digit: value for value, digit in enumerate(DIGITS)}
MORE = 32  # a digit's bit for "another follows"


class Mapping(NamedTuple):
    """Lines and columns count from 0. `text` is the whole source, if the map has it."""

    source: str
    line: int
    column: int
    name: str | None
    text: str | None


Segments = list[tuple[int, Mapping | None]]  # one built line's, by column


class SourceMap:
    def __init__(self, document: bytes) -> None:
        """Raises ValueError if it is damaged."""
        self.lines: dict[int, Segments] = {}
        try:
            self._add(json.loads(document), 0, 0)
        except (LookupError, TypeError, AttributeError, RecursionError) as error:
            raise ValueError("not a source map") from error
        for segments in self.lines.values():
            segments.sort(key=_column)

    def at(self, line: int, column: int) -> tuple[int, Mapping | None]:
        """The segment that covers a place, and the column where it starts."""
        segments = self.lines.get(line, [])
        after = bisect_right(segments, column, key=_column)
        return segments[after - 1] if after else (0, None)

    def _add(self, document: dict[str, Any], first_line: int, first_column: int) -> None:
        if "sections" in document:
            for section in document["sections"]:
                offset = section["offset"]
                self._add(section["map"], first_line + offset["line"], offset["column"])
            return
        root = (document.get("sourceRoot") or "").removesuffix("/")
        sources = [f"{root}/{name}" if root else str(name) for name in document["sources"]]
        names = [str(name) for name in document.get("names") or ()]
        contents = enumerate(document.get("sourcesContent") or ())
        texts = {i: text for i, text in contents if isinstance(text, str)}
        numbers = cache(lambda segment: tuple(_numbers(segment)))  # most segments recur
        source = line = column = name = 0
        for i, group in enumerate(document["mappings"].split(";")):
            segments = self.lines.setdefault(first_line + i, [])
            built_column = 0 if i else first_column
            for steps in map(numbers, filter(None, group.split(","))):
                built_column += steps[0]
                if len(steps) == 1:
                    segments.append((built_column, None))
                    continue
                source, line, column = source + steps[1], line + steps[2], column + steps[3]
                is_named = len(steps) > 4
                if is_named:
                    name += steps[4]
                if source < 0 or line < 0 or column < 0 or name < 0:
                    raise ValueError("a mapping is out of range")
                known_as = names[name] if is_named else None
                mapping = Mapping(sources[source], line, column, known_as, texts.get(source))
                segments.append((built_column, mapping))


def _column(segment: tuple[int, Mapping | None]) -> int:
    return segment[0]


def _numbers(segment: str) -> Iterator[int]:
    """Base 64, five bits a digit, lowest first, with the sign in the lowest bit."""
    number = shift = 0
    for digit in segment:
        number += VALUE_OF[digit] % MORE << shift
        shift += 5
        if VALUE_OF[digit] < MORE:
            yield -(number >> 1) if number & 1 else number >> 1
            number = shift = 0
    if shift:
        raise ValueError("a number is cut short")
