"""Forecasts the coming frame's cost at each level, and takes the level with the least loss."""

from typing import NamedTuple

import numpy as np

from harness.core.forecasting import compositor
from harness.core.forecasting.load import (
    COST,
    FORECAST,
    Forecaster,
    chance_over,
    forecast_load,
    learn_load,
    new_forecaster,
)
from harness.core.forecasting.regression import Regression, doubt
from harness.core.forecasting.savings import cost_at, full_cost, learn_savings, new_savings
from harness.core.frame import (
    ANNOUNCED_MS,
    COST_MS,
    DEADLINE_MS,
    DEGRADE,
    FULL,
    LEVEL,
    SLACK_MS,
    Array,
)
from harness.core.scale import clamp

BEFORE = 0  # the level of the frame before the last
LATE_RUN = 1
PATIENCE = 2
ANNOUNCED = 3

SAFE_PATIENCE = 3
RISKY_PATIENCE = 30  # a trial at full under real overload is itself a long frame
LARGEST_COST = 8.0
SLACK_TRUSTED = 0.75
OVERRUN_WEIGHT = 0.1
FUTILE = 0.85  # a level that keeps this share of the cost is not worth having
SWEEP = [{"price": price} for price in (0.01, 0.025, 0.05, 0.12, 0.35, 1.0)]


class State(NamedTuple):
    price: float
    load: Forecaster
    savings: Regression
    hidden: Array
    at: Array


def start(seed: int, price: float = 0.05) -> State:
    """`price` is the jank that a point of quality is worth: low is smooth, and high is rich."""
    if price <= 0:
        raise ValueError("price must be above 0")
    return State(price, new_forecaster(), new_savings(), np.zeros(compositor.SLOTS), np.zeros(4))


def decide(state: State, frame: Array) -> int:
    load = state.load
    savings = state.savings
    at = state.at
    ran = int(abs(frame[LEVEL]))
    cost = frame[COST_MS] / frame[DEADLINE_MS]
    # Announced work is not part of the load, and a frame that had some says little about savings.
    learn_savings(savings, load, ran if at[ANNOUNCED] > 0 else int(abs(at[BEFORE])), frame)
    load.at[COST] = clamp(full_cost(savings, ran, cost) - at[ANNOUNCED], 0.0, LARGEST_COST)
    learn_load(load)
    forecast_load(load)
    at[ANNOUNCED] = frame[ANNOUNCED_MS] / frame[DEADLINE_MS]
    at[LATE_RUN] = at[LATE_RUN] + 1 if cost > 1 else 0
    at[BEFORE] = ran

    # Late frames in a row call the savings into question: try the other extreme, ever less often.
    if at[LATE_RUN] == 0:
        at[PATIENCE] = max(0, at[PATIENCE] - 2)
    elif at[LATE_RUN] >= max(at[PATIENCE], RISKY_PATIENCE if ran == DEGRADE else SAFE_PATIENCE):
        at[PATIENCE] = min(4 * at[LATE_RUN], 300)
        at[LATE_RUN] = 0
        doubt(savings, 1.0)
        return FULL if ran == DEGRADE else DEGRADE

    slack = frame[SLACK_MS] / frame[DEADLINE_MS]
    choice = FULL
    least = 0.0
    first = compositor.best_allowed(state.hidden, frame)
    futile = cost_at(savings, DEGRADE, LARGEST_COST) > FUTILE * LARGEST_COST
    for level in range(abs(first), first + 1 if futile else DEGRADE + 1):
        # Slack absorbs a spike, but frames that overrun on average use it up.
        overrun = max(cost_at(savings, level, load.at[FORECAST]) - 1, 0.0)
        limit = full_cost(savings, level, 1 + SLACK_TRUSTED * slack) - at[ANNOUNCED]
        switch = 0.05 + slack / 2 if level != ran else 0.0
        loss = chance_over(load, limit) + OVERRUN_WEIGHT * overrun
        loss += state.price * (level + switch) / 3
        if level == first or loss < least:
            choice = level
            least = loss
    return choice
