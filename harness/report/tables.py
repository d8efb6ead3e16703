"""The tables that several reports share."""

from collections.abc import Sequence

from harness.judge.cells import Cell
from harness.report.document import Entry, Table, number, percent

TYPICAL = "Means over runs, with 95% intervals for the median run."
TIMINGS = (
    "dt is the time from one frame to the next, and p95 the dt that one frame in 20 exceeds. Cost "
    "is a frame's time on the main thread, and overhead the part of it outside the workload's code."
)


def jank_table(cells: Sequence[Cell]) -> Table:
    columns = ["Workload", "Scheduler", "Runs", "Jank %", "Quality %", "Changes/min"]
    rows: list[list[Entry]] = [
        [
            cell.workload,
            cell.scheduler,
            str(cell.n),
            percent(cell.jank, 2, cell.jank_ci),
            percent(cell.quality, 1),
            number(cell.switches_per_min, ".0f"),
        ]
        for cell in cells
    ]
    if any(cell.published_jank is not None for cell in cells):
        columns.append("Published jank %")
        for row, cell in zip(rows, cells, strict=True):
            row.append(percent(cell.published_jank))
    return Table(columns, rows, labels=2)


def timing_table(cells: Sequence[Cell]) -> Table:
    return Table(
        [
            "Workload",
            "Scheduler",
            "Mean dt ms",
            "p95 ms",
            "Longest ms",
            "Longest in warm-up",
            "Cost ms",
            "Overhead ms",
        ],
        [
            [
                cell.workload,
                cell.scheduler,
                number(cell.mean_dt_ms, ".2f", cell.mean_dt_ci),
                number(cell.p95_ms, ".1f", cell.p95_ci),
                number(cell.longest_stall_ms, ".1f"),
                number(cell.warmup_stall_ms, ".1f"),
                number(cell.cost_ms, ".2f"),
                number(cell.overhead_ms, ".2f"),
            ]
            for cell in cells
        ],
        labels=2,
    )
