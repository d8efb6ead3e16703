"""The rule of drei's PerformanceMonitor, with the props and defaults of version 10.7.9."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.frame import BUDGET_MS, DEFAULT_BUDGET_MS, INTERVAL_MS, LEVELS, Array
from harness.core.scale import clamp, nearest_level, share_at

ANY_LADDER = True
FAST_DISPLAY_FPS = 100
MOST_ITERATIONS = 1000

FACTOR = 0
TIMESTAMPS = 1
ELAPSED_MS = 2
FILLED = 3
HIGHEST_FPS = 4
FLIPS = 5
CHOICE = 6  # -1 before the first frame


class State(NamedTuple):
    ms: float
    threshold: float
    step: float
    flipflops: int
    lower: float
    upper: float
    fast_lower: float
    fast_upper: float
    relative: bool
    by_level: bool
    values: Array
    fps: Array


def start(
    seed: int,
    iterations: int = 10,
    ms: float = 250.0,
    threshold: float = 0.75,
    step: float = 0.1,
    factor: float = 0.5,  # where it starts: 1 is the best level, and 0 the lowest
    flipflops: int = 0,  # it stops for good after more verdicts than this; 0 for never
    lower: float = 40.0,
    upper: float = 60.0,
    fast_lower: float = 60.0,
    fast_upper: float = 100.0,
    relative: bool = False,  # lower and upper are for 60 Hz, and grow with the display's rate
    by_level: bool = False,  # a verdict moves one level, as in an app that uses onDecline
) -> State:
    if not 1 <= iterations <= MOST_ITERATIONS:
        raise ValueError(f"iterations must be from 1 to {MOST_ITERATIONS}")
    if not (0 <= factor <= 1 and 0 <= threshold < 1 and 0 < step <= 1):
        raise ValueError("factor must be 0 to 1, threshold 0 to under 1, and step over 0 to 1")
    if ms <= 0 or flipflops < 0:
        raise ValueError("ms must be above 0, and flipflops at least 0")
    if not (0 <= lower <= upper and 0 <= fast_lower <= fast_upper):
        raise ValueError("a lower bound must be from 0 to its upper bound")
    values = np.zeros(CHOICE + 1)
    values[FACTOR] = factor
    values[CHOICE] = -1
    bounds = lower, upper, fast_lower, fast_upper
    fps = np.zeros(iterations)
    return State(ms, threshold, step, flipflops, *bounds, relative, by_level, values, fps)


def move(state: State, frame: Array, direction: int) -> None:
    values = state.values
    values[FLIPS] += 1
    values[FACTOR] = clamp(values[FACTOR] + direction * state.step, 0.0, 1.0)
    if state.by_level:
        values[CHOICE] = clamp(values[CHOICE] - direction, 0.0, frame[LEVELS] - 1)
    else:
        values[CHOICE] = nearest_level(frame, share_at(frame, values[FACTOR]))


def give_verdict(state: State, frame: Array) -> None:
    lower = state.lower
    upper = state.upper
    if state.relative:
        lower *= DEFAULT_BUDGET_MS / frame[BUDGET_MS]
        upper *= DEFAULT_BUDGET_MS / frame[BUDGET_MS]
    elif state.values[HIGHEST_FPS] > FAST_DISPLAY_FPS:
        lower = state.fast_lower
        upper = state.fast_upper
    high = 0
    low = 0
    for i in range(len(state.fps)):
        high += 1 if state.fps[i] >= upper else 0
        low += 1 if state.fps[i] < lower else 0
    if high > state.threshold * len(state.fps):
        move(state, frame, 1)
    if low > state.threshold * len(state.fps):
        move(state, frame, -1)


def decide(state: State, frame: Array) -> int:
    values = state.values
    if values[CHOICE] < 0:
        values[CHOICE] = nearest_level(frame, share_at(frame, values[FACTOR]))
    if state.flipflops > 0 and values[FLIPS] > state.flipflops:
        return int(values[CHOICE])
    values[ELAPSED_MS] += frame[INTERVAL_MS] if values[TIMESTAMPS] > 0 else 0.0
    values[TIMESTAMPS] += 1
    if values[ELAPSED_MS] >= state.ms:
        # Like the original, it counts timestamps and not intervals, so 60 Hz reads as about 64.
        fps = math.floor(values[TIMESTAMPS] / values[ELAPSED_MS] * 1000 + 0.5)
        values[HIGHEST_FPS] = max(values[HIGHEST_FPS], fps)
        state.fps[int(values[FILLED])] = fps
        values[FILLED] = (values[FILLED] + 1) % len(state.fps)
        values[TIMESTAMPS] = 0
        values[ELAPSED_MS] = 0
        if values[FILLED] == 0:
            give_verdict(state, frame)
    return int(values[CHOICE])
