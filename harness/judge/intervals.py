"""Intervals over runs, and what each may claim. An array holds one value per run or block."""

import functools
import math
import warnings

import numpy as np
import scipy  # its stats module takes most of a second to import, and loads on first use

from harness.core.frame import Array

Interval = tuple[float, float]

ERROR_RATE = 0.05
FEWEST_RUNS = 4  # with three a side, even complete separation does not reach p < 0.05
FEWEST_BLOCKS = 5
EFFECT_VARIANCE = 9.0  # of the t-test's mixture; it trades early decisions against late ones
SPENDING_RUNS = 3  # half of a limit's error rate is spent by then, so that five runs can decide


def typical_interval(values: Array, low: float = 0.0, high: float = math.inf) -> Interval | None:
    """A 95% interval for the median run, within the bounds that the values have.

    It joins the order statistics, which from six runs on hold for any distribution, with Student's
    t, which also covers the mean of normal runs. No interval can bound the mean of just any runs.
    """
    n = len(values)
    if n < FEWEST_RUNS:
        return None
    t = scipy.special.stdtrit(n - 1, 1 - ERROR_RATE / 2)
    half_width = t * values.std(ddof=1) / math.sqrt(n)
    tails = scipy.special.bdtr(np.arange(n), n, 0.5)
    beyond = max(0, int(np.count_nonzero(tails <= ERROR_RATE / 2)) - 1)
    ordered = np.sort(values)
    lower = min(values.mean() - half_width, ordered[beyond])
    upper = max(values.mean() + half_width, ordered[-1 - beyond])
    return float(max(lower, low)), float(min(upper, high))


def difference_interval(a: Array, b: Array) -> Interval:
    """Welch's 95% interval for mean(a) - mean(b). A bootstrap is too narrow on so few runs."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # constant samples
        low, high = scipy.stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    difference = float(a.mean() - b.mean())
    return (float(low), float(high)) if math.isfinite(low) else (difference, difference)


def running_interval(differences: Array, error_rate: float, resolution: float) -> Interval | None:
    """For paired differences, valid however often one looks; None while there are too few.

    This is the t-test's confidence sequence from a normal mixture over effect sizes: Wang and
    Ramdas, "Anytime-valid t-tests and confidence sequences for Gaussian means with unknown
    variance". On skewed differences it reaches some value between their median and their mean.

    Counts of frames often tie. That is no proof of zero variance, so the standard deviation is
    taken as at least half the `resolution`.
    """
    n = len(differences)
    if n < FEWEST_BLOCKS:
        return None
    spread = 1 + n * EFFECT_VARIANCE
    evidence = (math.sqrt(spread) / error_rate) ** (2 / n)
    if evidence >= spread:
        return None
    t = math.sqrt((n - 1) * (evidence - 1) / (1 - evidence / spread))
    half_width = t * max(float(differences.std(ddof=1)), resolution / 2) / math.sqrt(n)
    return float(differences.mean()) - half_width, float(differences.mean()) + half_width


def median_at_most(values: Array, error_rate: float) -> float:
    """An upper bound on the median, for any distribution and however often one looks."""
    allowed = _runs_allowed_beyond(len(values), error_rate)
    return math.inf if allowed < 0 else float(np.sort(values)[-1 - allowed])


@functools.cache
def _runs_allowed_beyond(count: int, error_rate: float) -> int:
    """A sequential sign test that spends its error rate as runs come in; -1 while it cannot decide.

    Each run is above the true median as a fair coin is heads. `paths[k]` is the chance of k such
    runs so far with no error yet, and the bound errs once k is within the number allowed.
    """
    paths, spent, allowed = np.ones(1), 0.0, -1
    for n in range(1, count + 1):
        paths = np.convolve(paths, [0.5, 0.5])
        budget = error_rate * n / (n + SPENDING_RUNS)
        while spent + paths[allowed + 1] <= budget:
            allowed += 1
            spent += paths[allowed]
            paths[allowed] = 0.0
    return allowed
