"""The rule of <model-viewer>, with its constants for 60 fps, reimplemented on three levels."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import DEGRADE, FULL, INTERVAL_MS, Array
from harness.core.scale import clamp

SLOW_MS = 26.0
FAST_MS = 18.0
MIDDLE_MS = (SLOW_MS + FAST_MS) / 2
ALPHA = 0.2
LARGEST_CHANGE_MS = 2.0

AVERAGE_MS = 0
STEP = 1


class State(NamedTuple):
    values: Array


def start(seed: int) -> State:
    return State(np.array([MIDDLE_MS, FULL]))


def decide(state: State, frame: Array) -> int:
    values = state.values
    change_ms = ALPHA * (frame[INTERVAL_MS] - values[AVERAGE_MS])
    values[AVERAGE_MS] += clamp(change_ms, -LARGEST_CHANGE_MS, LARGEST_CHANGE_MS)
    direction = 1 if values[AVERAGE_MS] > SLOW_MS else -1 if values[AVERAGE_MS] < FAST_MS else 0
    step = clamp(values[STEP] + direction, FULL, DEGRADE)
    if step != values[STEP]:
        values[STEP] = step
        values[AVERAGE_MS] = MIDDLE_MS
    return int(step)
