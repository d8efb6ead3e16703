"""Two thresholds on a moving average of frame time. With its defaults, this is the study's B1."""

from typing import NamedTuple

import numpy as np

from harness.core.features import FAST_ALPHA, ema
from harness.core.frame import BUDGET_MS, COST_MS, DEGRADE, FULL, INTERVAL_MS, REDUCE, Array

REDUCE_ABOVE = 0.8
DEGRADE_ABOVE = 1.2
SWEEP = [{"reduce": n / 20, "degrade": 1.5 * n / 20} for n in range(10, 23)]


class State(NamedTuple):
    alpha: float
    reduce: float
    degrade: float
    reads_cost: bool
    average: Array


def start(
    seed: int,
    alpha: float = FAST_ALPHA,
    reduce: float = REDUCE_ABOVE,
    degrade: float = DEGRADE_ABOVE,
    reads_cost: bool = False,
) -> State:
    if not 0 < alpha <= 1:
        raise ValueError("alpha must be above 0 and at most 1")
    return State(alpha, reduce, degrade, reads_cost, np.zeros(1))


def level_for(value: float, reduce: float, degrade: float) -> int:
    return DEGRADE if value > degrade else REDUCE if value > reduce else FULL


def decide(state: State, frame: Array) -> int:
    time_ms = frame[COST_MS] if state.reads_cost else frame[INTERVAL_MS]
    state.average[0] = ema(state.average[0], time_ms / frame[BUDGET_MS], state.alpha)
    return level_for(state.average[0], state.reduce, state.degrade)
