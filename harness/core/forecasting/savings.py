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
from harness.core.frame import COST_MS, DEADLINE_MS, LEVEL, LEVELS, MOST_LEVELS, SHARES, Array
from harness.core.scale import clamp

OVERHEAD = MOST_LEVELS  # the weights are the levels' shares, then this
OVERHEAD_VARIANCE = 0.01
SHARE_VARIANCE = 0.135  # for each part of the work that a level claims to shed
MOST_OVERHEAD = 0.6
LEAST_SHARE = 0.3  # of the declared one
FORGETTING = 0.00003
# A share that is in doubt drifts up at this rate, to this many variances above the declared one.
DRIFT = 0.3
DRIFT_TO = 1.3
# What a change of level shows is trusted less by these multiples of the noise and of the echo.
NOISE_MARGIN = 4.0
ECHO_MARGIN = 30.0


def new_savings() -> Regression:
    return new_regression(OVERHEAD + 1, 0.0)


def start_savings(savings: Regression, frame: Array) -> None:
    """The declared shares are the first guess, with no overhead."""
    for level in range(int(frame[LEVELS])):
        savings.weights[level] = frame[SHARES + level] / frame[SHARES]
        savings.prior[level] = SHARE_VARIANCE * (1 - savings.weights[level])
    savings.prior[OVERHEAD] = OVERHEAD_VARIANCE
    doubt(savings, 1.0)


def cost_at(savings: Regression, level: int, full_cost: float) -> float:
    overhead = savings.weights[OVERHEAD]
    return float(overhead + savings.weights[level] * (full_cost - overhead))


def full_cost(savings: Regression, level: int, cost: float) -> float:
    overhead = savings.weights[OVERHEAD]
    return float(overhead + (cost - overhead) / savings.weights[level])


def learn_savings(savings: Regression, load: Forecaster, before: int, frame: Array) -> None:
    """Only a change of level tells what a level saves."""
    level = int(frame[LEVEL])
    cost = frame[COST_MS] / frame[DEADLINE_MS]
    shares = savings.weights
    doubt(savings, FORGETTING)
    # Too low a share makes the load look heavy, and no change of level would come to correct it.
    variance = savings.variance[level]
    declared = frame[SHARES + level] / frame[SHARES]
    shares[level] += DRIFT * variance * max(0.0, declared + DRIFT_TO * variance - shares[level])
    expected = cost_at(savings, level, load.now[FORECAST])
    # After a spike, a cheap frame more likely means that the spike is over.
    if level == before or load.now[LEAP] > 0 or (load.now[SURPRISE] > 0 and cost < expected):
        return
    work = load.now[FORECAST] - shares[OVERHEAD]
    ratio = shares[level] / shares[before]
    savings.x[level] = work
    savings.x[before] = -ratio * work
    savings.x[OVERHEAD] = 1 - ratio
    seen = cost_at(savings, before, load.now[FORECAST])
    # The last period's change of level is in the forecast, and would confirm any wrong share.
    echo = abs(load.fit.weights[REPEAT] * load.fit.x[REPEAT])
    regress(savings, cost - expected, NOISE_MARGIN * noise_at(load, expected) + ECHO_MARGIN * echo)
    savings.x[level] = 0
    savings.x[before] = 0
    least = 0.0
    for other in range(int(frame[LEVELS]) - 1, 0, -1):
        least = clamp(shares[other], max(least, LEAST_SHARE * frame[SHARES + other]), 1.0)
        shares[other] = least
    shares[OVERHEAD] = clamp(shares[OVERHEAD], 0.0, MOST_OVERHEAD)
    rebase(load, full_cost(savings, before, seen))
