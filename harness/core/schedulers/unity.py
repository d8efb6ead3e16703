"""The rule of Unity's dynamic resolution sample, reimplemented on three levels."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import BUDGET_MS, COST_MS, Array
from harness.core.scale import clamp, nearest_level

RAISE_AT = 360

SCALE = 0
COUNTER = 1
LAST_COST = 2


class State(NamedTuple):
    values: Array


def start(seed: int) -> State:
    return State(np.array([1.0, 0.0, 0.0]))


def decide(state: State, frame: Array) -> int:
    values = state.values
    cost = frame[COST_MS] / frame[BUDGET_MS]
    headroom = 1.0 - cost
    rise = cost - values[LAST_COST] if values[LAST_COST] > 0 else 0.0
    values[LAST_COST] = cost
    change = 0.0
    if headroom < 0:
        change = headroom
    elif rise > headroom:
        change = -rise
    else:
        values[COUNTER] += 10 if rise < 0 else 3 if headroom > 0.06 and rise < 0.035 else 0
        if values[COUNTER] >= RAISE_AT:
            change = 0.035 * (0.25 + 0.75 * clamp((headroom - 0.1) / 0.4, 0.0, 1.0))
    if change != 0:
        values[COUNTER] = 0
        values[SCALE] = clamp(values[SCALE] + change, 0.0, 1.0)
    return nearest_level(values[SCALE])
