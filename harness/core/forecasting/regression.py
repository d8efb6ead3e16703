"""Online least squares, as a Kalman filter over weights that may drift."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.core.frame import Array


class Regression(NamedTuple):
    weights: Array
    prior: Array  # each weight's variance at the start
    covariance: Array
    x: Array
    gain: Array


def new_regression(weights: Sequence[float], deviations: Sequence[float]) -> Regression:
    n = len(weights)
    prior = np.array([round(deviation**2, 6) for deviation in deviations], float)
    return Regression(np.array(weights, float), prior, np.zeros(n * n), np.zeros(n), np.zeros(n))


def doubt(fit: Regression, share: float) -> None:
    """Move the uncertainty this share of the way back to the prior."""
    n = len(fit.x)
    for i in range(n):
        for j in range(n):
            prior = fit.prior[i] if i == j else 0.0
            fit.covariance[i * n + j] += share * (prior - fit.covariance[i * n + j])


def regress(fit: Regression, error: float, noise: float) -> None:
    """Learn from the error on fit.x. One far beyond what is expected counts for little."""
    n = len(fit.x)
    variance = noise * noise
    for i in range(n):
        fit.gain[i] = 0
        for j in range(n):
            fit.gain[i] += fit.covariance[i * n + j] * fit.x[j]
        variance += fit.gain[i] * fit.x[i]
    variance = max(variance, error * error / 4)
    for i in range(n):
        fit.weights[i] += fit.gain[i] * error / variance
        for j in range(n):
            fit.covariance[i * n + j] -= fit.gain[i] * fit.gain[j] / variance
