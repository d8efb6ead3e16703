"""Each level's figures, read off a fitted situation."""

from collections.abc import Sequence

import numpy as np

from harness.catalogue.situations import Situation, Stage
from harness.core.curve import new_curve
from harness.core.frame import Array
from harness.judge.ladders import Level

PEAK = 0.95  # the share of the time for which the load is under its peak
SAMPLE_MS = 10.0


def levels_of(situation: Situation, janks: Sequence[float]) -> list[Level]:
    times_ms = np.arange(1000 * situation.warmup_s, 1000 * situation.seconds, SAMPLE_MS)
    stall_ms = situation.stalls.chance * float(np.mean(situation.stalls.ms))
    levels = []
    for number, (share, jank) in enumerate(zip(situation.levels, janks, strict=True)):
        main_ms = _stage_ms(situation, situation.main, number, times_ms)
        gpu_ms = _stage_ms(situation, situation.gpu, number, times_ms)
        peak_ms, gpu_peak_ms = np.quantile([main_ms, gpu_ms], PEAK, axis=1).tolist()
        cost_ms = float(main_ms.mean()) + stall_ms
        levels.append(Level(share, cost_ms, jank, peak_ms, gpu_peak_ms or None))
    return levels


def unsheddable_ms(levels: Sequence[Level]) -> float:
    """Where the line through the levels' costs meets a share of nothing."""
    costs_ms = [level.cost_ms for level in levels]
    _, intercept_ms = np.polyfit([level.share for level in levels], costs_ms, 1)
    return float(np.clip(intercept_ms, 0, min(costs_ms)))


def _stage_ms(situation: Situation, stage: Stage, level: int, times_ms: Array) -> Array:
    work, fixed = new_curve(stage.work_ms), new_curve(stage.fixed_ms)
    work_ms = np.interp(times_ms, work.times_ms, work.values)
    fixed_ms = np.interp(times_ms, fixed.times_ms, fixed.values)
    return np.asarray(work_ms * (stage.costs or situation.levels)[level] + fixed_ms)
