"""Forecasts what the coming frame would cost at full quality, and how wrong that may be.

Costs are in deadlines: 1 is a frame that only just fits.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.core.forecasting.period import NOW, Periods, new_periods, period_ago
from harness.core.forecasting.regression import Regression, doubt, new_regression, regress
from harness.core.frame import Array
from harness.core.scale import clamp

FORECAST = 0
SPREAD = 1  # the mean absolute error of late, as a share of the forecast plus FLOOR
LINE = 2  # a smoothed cost that starts again after a jump
SLOPE = 3
USUAL = 4  # a slow average that ignores jumps
SURPRISE = 5  # the last error, if it was a jump
LEAP = 6  # 1 if the forecast is a jump, because one came a period ago
COST = 7  # the last frame's; as an argument, V8 would allocate for it

FLOOR = 0.15
JUMP = 4.0
SMALLEST_JUMP = 0.3
RECENT = 12  # the first inputs: how far each of the last frames was off the line
REPEAT = RECENT + 4  # the last input: the change that came a period ago
TAIL_POINTS = 24
TAIL_STEP = 0.2


class Forecaster(NamedTuple):
    at: Array
    periods: Periods
    fit: Regression
    tail: Array  # how often the error passed exp(k * TAIL_STEP) - 1 spreads


def new_forecaster() -> Forecaster:
    return Forecaster(
        np.array([0, 0.03, 0, 0, 0, 0, 0, 0]),
        new_periods(),
        new_regression([0] * (REPEAT + 1), [0.5] * (REPEAT + 1)),
        np.round(0.5 * np.exp(-2.6 * (np.arange(TAIL_POINTS) * TAIL_STEP) ** 2.2), 4),
    )


def noise_at(load: Forecaster, cost: float) -> float:
    return float(load.at[SPREAD] * (cost + FLOOR))


def chance_over(load: Forecaster, limit: float) -> float:
    """The chance that the coming frame's full cost is over the limit."""
    z = (limit - load.at[FORECAST]) / noise_at(load, load.at[FORECAST])
    place = min(math.log1p(abs(z)) / TAIL_STEP, TAIL_POINTS - 2)
    k = int(abs(place))
    chance = load.tail[k] + (place - k) * (load.tail[k + 1] - load.tail[k])
    return float(chance if z > 0 else 1 - chance)


def learn_load(load: Forecaster) -> None:
    at = load.at
    cost = at[COST]
    error = cost - at[FORECAST]
    noise = noise_at(load, at[FORECAST])
    # Errors matter, and so count more, when the frame is near its deadline.
    relevance = clamp(at[FORECAST] * at[FORECAST], 0.01, 1.0)
    if relevance > 0.4:
        place = math.log1p(max(error / noise, 0.0)) / TAIL_STEP
        for k in range(1, TAIL_POINTS):
            load.tail[k] += ((1 if place > k else 0) - load.tail[k]) / 600
    doubt(load.fit, 0.0001)
    regress(load.fit, error, 1.3 * noise / relevance)
    surprised = abs(error) > max(JUMP * noise, SMALLEST_JUMP) and load.periods.at[NOW] > 0
    at[SURPRISE] = error if surprised else 0.0
    growth = 0.015 * relevance * (min(abs(error) / noise, 7.0) - 1)
    at[SPREAD] = max(0.002, at[SPREAD] * (1 + growth))
    at[USUAL] += 0.2 * clamp(cost - at[USUAL], -3 * noise, 3 * noise)


def forecast_load(load: Forecaster) -> None:
    at = load.at
    cost = at[COST]
    x = load.fit.x
    past = load.periods.past
    noise = noise_at(load, cost)
    jump = max(JUMP * noise, SMALLEST_JUMP)
    off = cost - at[LINE]
    then = period_ago(load.periods, cost, abs(off) > jump or at[LEAP] > 0)
    change = past[then + 1] - past[then] if then > 0 else 0.0
    if abs(off) > jump:
        at[LINE] = cost
        at[SLOPE] = 0
        off = 0.0
    at[SLOPE] += 0.03 * off
    at[LINE] += 0.4 * off + at[SLOPE]

    for age in range(RECENT - 1, 0, -1):
        x[age] = x[age - 1]
    x[0] = clamp(off, -2 * noise, 2 * noise)
    x[RECENT] = clamp(at[USUAL] - at[LINE], -3 * noise, 3 * noise)
    x[RECENT + 1] = at[SLOPE] * 4
    x[RECENT + 2] = max(at[SURPRISE], 0.0)
    x[RECENT + 3] = min(at[SURPRISE], 0.0)
    x[REPEAT] = change
    at[LEAP] = 1 if abs(change) > jump else 0
    forecast = past[then + 1] if at[LEAP] > 0 else at[LINE]
    for i in range(len(x)):
        x[i] *= 1 - at[LEAP]
        forecast += load.fit.weights[i] * x[i]
    at[FORECAST] = max(forecast, 0.0)


def rebase(load: Forecaster, forecast: float) -> None:
    """A new view of the savings is no jump in the load."""
    shift = forecast - load.at[FORECAST]
    load.at[FORECAST] = max(forecast, 0.0)
    load.at[LINE] += shift
    load.at[USUAL] += shift
