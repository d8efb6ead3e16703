"""The tables that several reports share."""

from collections.abc import Sequence

from harness.judge.cells import Cell
from harness.report.document import Table, number, percent


def jank_table(cells: Sequence[Cell]) -> Table:
    published = any(cell.published_jank is not None for cell in cells)
    return Table(
        ["Workload", "Scheduler", "Runs", "Jank %", "Quality %", *["Published jank %"] * published],
        [
            [
                cell.workload,
                cell.scheduler,
                str(cell.n),
                percent(cell.jank, 2, cell.jank_ci),
                percent(cell.quality, 1),
                *[percent(cell.published_jank)] * published,
            ]
            for cell in cells
        ],
        labels=2,
    )


def timing_table(cells: Sequence[Cell]) -> Table:
    return Table(
        [
            "Workload",
            "Scheduler",
            "Mean dt ms",
            "p95 ms",
            "Longest ms",
            "Switches/s",
            "Overhead ms",
        ],
        [
            [
                cell.workload,
                cell.scheduler,
                number(cell.mean_dt_ms, ".2f", cell.mean_dt_ci),
                number(cell.p95_ms, ".1f", cell.p95_ci),
                number(cell.longest_stall_ms, ".1f"),
                number(cell.switches_per_s, ".1f"),
                number(cell.overhead_ms, ".2f"),
            ]
            for cell in cells
        ],
        labels=2,
    )
