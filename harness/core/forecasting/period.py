"""Finds the period at which changes in the cost repeat, if they do."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import Array

RING = 512
SEEN = 0  # frames seen
PERIOD = 1  # 0 if nothing repeats
SCAN_EVERY = 7
RATE = 0.004
LARGEST_ERROR = 4.0
TINY = 1e-9  # keeps the errors from fading into denormals, which are slow
# A longer lag must cut the error to this share.
TO_BEAT_A_LAG = 0.95
TO_BEAT_NONE = 0.7


class Periods(NamedTuple):
    now: Array
    past: Array  # a ring, written twice so that its frames always lie in a row
    errors: Array  # of each lag, as a forecast of the change; lag 0 forecasts none


def new_periods() -> Periods:
    return Periods(np.zeros(2), np.zeros(2 * RING), np.zeros(RING))


def period_ago(periods: Periods, cost: float, eventful: bool) -> int:
    """Where `past` holds the frame one period ago, or 0. Quiet frames are only sampled."""
    now = periods.now
    past = periods.past
    errors = periods.errors
    slot = int(now[SEEN]) % RING
    here = slot + RING
    change = cost - past[here - 1]
    past[slot] = cost
    past[here] = cost
    least = 0.0
    for lag in range(RING - 1 if eventful or now[SEEN] % SCAN_EVERY == 0 else 0):
        then = here - 1 - lag
        miss = change - (past[then + 1] - past[then]) if lag > 0 else change
        errors[lag] += RATE * (min(miss * miss, LARGEST_ERROR) + TINY - errors[lag])
        if lag == 0 or errors[lag] < least:
            now[PERIOD] = lag
            least = errors[lag] * (TO_BEAT_A_LAG if lag > 0 else TO_BEAT_NONE)
    now[SEEN] += 1
    return int(here - now[PERIOD]) if now[PERIOD] > 0 else 0
