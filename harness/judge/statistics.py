"""Estimates and tests over runs. Each array holds one value per run."""

import math
import warnings

import numpy as np
import scipy  # its stats module takes most of a second to import, and loads on first use

from harness.core.frame import Array
from harness.records.runs import BASE_SEED

Interval = tuple[float, float]

# With three runs a side, even complete separation does not reach p < 0.05.
FEWEST_RUNS = 4
RESAMPLES = 1000
SIGNIFICANCE = 0.05
SMALLEST_EFFECT = 0.5


def mean_interval(values: Array) -> Interval | None:
    """The study's seeded 95% percentile bootstrap; None with too few runs."""
    if len(values) < FEWEST_RUNS:
        return None
    rng = np.random.default_rng(BASE_SEED)
    result = scipy.stats.bootstrap(
        (np.sort(values),), np.mean, n_resamples=RESAMPLES, method="percentile", rng=rng, batch=250
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def difference_interval(a: Array, b: Array) -> Interval:
    """Welch's 95% interval for mean(a) - mean(b). A bootstrap is too narrow on so few runs."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # constant samples
        low, high = scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    difference = float(a.mean() - b.mean())
    return (float(low), float(high)) if math.isfinite(low) else (difference, difference)


def mann_whitney(a: Array, b: Array) -> tuple[float, float]:
    """The smaller U, and the two-sided p with continuity and tie corrections."""
    u, p = scipy.stats.mannwhitneyu(a, b, method="asymptotic")
    return float(min(u, len(a) * len(b) - u)), 1.0 if math.isnan(p) else float(p)


def cohens_d(a: Array, b: Array) -> float:
    if np.ptp(a) == np.ptp(b) == 0:
        return 0.0 if a[0] == b[0] else math.copysign(math.inf, a[0] - b[0])
    pooled = (len(a) * a.var() + len(b) * b.var()) / (len(a) + len(b) - 2)
    return float((a.mean() - b.mean()) / math.sqrt(pooled))


def is_go(p: float, d: float) -> bool:
    return p < SIGNIFICANCE and abs(d) >= SMALLEST_EFFECT
