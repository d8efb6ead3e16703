"""The drift gate: did B1 behave in Part 2 as it did in Part 1?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.judge.cells import group, known, values
from harness.records.runs import Run

VERDICTS = ("PASS", "WARNING", "STOP")
NARROWEST_BAND = 0.005
LARGEST_SHIFT = 0.01


@dataclass(frozen=True)
class WorkloadDrift:
    workload: str
    part1_jank: float
    part2_jank: float
    part1_quality: float | None
    part2_quality: float | None
    band: float
    outliers: int
    verdict: str


@dataclass(frozen=True)
class Drift:
    verdict: str
    workloads: list[WorkloadDrift]


def drift_gate(runs: Sequence[Run]) -> Drift | None:
    """None if no workload has B1 runs in both parts."""
    before, after = (
        group(run for run in runs if (run.spec.part, run.spec.scheduler) == (part, "b1"))
        for part in ("part1", "part2")
    )
    rows = [_judge(before[key], after[key]) for key in sorted(after) if key in before]
    return Drift(max((row.verdict for row in rows), key=VERDICTS.index), rows) if rows else None


def _judge(before: list[Run], after: list[Run]) -> WorkloadDrift:
    old, new = values(before, "jank"), values(after, "jank")
    band = max(2 * float(old.std(ddof=1)) if len(old) > 1 else 0.0, NARROWEST_BAND)
    outliers = int(np.count_nonzero(abs(new - old.mean()) > band))
    shifted = abs(new.mean() - old.mean()) > LARGEST_SHIFT
    return WorkloadDrift(
        before[0].spec.workload,
        float(old.mean()),
        float(new.mean()),
        known(values(before, "quality").mean()),
        known(values(after, "quality").mean()),
        band,
        outliers,
        "STOP" if shifted else VERDICTS[min(outliers, 2)],
    )
