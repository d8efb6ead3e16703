"""What a viewer suffers. The verdicts, the simulator and the demo all score with these."""

import math

from harness.core.frame import Array

WARMUP_FRAMES = 30
WARMUP_MS = 500.0
QUALITY_WEIGHT = 0.1
PERIOD_ERROR = 0.01  # in periods: what a measured period may be short by
CLOCK_ERROR = 0.1  # in periods: what a 1 ms clock may cut off a step


def is_warming_up(frames: int, elapsed_ms: float, limit_ms: float) -> bool:
    """Whether a frame that starts after this many frames and this much time goes unscored."""
    return frames < WARMUP_FRAMES and elapsed_ms < limit_ms


def vsyncs_missed(step_ms: float, period_ms: float) -> float:
    """round(step / period) - 1, and at least 0. It has only operators, so it takes arrays too."""
    late = (step_ms / period_ms - 0.5) // 1
    return (late + abs(late)) / 2


def share_of_slots(count: float, frames: float, missed: float, vsync: bool) -> float:
    """Jank, if `count` is the misses. On vsync each miss is a slot; uncapped, it is a frame."""
    return count / (frames + missed if vsync else frames)


def loss(jank: float, flicker: float, quality: float, quality_weight: float) -> float:
    """`flicker` is the visible changes of level per slot: each weighs as one missed vsync."""
    return jank + flicker - quality_weight * quality


def step_on_grid(lateness: Array, step_ms: float, period_ms: float) -> float:
    """The step in whole periods. Only Chromium's timestamps are sure to be those of vsyncs.

    WebKit's are the starts of callbacks, so steady steps of 1.2 periods would each round to 1.
    `lateness` carries the fractions over, in periods, until they add up to a missed vsync.
    """
    lateness[0] = max(0.0, lateness[0] + step_ms / period_ms - 1 - PERIOD_ERROR)
    missed = math.floor(lateness[0] + CLOCK_ERROR)
    lateness[0] -= missed
    return float((1 + missed) * period_ms)
