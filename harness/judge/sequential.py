"""Intervals that stay valid however often one looks at them as runs come in.

This is the t-test's confidence sequence from a normal mixture over effect sizes: Wang and Ramdas,
"Anytime-valid t-tests and confidence sequences for Gaussian means with unknown variance".
"""

import math
from typing import Literal

from harness.core.frame import Array
from harness.judge.statistics import Interval

ERROR_RATE = 0.05
FEWEST_BLOCKS = 5
EFFECT_VARIANCE = 9.0  # of the mixture; it trades early decisions against late ones

Outcome = Literal["better", "worse", "equivalent", "inconclusive"]


def running_interval(values: Array, error_rate: float, resolution: float) -> Interval | None:
    """For the mean of `values`; None while there are too few.

    Counts of frames often tie. That is no proof of zero variance, so the standard deviation is
    taken as at least half the `resolution`.
    """
    n = len(values)
    if n < FEWEST_BLOCKS:
        return None
    spread = 1 + n * EFFECT_VARIANCE
    evidence = (math.sqrt(spread) / error_rate) ** (2 / n)
    if evidence >= spread:
        return None
    t = math.sqrt((n - 1) * (evidence - 1) / (1 - evidence / spread))
    half_width = t * max(float(values.std(ddof=1)), resolution / 2) / math.sqrt(n)
    return float(values.mean()) - half_width, float(values.mean()) + half_width


def outcome_of(interval: Interval | None, margin: float) -> Outcome:
    """For a difference in which less is better."""
    if interval is None:
        return "inconclusive"
    low, high = interval
    if -margin < low and high < margin:
        return "equivalent"
    return "better" if high < 0 else "worse" if low > 0 else "inconclusive"
