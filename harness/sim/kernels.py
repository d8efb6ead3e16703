"""The loops that drive a scheduler, in the portable subset.

`decide` and `idle` stand for a scheduler's own functions, which replace them at compile time.
"""

import math
from typing import Any, NamedTuple

from harness.core.display import Display, judge
from harness.core.features import FEATURES, Features, update_features
from harness.core.frame import (
    BUDGET_MS,
    COST_MS,
    DEADLINE_MS,
    DEGRADE,
    DRAW_MS,
    FULL,
    IDLE_CALLS,
    IDLE_NEEDS_MS,
    INTERVAL_MS,
    LAG_MS,
    LEVEL,
    SIGNALS,
    STEP_MS,
    Array,
)
from harness.core.ladder import Briefing, accept, brief
from harness.core.rng import normal
from harness.core.workloads import FIXED_MS, SHEDDABLE_MS, Load, advance


class World(NamedTuple):
    """The ideal clock. The overhead is log-normal, with this median and log-scale spread."""

    display: Display
    briefing: Briefing
    period_ms: float
    overhead_ms: float
    overhead_spread: float
    multipliers: Array
    is_oracle: bool
    has_idle: bool
    rng: Array


def decide(state: Any, frame: Array) -> int:
    raise NotImplementedError


def idle(state: Any) -> None:
    """For a scheduler that has no use for idle time."""


def step(state: Any, briefing: Briefing, frame: Array) -> int:
    """The level for the coming frame, or -1. The scheduler gets only a copy of the frame."""
    for _ in range(int(frame[IDLE_CALLS])):
        idle(state)
    brief(briefing, frame)
    return accept(briefing, decide(state, briefing.told))


def work_ms(world: World, load: Load, level: int) -> float:
    return float(load.work[SHEDDABLE_MS] * world.multipliers[level] + load.work[FIXED_MS])


def highest_that_fits(world: World, load: Load, room_ms: float) -> int:
    """If none fits, the cheapest, unless shedding work would save next to nothing."""
    for level in range(DEGRADE + 1):
        if work_ms(world, load, level) <= room_ms:
            return level
    return FULL if load.work[FIXED_MS] > room_ms else DEGRADE


def elapse(world: World, frame: Array) -> None:
    """Move the clock to the next frame. As in Chromium, one that is overdue starts at once."""
    if world.display.vsync:
        start_ms = frame[LAG_MS]
        next_ms = max(start_ms + frame[COST_MS], world.period_ms)
        frame[INTERVAL_MS] = next_ms - start_ms
        frame[STEP_MS] = math.floor(next_ms / world.period_ms) * world.period_ms
        frame[LAG_MS] = next_ms - frame[STEP_MS]
    else:
        frame[INTERVAL_MS] = frame[COST_MS]
        frame[STEP_MS] = frame[COST_MS]


def run_frames(state: Any, world: World, load: Load, frame: Array, log: Array, first: int) -> int:
    """Fill the log with frames from index `first` on. Returns the last level, or -1."""
    level = FULL
    for row in range(len(log) // SIGNALS):
        judge(world.display, frame)
        for signal in range(SIGNALS):
            log[row * SIGNALS + signal] = frame[signal]
        level = step(state, world.briefing, frame)
        if level < 0:
            return level
        advance(load, first + row)
        overhead_ms = world.overhead_ms
        if world.overhead_spread > 0:
            overhead_ms *= math.exp(world.overhead_spread * normal(world.rng))
        if world.is_oracle:
            level = highest_that_fits(world, load, frame[DEADLINE_MS] - overhead_ms)
        frame[LEVEL] = level
        frame[DRAW_MS] = work_ms(world, load, int(level))
        frame[COST_MS] = frame[DRAW_MS] + overhead_ms
        if world.has_idle:
            frame[IDLE_CALLS] = 1 if frame[BUDGET_MS] - frame[COST_MS] > IDLE_NEEDS_MS else 0
        elapse(world, frame)
    return level


def replay_frames(
    state: Any, briefing: Briefing, log: Array, frame: Array, decisions: Array
) -> None:
    for row in range(len(decisions)):
        for signal in range(SIGNALS):
            frame[signal] = log[row * SIGNALS + signal]
        decisions[row] = step(state, briefing, frame)


def replay_features(features: Features, log: Array, frame: Array, out: Array) -> None:
    for row in range(len(out) // FEATURES):
        for signal in range(SIGNALS):
            frame[signal] = log[row * SIGNALS + signal]
        update_features(features, frame)
        for i in range(FEATURES):
            out[row * FEATURES + i] = features.x[i]
