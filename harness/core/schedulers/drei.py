"""The rule of drei's PerformanceMonitor, reimplemented on three levels."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.frame import INTERVAL_MS, Array
from harness.core.scale import clamp, nearest_level

WINDOW_MS = 250.0
WINDOWS = 10
WINDOWS_TO_AGREE = 8
FACTOR_STEP = 0.1

FACTOR = 0
TIMESTAMPS = 1
ELAPSED_MS = 2
FILLED = 3
HIGHEST_FPS = 4


class State(NamedTuple):
    values: Array
    fps: Array


def start(seed: int) -> State:
    return State(np.array([0.5, 0.0, 0.0, 0.0, 0.0]), np.zeros(WINDOWS))


def adjust(state: State) -> None:
    fast_display = state.values[HIGHEST_FPS] > 100
    high = 0
    low = 0
    for i in range(WINDOWS):
        high += 1 if state.fps[i] >= (100 if fast_display else 60) else 0
        low += 1 if state.fps[i] < (60 if fast_display else 40) else 0
    direction = 1 if high >= WINDOWS_TO_AGREE else -1 if low >= WINDOWS_TO_AGREE else 0
    state.values[FACTOR] = clamp(state.values[FACTOR] + direction * FACTOR_STEP, 0.0, 1.0)


def decide(state: State, frame: Array) -> int:
    values = state.values
    values[ELAPSED_MS] += frame[INTERVAL_MS] if values[TIMESTAMPS] > 0 else 0.0
    values[TIMESTAMPS] += 1
    if values[ELAPSED_MS] >= WINDOW_MS:
        # Like the original, it counts timestamps and not intervals, so 60 Hz reads as about 64.
        fps = math.floor(values[TIMESTAMPS] / values[ELAPSED_MS] * 1000 + 0.5)
        values[HIGHEST_FPS] = max(values[HIGHEST_FPS], fps)
        state.fps[int(values[FILLED])] = fps
        values[FILLED] = (values[FILLED] + 1) % WINDOWS
        values[TIMESTAMPS] = 0
        values[ELAPSED_MS] = 0
        if values[FILLED] == 0:
            adjust(state)
    return nearest_level(values[FACTOR])
