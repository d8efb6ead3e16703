"""Recordings in JSON: a Chrome trace, a CapFrameX capture, or a list of numbers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import ijson
import numpy as np

from harness.catalogue.recordings import opening
from harness.catalogue.recordings.captures import Table, from_table, no_column, wanted_columns
from harness.catalogue.recordings.checks import check_no_total
from harness.catalogue.recordings.numbers import to_times
from harness.catalogue.recordings.recording import Recording, key
from harness.catalogue.recordings.sources import Source
from harness.catalogue.recordings.trace import read_trace
from harness.errors import InputError

OTHER_PROFILES = {"threads": "a Firefox profile", "nodes": "a JavaScript CPU profile"}


def read_document(path: Path, column: str | None, process: str | None) -> Recording:
    try:
        return _read(path, column, process)
    except (ijson.JSONError, UnicodeError) as error:
        reason = str(error).splitlines()[0][:80]
        raise InputError(f"{path} is not a whole JSON document in UTF-8: {reason}") from None


def _read(path: Path, column: str | None, process: str | None) -> Recording:
    for prefix, event, value in _stream(ijson.parse, path):
        if prefix == "item" and event in ("number", "string", "null"):
            return _read_list(path)
        if event != "map_key":
            continue
        if prefix == "item" and value in ("ph", "pid"):
            return read_trace(_stream(ijson.items, path, "item"), process, path)
        if prefix == "" and value == "traceEvents":
            return read_trace(_stream(ijson.items, path, "traceEvents.item"), process, path)
        if prefix == "Runs.item" and value == "CaptureData":
            return from_table(_capframex_table(path, column), column, process)
        if prefix == "" and value in OTHER_PROFILES:
            raise InputError(
                f"{path} looks like {OTHER_PROFILES[value]}, which cannot be replayed. "
                f"{opening.RECORD_IN_CHROME}"
            )
    raise InputError(
        f"{path} is JSON with no frames: it is not a Chrome trace, a CapFrameX capture "
        "or a list of numbers"
    )


def _stream(parser: Any, path: Path, *prefix: str) -> Iterator[Any]:
    with opening.opened(path, opening.LARGEST_MB) as file:
        yield from parser(file, *prefix)


def _cell(value: Any) -> str:
    return "" if value is None else str(value)


def _read_list(path: Path) -> Recording:
    cells = [_cell(value) for value in _stream(ijson.items, path, "item")]
    place = f"{path}, entry "
    times = to_times(cells, range(1, len(cells) + 1), place)
    check_no_total(times, f"{place}{len(cells)}")
    return Recording(times, ["a JSON list"])


def _capframex_table(path: Path, column: str | None) -> Table:
    """Each run holds a list for each of PresentMon's columns. The runs are joined."""
    wanted = wanted_columns(column)
    names: dict[str, str] = {}
    cells: dict[str, list[str]] = defaultdict(list)
    for name, values in _stream(ijson.kvitems, path, "Runs.item.CaptureData"):
        if isinstance(values, list) and values:
            names[key(name)] = name
            if key(name) in wanted:
                cells[key(name)] += map(_cell, values)
    if not cells:
        raise no_column(path, column, ", ".join(names.values()))
    if len(lengths := {len(values) for values in cells.values()}) > 1:
        raise InputError(f"{path}: {', '.join(names[k] for k in cells)} differ in length")
    count = lengths.pop()
    application = "".join(map(_cell, islice(_stream(ijson.items, path, "Info.ProcessName"), 1)))
    return Table(
        path,
        place=f"{path}, frame ",
        names=names,
        cells=cells,
        lines=np.arange(1, count + 1),
        sources=[Source(application)],
        source_of_row=np.zeros(count, dtype=np.int64),
        is_capture=True,
    )
