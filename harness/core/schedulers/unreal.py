"""The rule of Unreal's dynamic resolution, in outline: the weighting of past frames is our own.

It takes the best level at which recent frames would leave some headroom. It waits between changes,
except that it drops at once after a run of late frames.
"""

from typing import NamedTuple

import numpy as np

from harness.core.frame import BUDGET_MS, FULL, LEVEL, SHARES, Array
from harness.core.scale import SETTLE_FRAMES, busy_ms, level_within

ANY_LADDER = True

AVERAGE_MS = 0  # what a frame would cost at a share of 1
SINCE_CHANGE = 1
LATE_FRAMES = 2  # in a row
LATE_MS = 3  # their sum, at a share of 1


class State(NamedTuple):
    wait: int
    headroom: float
    late: int
    alpha: float
    settle: int
    values: Array


def start(
    seed: int,
    wait: int = 8,  # frames between changes
    headroom: float = 0.1,
    late: int = 2,  # after so many late frames in a row, it forgets the rest and does not wait
    alpha: float = 0.1,  # the weight of the latest frame
    settle: int = SETTLE_FRAMES,
) -> State:
    if min(wait, settle) < 0 or late < 1:
        raise ValueError("wait and settle must be at least 0, and late at least 1")
    if not (0 <= headroom < 1 and 0 < alpha <= 1):
        raise ValueError("headroom must be from 0 to under 1, and alpha above 0 and at most 1")
    return State(wait, headroom, late, alpha, settle, np.zeros(LATE_MS + 1))


def decide(state: State, frame: Array) -> int:
    values = state.values
    ran = int(frame[LEVEL])
    values[SINCE_CHANGE] += 1
    if values[SINCE_CHANGE] <= state.settle:
        return ran
    full_ms = busy_ms(frame) / frame[SHARES + ran]
    weight = state.alpha if values[AVERAGE_MS] > 0 else 1.0
    values[AVERAGE_MS] += weight * (full_ms - values[AVERAGE_MS])
    if busy_ms(frame) > frame[BUDGET_MS]:
        values[LATE_FRAMES] += 1
        values[LATE_MS] += full_ms
    else:
        values[LATE_FRAMES] = 0
        values[LATE_MS] = 0
    if values[LATE_FRAMES] >= state.late:
        values[AVERAGE_MS] = values[LATE_MS] / values[LATE_FRAMES]
        values[LATE_FRAMES] = 0
        values[LATE_MS] = 0
    elif values[SINCE_CHANGE] < state.wait:
        return ran
    level = FULL
    if values[AVERAGE_MS] > 0:
        level = level_within(frame, (1 - state.headroom) * frame[BUDGET_MS] / values[AVERAGE_MS])
    if level != ran:
        values[SINCE_CHANGE] = 0
    return level
