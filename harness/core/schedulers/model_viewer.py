"""The rule of <model-viewer>, with the constants of version 4.4.0, on the app's ladder."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import BUDGET_MS, DEFAULT_BUDGET_MS, FULL, LEVELS, STEP_MS, Array
from harness.core.scale import clamp

ANY_LADDER = True

AVERAGE_MS = 0
CHOICE = 1


class State(NamedTuple):
    slow_ms: float
    fast_ms: float
    alpha: float
    most_ms: float
    relative: bool
    values: Array


def start(
    seed: int,
    slow_ms: float = 60.0,  # an average step above this sheds a level
    fast_ms: float = 40.0,  # and one below this takes a level back
    alpha: float = 0.2,
    most_ms: float = 5.0,  # by which one frame may move the average
    relative: bool = False,  # these times are for 60 Hz, and shrink with the display's period
) -> State:
    if not 0 < fast_ms <= slow_ms:
        raise ValueError("fast_ms must be above 0 and at most slow_ms")
    if not (0 < alpha <= 1 and most_ms > 0):
        raise ValueError("alpha must be above 0 and at most 1, and most_ms above 0")
    values = np.array([(slow_ms + fast_ms) / 2, FULL])
    return State(slow_ms, fast_ms, alpha, most_ms, relative, values)


def decide(state: State, frame: Array) -> int:
    values = state.values
    step_ms = frame[STEP_MS]
    if step_ms == 0:  # no frame has been drawn yet
        return int(values[CHOICE])
    if state.relative:
        step_ms *= DEFAULT_BUDGET_MS / frame[BUDGET_MS]
    change_ms = state.alpha * (step_ms - values[AVERAGE_MS])
    values[AVERAGE_MS] += clamp(change_ms, -state.most_ms, state.most_ms)
    level = values[CHOICE]
    if values[AVERAGE_MS] > state.slow_ms and level < frame[LEVELS] - 1:
        level += 1
    elif values[AVERAGE_MS] < state.fast_ms and level > FULL:
        level -= 1
    if level != values[CHOICE]:
        values[CHOICE] = level
        values[AVERAGE_MS] = (state.slow_ms + state.fast_ms) / 2
    return int(level)
