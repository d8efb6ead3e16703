"""How well a scheduler's decisions foretold misses in runs that another one controlled."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from harness.core.frame import Array
from harness.records.runs import Run


@dataclass(frozen=True)
class Shadow:
    workload: str
    scheduler: str
    precision: float | None
    recall: float | None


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
