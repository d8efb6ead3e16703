"""What the columns of PresentMon, FrameView, CapFrameX and MangoHud mean for a frame's cost."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness.catalogue.level_costs import cost_at_full
from harness.catalogue.recordings.checks import check_no_total
from harness.catalogue.recordings.numbers import check_no_thousands, to_numbers, to_times
from harness.catalogue.recordings.recording import Recording, key
from harness.catalogue.recordings.sources import Indices, Source, choose_rows
from harness.core.frame import MOST_LEVELS, Array
from harness.errors import InputError

GPU_BESIDE = {"cpubusy": "gpubusy", "mscpubusy": "msgpubusy"}
DEMO_COST, DEMO_DRAW, DEMO_SHARE = "costms", "drawms", "share"
# In order of preference: time spent working, and failing that, the interval between frames.
TIME_COLUMNS = (
    *GPU_BESIDE,
    "msbetweenpresents",
    "frametime",
    "frametimems",
    "framems",
    "durationms",
    DEMO_COST,
)
FULL_SHARE = 0.95  # of the values that the fullest column has
FRAME_TYPE, MULTIPLIER = "frametype", "framegenmultiplier"
RENDERED_TYPES = frozenset({"application", "notset", "unspecified", "unknown", "na", ""})
MANGOHUD_COLUMNS = frozenset({"fps", "frametime", "cpuload", "gpuload", "elapsed"})
ROWS_A_FRAME_APART = 0.8, 1.25

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Table:
    path: Path
    place: str  # before a row's line, it says where the row is
    names: dict[str, str]  # every column, by its key
    cells: dict[str, list[str]]  # the wanted columns, by their keys
    lines: Indices
    sources: list[Source]
    source_of_row: Indices
    is_capture: bool
    notes: list[str] = field(default_factory=list)

    def text(self, column: str, rows: Indices) -> list[str]:
        cells = self.cells[column]
        return [cells[row] for row in rows]

    def times(self, column: str, rows: Indices) -> Array:
        cells, lines = self.text(column, rows), self.lines[rows]
        if not self.is_capture:
            check_no_thousands(cells, lines, self.place)
        return to_times(cells, lines, self.place)


def time_columns(column: str | None) -> list[str]:
    return [key(column)] if column else list(TIME_COLUMNS)


def wanted_columns(column: str | None) -> set[str]:
    beside = [*GPU_BESIDE.values(), FRAME_TYPE, MULTIPLIER, "fps", "elapsed", DEMO_DRAW, DEMO_SHARE]
    return {*time_columns(column), *beside}


def no_column(path: Path, column: str | None, header: str) -> InputError:
    problem = f"has no column '{column}'" if column else "has no column that is known to hold times"
    return InputError(f"{path} {problem}; name one with --column. Its header: {header[:400]}")


def from_table(table: Table, column: str | None, process: str | None) -> Recording:
    candidates = [name for name in time_columns(column) if name in table.cells]
    if not candidates:
        raise no_column(table.path, column, ", ".join(table.names.values()))
    if len(table.lines) == 0:
        return Recording(np.zeros(0), [])
    rows, whose = choose_rows(table.sources, table.source_of_row, process, table.path)
    is_mangohud = table.names.keys() >= MANGOHUD_COLUMNS
    if is_mangohud:
        _check_every_frame_is_logged(table, rows)

    is_rendered = _rendered(table, rows)
    chosen, times = _first_full(table, candidates, rows, is_rendered)
    check_no_total(times, f"{table.place}{table.lines[rows[-1]]}")
    taken = f"column {table.names[chosen]}"
    if not column and (gpu := GPU_BESIDE.get(chosen)) in table.cells:
        times = np.where(np.isnan(times), np.nan, np.fmax(times, table.times(gpu, rows)))
        taken = f"the longer of the columns {table.names[chosen]} and {table.names[gpu]}"
    if not column and chosen == DEMO_COST and table.cells.keys() >= {DEMO_DRAW, DEMO_SHARE}:
        times = _demo_at_full(table, rows, times)
        taken += ", as estimated at full quality"
    notes = [taken, *whose, *table.notes]

    if generated := np.count_nonzero(~is_rendered):
        notes.append(f"{generated} generated frames not counted")
        if chosen.startswith("msbetween") or MULTIPLIER in table.cells:
            times = _with_generated_before(times, is_rendered)
    is_capture = table.is_capture or is_mangohud
    return Recording(times[is_rendered], notes, table.names[chosen], is_capture)


def _demo_at_full(table: Table, rows: Indices, cost_ms: Array) -> Array:
    draw_ms, shares = table.times(DEMO_DRAW, rows), to_numbers(table.text(DEMO_SHARE, rows))
    is_whole = np.isfinite(cost_ms + draw_ms) & (shares > 0) & (shares <= 1)
    if not is_whole.all():
        line = table.lines[rows][~is_whole][0]
        raise InputError(f"{table.place}{line}: the row needs its times, and a share from 0 to 1")
    if len(np.unique(shares)) > MOST_LEVELS:
        raise InputError(f"{table.path} has more shares than a ladder's {MOST_LEVELS} levels")
    return cost_at_full(cost_ms, draw_ms, shares)


def _first_full(
    table: Table, candidates: list[str], rows: Indices, is_rendered: Mask
) -> tuple[str, Array]:
    """PresentMon writes NA in a column that it could not measure."""
    read = []
    for name in candidates:
        times = table.times(name, rows)
        count = np.count_nonzero(~np.isnan(times[is_rendered]))
        read.append((name, times, count))
        if count >= FULL_SHARE * np.count_nonzero(is_rendered):
            return name, times
    most = max(count for _, _, count in read)
    return next((name, times) for name, times, count in read if count >= FULL_SHARE * most)


def _rendered(table: Table, rows: Indices) -> Mask:
    """Which rows the application drew. A driver's generated frames cost it nothing."""
    if FRAME_TYPE in table.cells:
        types = table.text(FRAME_TYPE, rows)
        rendered_types = {name for name in set(types) if key(name) in RENDERED_TYPES}
        # Other files use the column's name for other things.
        if "application" in map(key, rendered_types):
            return np.array([name in rendered_types for name in types])
    is_rendered = np.ones(len(rows), dtype=bool)
    if MULTIPLIER in table.cells:
        # The rows do not say which is which, but any N in a row span one rendered frame.
        presented = 0
        for row, multiplier in enumerate(table.times(MULTIPLIER, rows)):
            presented += 1
            if presented < multiplier:
                is_rendered[row] = False
            else:
                presented = 0
    return is_rendered


def _with_generated_before(intervals: Array, is_rendered: Mask) -> Array:
    """Each row's interval is from the row before, so a rendered frame's spans several."""
    frame_of_row: Indices = np.cumsum(is_rendered) - is_rendered
    return np.asarray(np.bincount(frame_of_row, intervals)[frame_of_row], dtype=np.float64)


def _check_every_frame_is_logged(table: Table, rows: Indices) -> None:
    """With a log_interval, MangoHud writes the latest frame on a timer. `elapsed` is in ns."""
    steps_ms = np.diff(to_numbers(table.text("elapsed", rows))) / 1e6
    steps_ms = steps_ms[np.isfinite(steps_ms)]
    rates = to_numbers(table.text("fps", rows))
    rates = rates[rates > 0]
    if len(steps_ms) == 0 or len(rates) == 0:
        return
    step_ms, frame_ms = np.median(steps_ms), 1000 / np.median(rates)
    if not ROWS_A_FRAME_APART[0] <= step_ms / frame_ms <= ROWS_A_FRAME_APART[1]:
        raise InputError(
            f"{table.path} holds samples {step_ms:.3g} ms apart, not every frame of about "
            f"{frame_ms:.3g} ms. Record it again with MangoHud's log_interval=0"
        )
