"""Online least squares, as a Kalman filter over weights that may drift.

It keeps a variance for each weight and no covariances, which forecast no better and cost more.
"""

from typing import NamedTuple

import numpy as np

from harness.core.frame import Array


class Regression(NamedTuple):
    weights: Array
    prior: Array  # each weight's variance at the start
    variance: Array
    x: Array


def new_regression(size: int, variance: float) -> Regression:
    prior = np.full(size, variance)
    return Regression(np.zeros(size), prior, prior.copy(), np.zeros(size))


def doubt(fit: Regression, share: float) -> None:
    """Move the uncertainty this share of the way back to the prior."""
    for i in range(len(fit.x)):
        fit.variance[i] += share * (fit.prior[i] - fit.variance[i])


def regress(fit: Regression, error: float, noise: float) -> None:
    """Learn from the error on fit.x. One far beyond what is expected counts for little."""
    total = noise * noise
    for i in range(len(fit.x)):
        total += fit.variance[i] * fit.x[i] * fit.x[i]
    total = max(total, error * error / 4)
    for i in range(len(fit.x)):
        gain = fit.variance[i] * fit.x[i] / total
        fit.weights[i] += gain * error
        fit.variance[i] *= 1 - gain * fit.x[i]
