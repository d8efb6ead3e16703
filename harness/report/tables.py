"""The tables that several reports share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from harness.analysis.cells import Cell
from harness.report.document import Table, number, percent

if TYPE_CHECKING:  # it imports scipy.stats
    from harness.analysis.comparisons import Comparison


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


def comparison_table(comparisons: Sequence["Comparison"]) -> Table:
    return Table(
        ["Workload", "Jank, points", "Quality, points", "U", "p", "d", "Gate"],
        [
            [
                c.workload,
                number(c.jank_diff_pp, "+.2f", c.jank_diff_ci_pp),
                number(c.quality_diff_pp, "+.1f", c.quality_diff_ci_pp),
                number(c.u, "g"),
                number(c.p, ".3g"),
                number(c.d, ".2f"),
                {True: f"GO: {c.winner} wins", False: "NO-GO", None: "no verdict"}[c.go],
            ]
            for c in comparisons
        ],
        remarks=1,
    )
