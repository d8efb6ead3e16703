"""Frame times from text: one number a line, or a column of a CSV such as PresentMon writes."""

import csv
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harness.catalogue.recordings.numbers import numeral, to_milliseconds
from harness.core.frame import Array
from harness.errors import InputError
from harness.files import require_size

LIMIT_MB = 1000
HEADER_WITHIN_LINES = 200
DELIMITERS = ",;\t| "
# In order of preference: time spent working, and failing that, the interval between frames.
TIME_COLUMNS = ("cpubusy", "mscpubusy", "msbetweenpresents", "frametime", "frametimems", "framems")
PROCESS_COLUMNS = ("application", "processname", "processid")
BLANKS = frozenset({"", "na", "n/a", "nan", "null", "-"})
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|avg|mean|median)\b:?", re.IGNORECASE)

Column = tuple[list[str], "array[int]"]  # cells, and the line that each is on


class Header(NamedTuple):
    line: int
    delimiter: str
    keys: list[str]
    time: int


def read_table(path: Path, column: str | None, process: str | None) -> Array:
    require_size(path, LIMIT_MB)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        top = list(islice(file, HEADER_WITHIN_LINES))
        if any("\0" in line for line in top):
            raise InputError(f"{path} is not UTF-8 text; save it as CSV in UTF-8")
        try:
            if header := _find_header(top, [_key(column)] if column else list(TIME_COLUMNS)):
                by_process = _read_rows(chain(top[header.line :], file), header, path)
                return to_milliseconds(*_choose(by_process, process, path), path)
            return to_milliseconds(*_read_list(top, file, column, path), path)
        except csv.Error as error:
            raise InputError(f"{path} is not a well-formed CSV file: {error}") from None


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _is_comment(text: str) -> bool:
    return text.lstrip(' "').startswith(("#", "//"))


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(top: list[str], wanted: list[str]) -> Header | None:
    """The widest row that names a wanted column; a title may name one too."""
    found = []
    for number, line in enumerate(top, 1):
        for delimiter in DELIMITERS:
            keys = [_key(cell) for cell in _split(line, delimiter)]
            names = [name for name in wanted if name in keys]
            if names and sum(map(bool, keys)) > 1 and _heads_numbers(top[number:], delimiter):
                found.append(Header(number, delimiter, keys, keys.index(names[0])))
    return max(found, key=lambda h: (h.delimiter != " ", sum(map(bool, h.keys))), default=None)


def _heads_numbers(below: list[str], delimiter: str) -> bool:
    rows = (_split(line.strip("\n"), delimiter) for line in below if not _is_comment(line))
    return any(len(row) > 1 and any(numeral(cell.strip()) for cell in row) for row in rows)


def _read_rows(lines: Iterator[str], header: Header, path: Path) -> dict[tuple[str, ...], Column]:
    keys, width = header.keys, len(header.keys)
    if keys.count(keys[header.time]) > 1:
        raise InputError(f"{path}:{header.line}: two columns are named {keys[header.time]}")
    owners = [keys.index(name) for name in PROCESS_COLUMNS if name in keys]
    columns: dict[tuple[str, ...], Column] = defaultdict(lambda: ([], array("q")))
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    for row in reader:
        line = header.line + reader.line_num
        first = next((text for cell in row if (text := cell.strip())), "")
        if not first or _is_comment(first) or _SUMMARY.fullmatch(first):
            continue
        if len(row) <= header.time:
            raise InputError(f"{path}:{line}: the row ends before its frame time")
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"{path}:{line}: the row has more cells than the header. "
                "A decimal comma needs quotes, or another separator such as ;"
            )
        cell = row[header.time].strip()
        if cell[:1].isdigit() or (cell.lower() not in BLANKS and _key(cell) != keys[header.time]):
            cells, numbers = columns[
                tuple(c.strip().lower() for i in owners for c in row[i : i + 1])
            ]
            cells.append(cell)
            numbers.append(line)
    return columns


def _choose(columns: dict[tuple[str, ...], Column], process: str | None, path: Path) -> Column:
    wanted = {process.lower(), f"{process.lower()}.exe"} if process else None
    chosen = [key for key in columns if not (wanted and key) or wanted & set(key)]
    if len(chosen) == 1 or not columns:
        return columns[chosen[0] if chosen else ()]
    counts = ", ".join(
        f"{' '.join(key)} ({len(c[0])} frames)" for key, c in islice(columns.items(), 20)
    )
    problem = "has frames of several processes" if chosen else f"has no process '{process}'"
    raise InputError(f"{path} {problem}; choose with --process, by name or id: {counts}")


def _read_list(top: list[str], rest: Iterator[str], column: str | None, path: Path) -> Column:
    """Lines of words above the first number are a title."""
    cells: list[str] = []
    numbers, title = array("q"), ""
    for number, line in enumerate(chain(top, rest), 1):
        cell = line.strip().strip(",;|").strip().strip('"').strip()
        if cell.lower() in BLANKS or _is_comment(cell) or cell == title:
            continue
        if cells or numeral(cell):
            cells.append(cell)
            numbers.append(number)
        elif number > HEADER_WITHIN_LINES or re.search(r"[,;\t|]\s*\"?[\d.]+\"?([,;\t|]|$)", cell):
            raise _no_column(path, column, title or cell)
        elif re.match(r"[\d.,]+\S*$", cell) and not re.fullmatch(r"\d+([-/.])\d+\1\d+", cell):
            raise InputError(f"{path}:{number}: '{cell[:40]}' is not a frame time")
        else:
            title = cell
    pairs = [cell.split(",") for cell in cells[:HEADER_WITHIN_LINES]]
    if pairs and all(len(pair) > 1 and pair[0].isdigit() for pair in pairs):
        counts_up = len(pairs) > 2 and np.all(np.diff([float(pair[0]) for pair in pairs]) > 0)
        if counts_up or re.fullmatch(r'"?\w+"?,"?\w+"?', title):
            raise _no_column(path, column, title or cells[0])
    if column and _key(column) != _key(title):
        raise _no_column(path, column, title)
    if re.search(r"\bfps\b|timestamp", title, re.IGNORECASE) and len(title.split()) == 1:
        raise InputError(f"{path} holds '{title}', and a recording needs each frame's time in ms")
    return cells, numbers


def _no_column(path: Path, column: str | None, header: str) -> InputError:
    problem = f"has no column '{column}'" if column else "has no column that is known to hold times"
    return InputError(f"{path} {problem}; name one with --column. Its header: {header[:400]}")
