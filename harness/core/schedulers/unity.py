"""The rule of Unity's dynamic resolution sample, which drives a continuous scale.

The page draws the nearest level. The bare rule would take the cost of its own change of level for
a jump in the load, and wind down to the floor, so it starts afresh after each.
"""

from typing import NamedTuple

import numpy as np

from harness.core.frame import BUDGET_MS, LEVEL, Array
from harness.core.scale import SETTLE_FRAMES, busy_ms, clamp, nearest_level, share_at

ANY_LADDER = True
POINTS_FOR_A_FALL = 10
POINTS_FOR_HEADROOM = 3
# A raise grows from a quarter to its whole size as the headroom grows between these.
SMALL_HEADROOM = 0.1
LARGE_HEADROOM = 0.5
SMALLEST_RAISE = 0.25

SCALE = 0
POINTS = 1
LAST_COST = 2
SETTLING = 3


class State(NamedTuple):
    aim: float
    raise_at: float
    raise_by: float
    headroom: float
    rise: float
    settle: int
    values: Array


def start(
    seed: int,
    aim: float = 1.0,  # its budget, as a share of the frame's
    raise_at: float = 360.0,  # points
    raise_by: float = 0.035,
    headroom: float = 0.06,  # a frame with more than this to spare earns points,
    rise: float = 0.035,  # unless its cost rose by this much
    settle: int = SETTLE_FRAMES,
) -> State:
    if min(aim, raise_at, raise_by) <= 0 or min(headroom, rise, settle) < 0:
        raise ValueError("aim, raise_at and raise_by must be above 0, and the others at least 0")
    return State(aim, raise_at, raise_by, headroom, rise, settle, np.array([1.0, 0.0, 0.0, 0.0]))


def change_of_scale(state: State, cost: float, rise: float) -> float:
    """Both are shares of the budget."""
    values = state.values
    headroom = 1.0 - cost
    if headroom < 0:
        return headroom
    if rise > headroom:
        return -rise
    if rise < 0:
        values[POINTS] += POINTS_FOR_A_FALL
    elif headroom > state.headroom and rise < state.rise:
        values[POINTS] += POINTS_FOR_HEADROOM
    if values[POINTS] < state.raise_at:
        return 0.0
    plenty = clamp((headroom - SMALL_HEADROOM) / (LARGE_HEADROOM - SMALL_HEADROOM), 0.0, 1.0)
    return state.raise_by * (SMALLEST_RAISE + (1 - SMALLEST_RAISE) * plenty)


def decide(state: State, frame: Array) -> int:
    values = state.values
    ran = int(frame[LEVEL])
    if values[SETTLING] > 0:
        values[SETTLING] -= 1
        return ran
    cost = busy_ms(frame) / (state.aim * frame[BUDGET_MS])
    rise = cost - values[LAST_COST] if values[LAST_COST] > 0 else 0.0
    values[LAST_COST] = cost
    change = change_of_scale(state, cost, rise)
    if change != 0:
        values[POINTS] = 0
        values[SCALE] = clamp(values[SCALE] + change, 0.0, 1.0)
    level = nearest_level(frame, share_at(frame, values[SCALE]))
    if level != ran:
        values[SETTLING] = state.settle
        values[LAST_COST] = 0
    return level
