"""A cell is all runs of one scheduler on one workload."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.core.frame import Array
from harness.judge.statistics import Interval, mean_interval
from harness.records.runs import Run


@dataclass(frozen=True)
class Cell:
    """Means over runs, but for the longest stall, which is the worst."""

    workload: str
    scheduler: str
    n: int
    jank: float
    quality: float | None
    mean_dt_ms: float
    p95_ms: float
    switches_per_s: float | None
    longest_stall_ms: float | None
    overhead_ms: float | None
    jank_ci: Interval | None = None
    quality_ci: Interval | None = None
    p95_ci: Interval | None = None
    mean_dt_ci: Interval | None = None
    published_jank: float | None = None


@dataclass(frozen=True)
class Shadow:
    """How well a scheduler's decisions foretold misses in runs that another one controlled."""

    workload: str
    scheduler: str
    precision: float | None
    recall: float | None


def group(runs: Iterable[Run]) -> dict[tuple[str, str], list[Run]]:
    cells = defaultdict(list)
    for run in runs:
        cells[run.spec.workload, run.spec.scheduler].append(run)
    return dict(cells)


def values(runs: Sequence[Run], metric: str) -> Array:
    """NaN where a run lacks the metric."""
    return np.array([getattr(run.metrics, metric) for run in runs], dtype=np.float64)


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
        longest_stall_ms=known(values(runs, "longest_stall_ms").max()),
        overhead_ms=known(values(runs, "overhead_ms").mean()),
    )


def cell_with_intervals(runs: Sequence[Run]) -> Cell:
    plain = cell(runs)
    return replace(
        plain,
        jank_ci=mean_interval(values(runs, "jank")),
        quality_ci=None if plain.quality is None else mean_interval(values(runs, "quality")),
        p95_ci=mean_interval(values(runs, "p95_ms")),
        mean_dt_ci=mean_interval(values(runs, "mean_dt_ms")),
    )


def shadows(runs: Iterable[Run]) -> list[Shadow]:
    counts: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(3))
    for run in runs:
        for name, c in run.shadow.items():
            # In the study's Part 2 records, "predictor" is the network in control.
            from_study = run.host is None and run.spec.scheduler.startswith("pretrained")
            in_control = from_study and name == "predictor"
            if name not in (run.spec.scheduler, "b0") and not in_control:
                counts[run.spec.workload, name] += (c.tp, c.fp, c.fn)
    return [
        Shadow(*key, tp / (tp + fp) if tp + fp else None, tp / (tp + fn) if tp + fn else None)
        for key, (tp, fp, fn) in sorted((key, total.tolist()) for key, total in counts.items())
    ]
