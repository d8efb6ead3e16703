"""Forecasts what the coming frame would cost at full quality, and how wrong that may be.

Costs are in deadlines: 1 is a frame that only just fits.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.core.forecasting.regression import Regression, doubt, new_regression, regress
from harness.core.frame import Array
from harness.core.scale import clamp

RING = 512
FORECAST = 0
SPREAD = 1  # the mean absolute error of late, as a share of the forecast plus FLOOR
LINE = 2  # a smoothed cost that starts again after a jump
SLOPE = 3
USUAL = 4  # a slow average that ignores jumps
SURPRISE = 5  # the last error, if it was a jump
SEEN = 6
LEAP = 7  # 1 if the forecast is a jump, because one came a period ago
JUDGED = 8  # frames near enough to the deadline to count in the tail

FLOOR = 0.3
JUMP = 5.0
SMALLEST_JUMP = 0.12
RECENT = 4
TAIL_POINTS = 24
TAIL_STEP = 0.2


class Load(NamedTuple):
    at: Array
    history: Array
    past: Array  # a ring, written twice so that its frames always lie in a row
    lag_errors: Array
    fit: Regression
    tail: Array  # how often the error passed exp(k * TAIL_STEP) - 1 spreads


def new_load() -> Load:
    tail = np.round(0.5 * np.exp(-((np.arange(TAIL_POINTS) * TAIL_STEP) ** 1.5) * 1.6), 3)
    return Load(
        np.array([0, 0.06, 0, 0, 0, 0, 0, 0, 0]),
        np.zeros(RECENT),
        np.zeros(2 * RING),
        np.zeros(RING),
        new_regression([0] * (RECENT + 5), [0.3] * (RECENT + 5)),
        tail,
    )


def chance_over(load: Load, limit: float) -> float:
    """The chance that the coming frame's full cost is over the limit."""
    z = (limit - load.at[FORECAST]) / (load.at[SPREAD] * (load.at[FORECAST] + FLOOR))
    place = min(math.log1p(abs(z)) / TAIL_STEP, TAIL_POINTS - 2)
    k = int(abs(place))
    chance = load.tail[k] + (place - k) * (load.tail[k + 1] - load.tail[k])
    return float(chance if z > 0 else 1 - chance)


def period_ago(load: Load) -> int:
    """Where `past` holds the frame one period ago, or 0 if nothing repeats."""
    past = load.past
    slot = int(abs(load.at[SEEN])) % RING
    now = slot + RING
    change = load.history[0] - past[abs(now - 1)]
    past[slot] = load.history[0]
    past[now] = load.history[0]
    errors = load.lag_errors
    best = 0
    least = 0.0
    for lag in range(RING - 1):
        then = abs(now - 1 - lag)
        miss = change - (past[then + 1] - past[then]) if lag > 0 else change  # 0: no change at all
        errors[lag] += 0.003 * (min(miss * miss, 4.0) + 1e-9 - errors[lag])
        if lag == 0 or errors[lag] < least:
            best = now - lag if lag > 0 else 0
            least = errors[lag] * (0.95 if lag > 0 else 0.7)
    return best


def update_load(load: Load) -> None:
    """Learn from the cost in load.history[0], and forecast the next."""
    at = load.at
    fit = load.fit
    cost = load.history[0]
    error = cost - at[FORECAST]
    noise = at[SPREAD] * (at[FORECAST] + FLOOR)
    if at[FORECAST] > 0.75:
        at[JUDGED] += 1
        place = math.log1p(max(error / noise, 0.0)) / TAIL_STEP
        for k in range(1, TAIL_POINTS):
            load.tail[k] += ((1 if place > k else 0) - load.tail[k]) / min(at[JUDGED] + 40, 1000)
    doubt(fit, 0.00002 if at[SEEN] > 0 else 1.0)
    # Errors matter, and so count more, when the frame is near its deadline.
    relevance = clamp(at[FORECAST], 0.3, 1.0)
    regress(fit, error, 1.25 * noise / (relevance * relevance))
    at[SURPRISE] = error if abs(error) > max(JUMP * noise, SMALLEST_JUMP) and at[SEEN] > 0 else 0.0
    rate = 0.05 * relevance * relevance
    at[SPREAD] = max(0.001, at[SPREAD] * (1 + rate * (min(abs(error) / noise, 4.0) - 1)))
    at[USUAL] += 0.05 * clamp(cost - at[USUAL], -3 * noise, 3 * noise)

    noise = at[SPREAD] * (cost + FLOOR)
    jump = max(JUMP * noise, SMALLEST_JUMP)
    then = period_ago(load)
    change = load.past[then + 1] - load.past[then] if then > 0 else 0.0
    off = cost - at[LINE]
    if abs(off) > jump:
        at[LINE] = cost
        at[SLOPE] = 0
        for i in range(1, RECENT):
            load.history[i] = cost
    else:
        at[SLOPE] += 0.03 * off
        at[LINE] += 0.3 * off + at[SLOPE]

    for i in range(RECENT):
        fit.x[i] = load.history[i] - at[LINE]
    fit.x[RECENT] = clamp(at[USUAL] - at[LINE], -3 * noise, 3 * noise)
    fit.x[RECENT + 1] = at[SLOPE] * 4
    fit.x[RECENT + 2] = max(at[SURPRISE], 0.0)
    fit.x[RECENT + 3] = min(at[SURPRISE], 0.0)
    fit.x[RECENT + 4] = change
    at[LEAP] = 1 if abs(change) > jump else 0
    forecast = load.past[then + 1] if at[LEAP] > 0 else at[LINE]
    for i in range(len(fit.x)):
        fit.x[i] *= 1 - at[LEAP]
        forecast += fit.weights[i] * fit.x[i]
    at[FORECAST] = max(forecast, 0.0)
    for i in range(RECENT - 1, 0, -1):
        load.history[i] = load.history[i - 1]
    at[SEEN] += 1


def rescale(load: Load, factor: float) -> None:
    """A new view of the savings is no jump in the load."""
    load.at[FORECAST] *= factor
    load.at[LINE] *= factor
    for i in range(RECENT):
        load.history[i] *= factor
