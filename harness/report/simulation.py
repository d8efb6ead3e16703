"""The report on a simulation."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.judge.cells import Cell, cells_of
from harness.judge.comparisons import Comparison, compare_pair
from harness.records.runs import Run
from harness.report.document import Document, Section
from harness.report.tables import TYPICAL, jank_table, timing_table
from harness.sim.engine import Conditions


@dataclass(frozen=True)
class Simulated:
    """Each scheduler is compared with B1 or, without B1, with the first."""

    conditions: Conditions
    cells: list[Cell]
    comparisons: list[Comparison]


def summarise_simulation(runs: Sequence[Run], conditions: Conditions) -> Simulated:
    names = list(dict.fromkeys(run.spec.scheduler for run in runs))
    base = "b1" if "b1" in names else names[0]
    return Simulated(
        conditions,
        cells_of(runs),
        [c for name in names if name != base for c in compare_pair(runs, name, base)],
    )


def simulation_document(result: Simulated) -> Document:
    c = result.conditions
    pacing = f"vsync at {c.refresh_hz:g} Hz" if c.refresh_hz else f"a budget of {c.budget_ms:g} ms"
    setting = (
        f"{c.frames:,} frames a run, {pacing}, overhead {c.overhead_ms:g} ± {c.noise_ms:g} ms, "
        f"levels 1 / {c.reduce:g} / {c.degrade:g}. {TYPICAL}"
    )
    sections = [
        Section("Frame times", [timing_table(result.cells)]),
        Section("Jank and quality", [jank_table(result.cells), setting]),
    ]
    return Document("Simulation", "", sections)
