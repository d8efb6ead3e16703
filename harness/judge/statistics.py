"""Tests between two sets of runs of a fixed size. Each array holds one value per run."""

import math

import numpy as np
import scipy  # its stats module takes most of a second to import, and loads on first use

from harness.core.frame import Array

SIGNIFICANCE = 0.05
SMALLEST_EFFECT = 0.5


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
