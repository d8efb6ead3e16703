"""Learns what each level saves: cost = overhead + share[level] * (full cost - overhead)."""

from harness.core.forecasting.load import (
    FORECAST,
    LEAP,
    REPEAT,
    SURPRISE,
    Forecaster,
    noise_at,
    rebase,
)
from harness.core.forecasting.regression import Regression, doubt, new_regression, regress
from harness.core.frame import COST_MS, DEADLINE_MS, DEGRADE, FULL, LEVEL, REDUCE, Array
from harness.core.scale import clamp

OVERHEAD = 3  # the weights are the three levels' shares, then this


def new_savings() -> Regression:
    """Before any evidence, the levels are taken as evenly spaced, with no overhead."""
    return new_regression([1, 0.667, 0.333, 0], [0, 0.2, 0.3, 0.1])


def cost_at(savings: Regression, level: int, full_cost: float) -> float:
    overhead = savings.weights[OVERHEAD]
    return float(overhead + savings.weights[level] * (full_cost - overhead))


def full_cost(savings: Regression, level: int, cost: float) -> float:
    overhead = savings.weights[OVERHEAD]
    return float(overhead + (cost - overhead) / savings.weights[level])


def learn_savings(savings: Regression, load: Forecaster, before: int, frame: Array) -> None:
    """Only a change of level tells what a level saves."""
    level = int(abs(frame[LEVEL]))
    cost = frame[COST_MS] / frame[DEADLINE_MS]
    shares = savings.weights
    doubt(savings, 0.00003)
    # Too low a share makes the load look heavy, and no change of level would come to correct it.
    variance = savings.variance[level]
    shares[level] += 0.3 * variance * max(0.0, 1 - level / 3 + 1.3 * variance - shares[level])
    expected = cost_at(savings, level, load.at[FORECAST])
    # After a spike, a cheap frame more likely means that the spike is over.
    if level == before or load.at[LEAP] > 0 or (load.at[SURPRISE] > 0 and cost < expected):
        return
    work = load.at[FORECAST] - shares[OVERHEAD]
    ratio = shares[level] / shares[before]
    savings.x[REDUCE] = 0
    savings.x[DEGRADE] = 0
    savings.x[level] = work
    savings.x[before] = -ratio * work
    savings.x[OVERHEAD] = 1 - ratio
    seen = cost_at(savings, before, load.at[FORECAST])
    # The last period's change of level is in the forecast, and would confirm any wrong share.
    echo = load.fit.weights[REPEAT] * load.fit.x[REPEAT]
    regress(savings, cost - expected, 4 * noise_at(load, expected) + 30 * abs(echo))
    shares[DEGRADE] = clamp(shares[DEGRADE], 0.1, shares[FULL])
    shares[REDUCE] = clamp(shares[REDUCE], shares[DEGRADE], shares[FULL])
    shares[OVERHEAD] = clamp(shares[OVERHEAD], 0.0, 0.6)
    rebase(load, full_cost(savings, before, seen))
