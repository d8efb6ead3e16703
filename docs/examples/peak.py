"""A scheduler in the portable subset: it plans for the costliest of the last few frames."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import COST_MS, DEADLINE_MS, DEGRADE, LEVEL, MULTIPLIERS, Array


class State(NamedTuple):
    headroom: float
    shares: Array
    peak_ms: Array  # what changes lives in arrays


def start(seed: int, headroom: float = 0.9) -> State:
    return State(headroom, np.array(MULTIPLIERS), np.zeros(1))


def decide(state: State, frame: Array) -> int:
    full_ms = frame[COST_MS] / state.shares[int(frame[LEVEL])]
    state.peak_ms[0] = max(full_ms, 0.9 * state.peak_ms[0])
    for level in range(DEGRADE):
        if state.peak_ms[0] * state.shares[level] < state.headroom * frame[DEADLINE_MS]:
            return level
    return DEGRADE
