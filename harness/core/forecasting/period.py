"""Finds the period at which changes in the cost repeat, if they do."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import Array

RING = 512
NOW = 0  # frames seen
PERIOD = 1  # 0 if nothing repeats
SCAN_EVERY = 7


class Periods(NamedTuple):
    at: Array
    past: Array  # a ring, written twice so that its frames always lie in a row
    errors: Array  # of each lag, as a forecast of the change; lag 0 forecasts none


def new_periods() -> Periods:
    return Periods(np.zeros(2), np.zeros(2 * RING), np.zeros(RING))


def period_ago(periods: Periods, cost: float, eventful: bool) -> int:
    """Where `past` holds the frame one period ago, or 0. Quiet frames are only sampled."""
    at = periods.at
    past = periods.past
    errors = periods.errors
    slot = int(abs(at[NOW])) % RING
    now = slot + RING
    change = cost - past[abs(now - 1)]
    past[slot] = cost
    past[now] = cost
    least = 0.0
    for lag in range(RING - 1 if eventful or at[NOW] % SCAN_EVERY == 0 else 0):
        then = abs(now - 1 - lag)
        miss = change - (past[then + 1] - past[then]) if lag > 0 else change
        errors[lag] += 0.004 * (min(miss * miss, 4.0) + 1e-9 - errors[lag])
        if lag == 0 or errors[lag] < least:
            at[PERIOD] = lag
            least = errors[lag] * (0.95 if lag > 0 else 0.7)
    at[NOW] += 1
    return int(abs(now - at[PERIOD])) if at[PERIOD] > 0 else 0
