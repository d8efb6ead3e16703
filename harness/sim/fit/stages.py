"""The work of the main thread and of the GPU, over time and at each level."""

from collections.abc import Sequence

import numpy as np

from harness.catalogue.level_costs import (
    FLOOR_MS,
    PULL_TO_SHARES,
    LevelCosts,
    crossings,
    fit_costs,
)
from harness.catalogue.situations import Series, Stage
from harness.core.frame import Array
from harness.sim.fit.changes import SETTLING_FRAMES, Changes
from harness.sim.fit.frames import QUEUE_FRAMES, Frames

QUEUED_TO_COUNT = 0.05  # of the frames at full; fewer are taken as chance
UNSEEN_GPU = 0.7  # of a period: a guess for where the GPU kept up, and so showed nothing
GPU_COSTS = np.arange(0.01, 1.5, 0.01)
ON_GRID = 0.1  # of a period


def fit_main(
    full: Frames, tours: Sequence[Frames], shares: Sequence[float], changes: Changes
) -> Stage:
    delay = changes.delay or 0
    levels = _level_costs(full, tours, shares, delay)
    work_ms = levels.work_ms(full.smooth_cost_ms, full.levels)
    # The machine's speed differs from visit to visit, so each visit has its say in the scale.
    speeds = [1.0]
    for tour in tours:
        work_then_ms = np.interp(tour.times_ms, full.times_ms, work_ms)
        expected_ms = levels.fixed_ms + work_then_ms * levels.costs[tour.shown(delay)]
        settled = tour.settled(delay, SETTLING_FRAMES)
        seen_ms = tour.smooth_cost_ms[settled]
        speeds.append(np.median((seen_ms + FLOOR_MS) / (expected_ms[settled] + FLOOR_MS)))
    speed = float(np.mean(speeds))
    return Stage(
        _series(full.times_ms, speed * work_ms),
        round(speed * levels.fixed_ms, 3),
        tuple(levels.costs.round(3).tolist()),
        round(changes.change_ms, 3),
    )


def _level_costs(
    full: Frames, tours: Sequence[Frames], shares: Sequence[float], delay: int
) -> LevelCosts:
    """If the load repeats from visit to visit, that at full takes its trend out of the changes."""
    least_ms = float(min(np.quantile(visit.smooth_cost_ms, 0.05) for visit in (full, *tours)))
    fits = []
    for repeats in (False, True):
        found = []
        for tour in tours:
            load_ms = np.interp(tour.times_ms, full.times_ms, full.smooth_cost_ms)
            shown = tour.shown(delay)
            found += crossings(tour.cost_ms, shown, SETTLING_FRAMES, load_ms if repeats else None)
        fits.append(fit_costs(found, shares, least_ms, PULL_TO_SHARES))
    return min(fits, key=lambda fit: fit.error)


def fit_gpu(full: Frames, tours: Sequence[Frames], shares: Sequence[float], delay: int) -> Stage:
    """The GPU shows its cost only while it is behind. If it never is, it has no work here."""
    if full.is_queued.mean() < QUEUED_TO_COUNT:
        return Stage()
    work_ms = np.where(full.is_queued, full.pace_ms, UNSEEN_GPU * full.period_ms)
    seen = []
    for tour in tours:
        work_then_ms = np.interp(tour.times_ms, full.times_ms, work_ms)
        # The pace is a mean over the frames on both sides, which must all be at one level.
        settled = tour.settled(delay, QUEUE_FRAMES)
        usable = np.roll(settled, -(QUEUE_FRAMES // 2)) & (work_then_ms > full.period_ms)
        columns = tour.shown(delay).astype(float), work_then_ms, tour.unhindered_ms, tour.pace_ms
        seen.append(np.column_stack(columns)[usable])
    rows = np.concatenate(seen)
    costs = [
        _gpu_cost(rows[rows[:, 0] == level, 1:], share / shares[0])
        for level, share in enumerate(shares)
    ]
    periods = full.interval_ms[full.is_queued & full.is_held] / full.period_ms
    waits = bool(np.median(abs(periods - periods.round())) < ON_GRID)
    return Stage(_series(full.times_ms, work_ms), costs=(1.0, *costs[1:]), waits=waits)


def _gpu_cost(rows: Array, share: float) -> float:
    """Of the costs that explain these frames' pace about equally well, the nearest to `share`."""
    if len(rows) == 0:
        return share
    work_ms, unhindered_ms, pace_ms = rows.T
    expected_ms = np.maximum(GPU_COSTS[:, None] * work_ms, unhindered_ms)
    errors = np.sqrt((np.log(expected_ms / pace_ms) ** 2).mean(axis=1))
    return round(float(GPU_COSTS[np.argmin(errors + PULL_TO_SHARES * abs(GPU_COSTS - share))]), 2)


def _series(times_ms: Array, values_ms: Array) -> Series:
    return tuple(zip((times_ms / 1000).round(4).tolist(), values_ms.round(2).tolist(), strict=True))
