"""The report on a simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.catalogue.workloads import Workload
from harness.judge.cells import Cell, cells_of
from harness.judge.charts import Chart
from harness.judge.comparisons import Comparison, compare_pair
from harness.records.runs import Run
from harness.report import standings
from harness.report.document import Document, Part, Section
from harness.report.tables import TIMINGS, TYPICAL, jank_table, timing_table
from harness.sim.cases import Load
from harness.sim.engine import Conditions
from harness.sim.ranking import Ranking, rankings


@dataclass(frozen=True)
class Simulated:
    """Each scheduler is compared with B1 or, without B1, with the first."""

    verdict: str
    conditions: Conditions
    cells: list[Cell]
    comparisons: list[Comparison]
    rankings: list[Ranking]


def summarise_simulation(runs: Sequence[Run], conditions: Conditions) -> Simulated:
    names = list(dict.fromkeys(run.spec.scheduler for run in runs))
    base = "b1" if "b1" in names else names[0]
    boards = rankings(runs)
    return Simulated(
        standings.verdict(boards),
        conditions,
        cells_of(runs),
        [c for name in names if name != base for c in compare_pair(runs, name, base)],
        boards,
    )


def simulation_document(result: Simulated, loads: Sequence[Load]) -> Document:
    boards = result.rankings
    rows = [(board.workload, one) for board in boards for one in board.standings]
    panels = [panel for board in boards for panel in standings.standings_panels(board)]
    ranked: list[Part] = [
        Chart("ranking", standings.ROWS, panels, paired=True),
        standings.table_by_workload(rows),
    ]
    sections = [
        Section("Ranking", ranked),
        Section("Jank and quality", [jank_table(result.cells), TYPICAL]),
        Section(
            "Frame times", [timing_table(result.cells), TIMINGS, _setting(result.conditions, loads)]
        ),
    ]
    return Document(
        "Simulation",
        result.verdict,
        sections,
        margin=standings.margins(boards),
        terms=standings.TERMS,
    )


def _setting(c: Conditions, loads: Sequence[Load]) -> str:
    sentences = []
    if any(isinstance(load, Workload) for load in loads):
        pacing = (
            f"vsync at {c.refresh_hz:g} Hz" if c.refresh_hz else f"a budget of {c.budget_ms:g} ms"
        )
        levels = " / ".join(f"{share:g}" for share in c.multipliers)
        sentences.append(
            f"A run of a workload has {c.frames:,} frames, {pacing}, overhead {c.overhead_ms:g} ± "
            f"{c.noise_ms:g} ms, and levels {levels}."
        )
    if not all(isinstance(load, Workload) for load in loads):
        sentences.append("In a situation, frame times include the pauses, which are not jank.")
    return " ".join(sentences)
