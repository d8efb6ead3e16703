"""The loops that drive a scheduler, in the portable subset.

`decide` and `idle` stand for a scheduler's own functions, which replace them at compile time.
"""

import math
from typing import Any, NamedTuple

from harness.core.curve import Curve, value_at
from harness.core.display import Display, judge
from harness.core.features import FEATURES, Features, update_features
from harness.core.frame import (
    BUDGET_MS,
    COST_MS,
    DEADLINE_MS,
    DRAW_MS,
    FULL,
    IDLE_CALLS,
    IDLE_NEEDS_MS,
    INTERVAL_MS,
    LEVEL,
    SIGNALS,
    STEP_MS,
    Array,
)
from harness.core.ladder import Briefing, accept, brief
from harness.core.rng import normal
from harness.core.screen import (
    DRAWN,
    DROPPED,
    REFRESH_MS,
    VSYNC_MS,
    Screen,
    applied_level,
    await_callback,
    draw,
)
from harness.core.workloads import FIXED_MS, SHEDDABLE_MS, Load, advance

# The columns of a run's truth: what the viewer saw, which the page cannot always tell.
TRUE_TIME_MS = 0  # of the frame's vsync
TRUE_LEVEL = 1
TRUE_MISSED = 2  # just after this frame
TRUTHS = 3


class World(NamedTuple):
    """What a scheduler runs in. The overhead is log-normal: a median, and a log-scale spread."""

    display: Display
    briefing: Briefing
    overhead_ms: float
    overhead_spread: float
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
    return float(load.work[SHEDDABLE_MS] * world.briefing.shares[level] + load.work[FIXED_MS])


def highest_that_fits(world: World, load: Load, room_ms: float) -> int:
    """If none fits, the cheapest, unless shedding work would save next to nothing."""
    levels = len(world.briefing.shares)
    for level in range(levels):
        if work_ms(world, load, level) <= room_ms:
            return level
    return FULL if load.work[FIXED_MS] > room_ms else levels - 1


def next_overhead_ms(world: World) -> float:
    if world.overhead_spread > 0:
        return world.overhead_ms * math.exp(world.overhead_spread * normal(world.rng))
    return world.overhead_ms


def log_and_step(state: Any, world: World, frame: Array, log: Array, row: int) -> int:
    if world.has_idle and frame[BUDGET_MS] > 0:
        frame[IDLE_CALLS] = 1 if frame[BUDGET_MS] - frame[COST_MS] > IDLE_NEEDS_MS else 0
    judge(world.display, frame)
    for signal in range(SIGNALS):
        log[row * SIGNALS + signal] = frame[signal]
    return step(state, world.briefing, frame)


def run_uncapped(state: Any, world: World, load: Load, frame: Array, log: Array, first: int) -> int:
    """Fill the log with frames from index `first` on. Returns how many, or -1 for a bad level."""
    rows = len(log) // SIGNALS
    for row in range(rows):
        level = log_and_step(state, world, frame, log, row)
        if level < 0:
            return level
        advance(load, first + row)
        overhead_ms = next_overhead_ms(world)
        if world.is_oracle:
            level = highest_that_fits(world, load, frame[DEADLINE_MS] - overhead_ms)
        frame[LEVEL] = level
        frame[DRAW_MS] = work_ms(world, load, level)
        frame[COST_MS] = frame[DRAW_MS] + overhead_ms
        frame[INTERVAL_MS] = frame[COST_MS]
        frame[STEP_MS] = frame[COST_MS]
    return rows


class Showing(NamedTuple):
    """A run on a screen. With a plan of levels over time, the oracle follows that."""

    screen: Screen
    until_ms: float
    has_plan: bool
    plan: Curve


def run_on_screen(
    state: Any, world: World, showing: Showing, load: Load, frame: Array, log: Array, truth: Array
) -> int:
    """As run_uncapped, but it also fills in the truth, and stops when the time is up."""
    screen = showing.screen
    now = screen.now
    rows = len(log) // SIGNALS
    for row in range(rows):
        if now[VSYNC_MS] >= showing.until_ms:
            return row
        level = log_and_step(state, world, frame, log, row)
        if level < 0:
            return level
        advance(load, int(now[DRAWN]))
        overhead_ms = next_overhead_ms(world)
        if showing.has_plan:
            level = int(value_at(showing.plan, now[VSYNC_MS]))
        elif world.is_oracle:
            level = highest_that_fits(world, load, now[REFRESH_MS] - overhead_ms)
        frame[LEVEL] = level
        shown = level if world.is_oracle else applied_level(screen, level)
        draw(screen, shown, work_ms(world, load, shown) + overhead_ms, frame)
        frame[DRAW_MS] += work_ms(world, load, shown)
        truth[row * TRUTHS + TRUE_TIME_MS] = now[VSYNC_MS]
        truth[row * TRUTHS + TRUE_LEVEL] = shown
        await_callback(screen, frame)
        truth[row * TRUTHS + TRUE_MISSED] = now[DROPPED]
    return rows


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
