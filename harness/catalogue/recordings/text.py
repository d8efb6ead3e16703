"""Frame times from text: a column of a CSV such as PresentMon writes, or else a plain list."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from itertools import chain, compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.catalogue.recordings.captures import Table, from_table, time_columns, wanted_columns
from harness.catalogue.recordings.lists import (
    HEADER_WITHIN_LINES,
    UNIT_ROWS,
    is_comment,
    read_list,
    split,
)
from harness.catalogue.recordings.numbers import numeral
from harness.catalogue.recordings.opening import opened
from harness.catalogue.recordings.recording import Recording, key
from harness.catalogue.recordings.sources import Source
from harness.catalogue.recordings.summaries import find_summaries, is_total, kind_of
from harness.errors import InputError

LIMIT_MB = 1000
DELIMITERS = ",;\t| "
SOURCE_COLUMNS = {
    "application": "application",
    "processname": "application",
    "processid": "process_id",
    "swapchainaddress": "swap_chain",
}


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    time: int  # the index of the preferred column of times


def read_text(path: Path, column: str | None, process: str | None) -> Recording:
    with opened(path, LIMIT_MB) as file:
        lines = io.TextIOWrapper(file, encoding="utf-8", errors="replace")
        top = list(islice(lines, HEADER_WITHIN_LINES))
        try:
            if header := _find_header(top, time_columns(column)):
                table = _read_table(chain(top[header.line :], lines), header, column, path)
                return from_table(table, column, process)
            return read_list(chain(top, lines), column, path)
        except csv.Error as error:
            raise InputError(f"{path} is not a well-formed CSV file: {error}") from None


def _find_header(top: list[str], wanted: list[str]) -> Header | None:
    """The widest row that names a wanted column; a title may name one too."""
    found = []
    for number, line in enumerate(top, 1):
        for delimiter in DELIMITERS:
            names = [cell.strip() for cell in split(line, delimiter)]
            keys = [key(name) for name in names]
            times = [keys.index(name) for name in wanted if name in keys]
            if times and _width(names) > 1 and _heads_numbers(top[number:], delimiter):
                found.append(Header(number, delimiter, names, times[0]))
    return max(found, key=lambda h: (h.delimiter != " ", _width(h.names)), default=None)


def _width(names: list[str]) -> int:
    """An unnamed index is a column. The unit in "Frame time, ms" is none."""
    named = [name for name in names if name and not re.fullmatch(r"(in )?ms", name, re.IGNORECASE)]
    return len(named) + (names[0] == "")


def _heads_numbers(below: list[str], delimiter: str) -> bool:
    rows = (split(line.strip("\n"), delimiter) for line in below if not is_comment(line))
    return any(len(row) > 1 and any(numeral(cell.strip()) for cell in row) for row in rows)


def _read_table(lines: Iterator[str], header: Header, column: str | None, path: Path) -> Table:
    keys = [key(name) for name in header.names]
    if keys.count(keys[header.time]) > 1:
        raise InputError(f"{path}:{header.line}: two columns are named {keys[header.time]}")
    columns: dict[int, list[str]] = {
        keys.index(name): [] for name in wanted_columns(column) if name in keys
    }
    owners = {part: keys.index(name) for name, part in SOURCE_COLUMNS.items() if name in keys}
    label = 1 if header.time == 0 else 0
    source_ids: dict[tuple[str, ...], int] = {}
    numbers, source_of_row, kinds = array("q"), array("q"), bytearray()
    for number, row in _rows(lines, header, path):
        for index, cells in columns.items():
            cells.append(row[index].strip())
        source = tuple([row[index].strip().lower() for index in owners.values()])
        source_of_row.append(source_ids.setdefault(source, len(source_ids)))
        kinds.append(kind_of(row[label].strip()))
        numbers.append(number)

    is_frame = ~find_summaries(np.frombuffer(kinds, dtype=np.uint8))
    notes = []
    if summaries := list(compress(numbers, ~is_frame)):
        notes.append(f"left out {len(summaries)} as summary rows, from line {summaries[0]}")
    return Table(
        path,
        place=f"{path}:",
        names=dict(zip(keys, header.names, strict=True)),
        cells={keys[index]: list(compress(cells, is_frame)) for index, cells in columns.items()},
        lines=np.asarray(numbers)[is_frame],
        sources=[Source(**dict(zip(owners, source, strict=True))) for source in source_ids],
        source_of_row=np.asarray(source_of_row)[is_frame],
        is_capture=bool(owners),
        notes=notes,
    )


def _rows(lines: Iterator[str], header: Header, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells, without comments, totals and repeats of the header."""
    width = len(header.names)
    headings = {header.names[header.time].lower(), *UNIT_ROWS}
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    for row in reader:
        number = header.line + reader.line_num
        first = next(filter(None, map(str.strip, row)), "")
        if not first or is_comment(first) or is_total(first):
            continue
        if len(row) <= header.time:
            raise InputError(f"{path}:{number}: the row ends before its frame time")
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"{path}:{number}: the row has more cells than the header. "
                "A decimal comma needs quotes, or another separator such as ;"
            )
        if row[header.time].strip().lower() not in headings:
            yield number, row + [""] * (width - len(row))
