"""What a scheduler's knob reaches when uncapped, and the best EMA rule at a given quality."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.workloads import Workload
from harness.sim.engine import Conditions, Simulation

EMA_ALPHAS = (0.1, 0.3, 0.6, 1.0)
EMA_GAPS = (0.1, 0.2, 0.4, 9.0)  # from the reduce threshold to the degrade threshold
HIGHEST_THRESHOLD = 2.5
BISECTIONS = 10
FEWEST_LATE_FRAMES = 20  # a ratio to fewer than these is mostly chance


@dataclass(frozen=True)
class Point:
    jank: float
    quality: float
    late_frames: int


@dataclass(frozen=True)
class Knob:
    """The points of the option sets in its module's SWEEP."""

    workload: str
    scheduler: str
    points: list[Point]


@dataclass(frozen=True)
class AgainstEma:
    """A side with under 20 late frames counts as having 20, which makes the ratio a bound."""

    workload: str
    jank: float
    quality: float
    late_frames: int
    ema_jank: float | None = None
    ema_quality: float | None = None
    ema_late_frames: int | None = None
    times_less_jank: float | None = None


@dataclass(frozen=True)
class Bench:
    workload: Workload
    conditions: Conditions
    seeds: Sequence[int]

    def point(self, scheduler: Scheduler) -> Point:
        runs = [
            Simulation(scheduler, self.workload, self.conditions, seed).metrics()
            for seed in self.seeds
        ]
        return Point(
            float(np.mean([run.jank for run in runs])),
            float(np.mean([run.quality or 0.0 for run in runs])),
            sum(run.missed or 0 for run in runs),
        )

    def knob(self, scheduler: Scheduler) -> Knob:
        sweep = [] if scheduler.options else getattr(scheduler.module, "SWEEP", [])
        points = [self.point(scheduler.with_options(**options)) for options in sweep]
        return Knob(self.workload.name, scheduler.name, points)

    def best_ema(self, quality: float) -> Point | None:
        """The least jank of any EMA rule with this quality, tuned on the runs that score it."""
        b1, found = find_scheduler("b1"), []
        for alpha, gap in product(EMA_ALPHAS, EMA_GAPS):
            low, high = 0.0, HIGHEST_THRESHOLD
            for _ in range(BISECTIONS):
                threshold = (low + high) / 2
                rule = b1.with_options(alpha=alpha, reduce=threshold, degrade=threshold + gap)
                point = self.point(rule)
                if point.quality >= quality:
                    found.append(point)
                    high = threshold
                else:
                    low = threshold
        return min(found, key=lambda point: point.jank, default=None)

    def against_ema(self, scheduler: Scheduler) -> AgainstEma:
        own = self.point(scheduler)
        figures = self.workload.name, own.jank, own.quality, own.late_frames
        ema = self.best_ema(own.quality)
        if ema is None:
            return AgainstEma(*figures)
        ratio = times_fewer(own.late_frames, ema.late_frames)
        return AgainstEma(*figures, ema.jank, ema.quality, ema.late_frames, ratio)


def times_fewer(late_frames: int, others: int) -> float | None:
    if max(late_frames, others) < FEWEST_LATE_FRAMES:
        return None
    return max(others, FEWEST_LATE_FRAMES) / max(late_frames, FEWEST_LATE_FRAMES)
