"""A cell is all runs of one scheduler on one workload."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.core.frame import Array
from harness.judge.intervals import Interval, typical_interval
from harness.records.runs import Arm, Run


@dataclass(frozen=True)
class Cell:
    """Means over runs, but for the stalls, which are the worst."""

    workload: str
    scheduler: str
    n: int
    jank: float
    quality: float | None
    mean_dt_ms: float
    p95_ms: float
    switches_per_s: float | None
    switches_per_min: float | None
    longest_stall_ms: float | None
    warmup_stall_ms: float | None
    cost_ms: float | None
    overhead_ms: float | None
    jank_ci: Interval | None = None
    quality_ci: Interval | None = None
    p95_ci: Interval | None = None
    mean_dt_ci: Interval | None = None
    published_jank: float | None = None


def group(runs: Iterable[Run]) -> dict[Arm, list[Run]]:
    cells = defaultdict(list)
    for run in runs:
        cells[run.spec.arm].append(run)
    return dict(cells)


def values(runs: Sequence[Run], metric: str) -> Array:
    """NaN where a run lacks the metric."""
    return np.array([getattr(run.metrics, metric) for run in runs], dtype=np.float64)


def qualities(runs: Sequence[Run]) -> Array:
    """To judge by. A page whose quality is unknown counts as being at full."""
    return np.nan_to_num(values(runs, "quality"), nan=1.0)


def switches_per_min(runs: Sequence[Run]) -> Array:
    return 60 * values(runs, "switches_per_s")


def paired(a: Sequence[Run], b: Sequence[Run]) -> tuple[list[Run], list[Run]]:
    """The runs of the blocks that both arms finished, in step."""
    first, second = ({run.spec.rep: run for run in runs} for runs in (a, b))
    blocks = sorted(first.keys() & second.keys())
    return [first[block] for block in blocks], [second[block] for block in blocks]


def known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def cell(runs: Sequence[Run]) -> Cell:
    return Cell(
        runs[0].spec.workload,
        runs[0].spec.scheduler,
        len(runs),
        jank=float(values(runs, "jank").mean()),
        quality=known(values(runs, "quality").mean()),
        mean_dt_ms=float(values(runs, "mean_dt_ms").mean()),
        p95_ms=float(values(runs, "p95_ms").mean()),
        switches_per_s=known(values(runs, "switches_per_s").mean()),
        switches_per_min=known(switches_per_min(runs).mean()),
        longest_stall_ms=known(values(runs, "longest_stall_ms").max()),
        warmup_stall_ms=known(values(runs, "warmup_stall_ms").max()),
        cost_ms=known(values(runs, "cost_ms").mean()),
        overhead_ms=known(values(runs, "overhead_ms").mean()),
    )


def cell_with_intervals(runs: Sequence[Run]) -> Cell:
    plain = cell(runs)
    return replace(
        plain,
        jank_ci=typical_interval(values(runs, "jank"), high=1),
        quality_ci=None
        if plain.quality is None
        else typical_interval(values(runs, "quality"), high=1),
        p95_ci=typical_interval(values(runs, "p95_ms")),
        mean_dt_ci=typical_interval(values(runs, "mean_dt_ms")),
    )


def cells_of(runs: Iterable[Run]) -> list[Cell]:
    return [cell_with_intervals(members) for members in group(runs).values()]


def describe(cell: Cell) -> str:
    quality = "an unknown" if cell.quality is None else f"{cell.quality:.1%}"
    return (
        f"{cell.jank:.2%} jank at {quality} quality, "
        f"and {cell.switches_per_min:.0f} changes of level a minute"
    )
