"""Recorded frame times, in ms: a list of numbers, a CSV capture, or a Chrome trace."""

from pathlib import Path

import numpy as np

from harness.catalogue.recordings.table import read_table
from harness.catalogue.recordings.trace import read_trace
from harness.core.frame import Array
from harness.errors import InputError

PLAUSIBLE_MEDIAN_MS = 0.05, 1000.0


def read_recording(
    path: Path, column: str | None = None, process: str | None = None, scale: float | None = None
) -> Array:
    is_trace = path.suffix.lower() in (".json", ".gz")
    times_ms = read_trace(path, process) if is_trace else read_table(path, column, process)
    if len(times_ms) == 0:
        raise InputError(f"{path} holds no frame times")
    times_ms = times_ms * (scale or 1.0)
    median = np.median(times_ms)
    if not (is_trace or scale or PLAUSIBLE_MEDIAN_MS[0] <= median <= PLAUSIBLE_MEDIAN_MS[1]):
        raise InputError(
            f"{path}: a median of {median:g} does not look like milliseconds. Give --scale: "
            "1000 for seconds, 0.001 for microseconds, or 1 to keep it"
        )
    return times_ms
