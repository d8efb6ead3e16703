"""The frame-exact rule, for changes of level that are free and unseen.

It forecasts the coming frame's cost at each level, and takes the level with the least loss.
"""

from typing import NamedTuple

import numpy as np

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
from harness.core.forecasting.savings import (
    cost_at,
    full_cost,
    learn_savings,
    new_savings,
    start_savings,
)
from harness.core.frame import (
    ANNOUNCED_MS,
    COST_MS,
    DEADLINE_MS,
    FULL,
    LEVEL,
    LEVELS,
    SHARES,
    SLACK_MS,
    Array,
)
from harness.core.scale import clamp

# Slots of Exact.now.
BEFORE = 0  # the level of the frame before the last
LATE_RUN = 1
LATE_LIMIT = 2  # a run of late frames this long calls the savings into question
ANNOUNCED = 3

SAFE_LIMIT = 3
RISKY_LIMIT = 30  # a trial at full under real overload is itself a long frame
LONGEST_LIMIT = 300
LARGEST_COST = 8.0
SLACK_TRUSTED = 0.75
OVERRUN_WEIGHT = 0.1
SWITCH_WEIGHT = 0.017  # in quality; it keeps the level from dithering
SLACK_WEIGHT = 0.167  # with slack to spare, a change can wait
FUTILE = 0.85  # a level that keeps this share of the cost is not worth having


class Exact(NamedTuple):
    price: float
    load: Forecaster
    savings: Regression
    now: Array


def new_exact(price: float) -> Exact:
    return Exact(price, new_forecaster(), new_savings(), np.zeros(4))


def exact_level(exact: Exact, frame: Array, best: int) -> int:
    """No level above `best` is considered."""
    load = exact.load
    savings = exact.savings
    now = exact.now
    if savings.weights[FULL] == 0:
        start_savings(savings, frame)
    ran = int(frame[LEVEL])
    lowest = int(frame[LEVELS]) - 1
    cost = frame[COST_MS] / frame[DEADLINE_MS]
    # Announced work is not part of the load, and a frame that had some says little about savings.
    learn_savings(savings, load, ran if now[ANNOUNCED] > 0 else int(now[BEFORE]), frame)
    load.now[COST] = clamp(full_cost(savings, ran, cost) - now[ANNOUNCED], 0.0, LARGEST_COST)
    learn_load(load)
    forecast_load(load)
    now[ANNOUNCED] = frame[ANNOUNCED_MS] / frame[DEADLINE_MS]
    now[LATE_RUN] = now[LATE_RUN] + 1 if cost > 1 else 0
    now[BEFORE] = ran

    # Late frames in a row call the savings into question: try the other extreme, ever less often.
    if now[LATE_RUN] == 0:
        now[LATE_LIMIT] = max(0, now[LATE_LIMIT] - 2)
    elif now[LATE_RUN] >= max(now[LATE_LIMIT], RISKY_LIMIT if ran == lowest else SAFE_LIMIT):
        now[LATE_LIMIT] = min(4 * now[LATE_RUN], LONGEST_LIMIT)
        now[LATE_RUN] = 0
        doubt(savings, 1.0)
        return best if ran == lowest else lowest

    if cost_at(savings, lowest, LARGEST_COST) > max(FUTILE, frame[SHARES + lowest]) * LARGEST_COST:
        return best
    slack = frame[SLACK_MS] / frame[DEADLINE_MS]
    choice = best
    least = 0.0
    for level in range(best, lowest + 1):
        # Slack absorbs a spike, but frames that overrun on average use it up.
        overrun = max(cost_at(savings, level, load.now[FORECAST]) - 1, 0.0)
        limit = full_cost(savings, level, 1 + SLACK_TRUSTED * slack) - now[ANNOUNCED]
        switch = SWITCH_WEIGHT + SLACK_WEIGHT * slack if level != ran else 0.0
        loss = chance_over(load, limit) + OVERRUN_WEIGHT * overrun
        loss += exact.price * (switch - frame[SHARES + level])
        if level == best or loss < least:
            choice = level
            least = loss
    return choice
