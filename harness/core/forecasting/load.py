"""Forecasts what the coming frame would cost at full quality, and how wrong that may be.

Costs are in deadlines: 1 is a frame that only just fits.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.core.forecasting.period import SEEN, Periods, new_periods, period_ago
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
TAIL_OVER = 600  # frames
LEAST_RELEVANCE = 0.01
TAIL_RELEVANCE = 0.4
FIT_FORGETTING = 0.0001
FIT_NOISE = 1.3
FIRST_SPREAD = 0.03
LEAST_SPREAD = 0.008  # with less, a load with no noise is cut too fine
SPREAD_RATE = 0.015
LARGEST_MISS = 7.0  # in spreads, as are the next two
LARGEST_OFF = 2.0
LARGEST_DRIFT = 3.0
USUAL_RATE = 0.2
LINE_RATE = 0.4
SLOPE_RATE = 0.03
SLOPE_FRAMES = 4


class Forecaster(NamedTuple):
    now: Array
    periods: Periods
    fit: Regression
    tail: Array  # how often the error passed exp(k * TAIL_STEP) - 1 spreads


def new_forecaster() -> Forecaster:
    return Forecaster(
        np.array([0, FIRST_SPREAD, 0, 0, 0, 0, 0, 0]),
        new_periods(),
        new_regression(REPEAT + 1, 0.25),
        np.round(0.5 * np.exp(-2.6 * (np.arange(TAIL_POINTS) * TAIL_STEP) ** 2.2), 4),
    )


def noise_at(load: Forecaster, cost: float) -> float:
    return float(load.now[SPREAD] * (cost + FLOOR))


def chance_over(load: Forecaster, limit: float) -> float:
    """The chance that the coming frame's full cost is over the limit."""
    z = (limit - load.now[FORECAST]) / noise_at(load, load.now[FORECAST])
    place = min(math.log1p(abs(z)) / TAIL_STEP, TAIL_POINTS - 2)
    k = int(place)
    chance = load.tail[k] + (place - k) * (load.tail[k + 1] - load.tail[k])
    return float(chance if z > 0 else 1 - chance)


def learn_load(load: Forecaster) -> None:
    now = load.now
    cost = now[COST]
    error = cost - now[FORECAST]
    noise = noise_at(load, now[FORECAST])
    # Errors matter, and so count more, when the frame is near its deadline.
    relevance = clamp(now[FORECAST] * now[FORECAST], LEAST_RELEVANCE, 1.0)
    if relevance > TAIL_RELEVANCE:
        place = math.log1p(max(error / noise, 0.0)) / TAIL_STEP
        for k in range(1, TAIL_POINTS):
            load.tail[k] += ((1 if place > k else 0) - load.tail[k]) / TAIL_OVER
    doubt(load.fit, FIT_FORGETTING)
    regress(load.fit, error, FIT_NOISE * noise / relevance)
    surprised = abs(error) > max(JUMP * noise, SMALLEST_JUMP) and load.periods.now[SEEN] > 0
    now[SURPRISE] = error if surprised else 0.0
    growth = SPREAD_RATE * relevance * (min(abs(error) / noise, LARGEST_MISS) - 1)
    now[SPREAD] = max(LEAST_SPREAD, now[SPREAD] * (1 + growth))
    now[USUAL] += USUAL_RATE * clamp(
        cost - now[USUAL], -LARGEST_DRIFT * noise, LARGEST_DRIFT * noise
    )


def forecast_load(load: Forecaster) -> None:
    now = load.now
    cost = now[COST]
    x = load.fit.x
    past = load.periods.past
    noise = noise_at(load, cost)
    jump = max(JUMP * noise, SMALLEST_JUMP)
    off = cost - now[LINE]
    then = period_ago(load.periods, cost, abs(off) > jump or now[LEAP] > 0)
    change = past[then + 1] - past[then] if then > 0 else 0.0
    if abs(off) > jump:
        now[LINE] = cost
        now[SLOPE] = 0
        off = 0.0
    now[SLOPE] += SLOPE_RATE * off
    now[LINE] += LINE_RATE * off + now[SLOPE]

    for age in range(RECENT - 1, 0, -1):
        x[age] = x[age - 1]
    x[0] = clamp(off, -LARGEST_OFF * noise, LARGEST_OFF * noise)
    x[RECENT] = clamp(now[USUAL] - now[LINE], -LARGEST_DRIFT * noise, LARGEST_DRIFT * noise)
    x[RECENT + 1] = now[SLOPE] * SLOPE_FRAMES
    x[RECENT + 2] = max(now[SURPRISE], 0.0)
    x[RECENT + 3] = min(now[SURPRISE], 0.0)
    x[REPEAT] = change
    now[LEAP] = 1 if abs(change) > jump else 0
    forecast = past[then + 1] if now[LEAP] > 0 else now[LINE]
    for i in range(len(x)):
        x[i] *= 1 - now[LEAP]
        forecast += load.fit.weights[i] * x[i]
    now[FORECAST] = max(forecast, 0.0)


def rebase(load: Forecaster, forecast: float) -> None:
    """A new view of the savings is no jump in the load."""
    shift = forecast - load.now[FORECAST]
    load.now[FORECAST] = max(forecast, 0.0)
    load.now[LINE] += shift
    load.now[USUAL] += shift
