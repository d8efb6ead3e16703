"""The study's intervals. On a few runs they cover less than 95%, so only its tables have them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy  # its stats module takes most of a second to import, and loads on first use

from harness.core.frame import Array
from harness.judge.cells import Cell, cell, values
from harness.judge.intervals import FEWEST_RUNS, Interval
from harness.records.runs import BASE_SEED, Run

RESAMPLES = 1000


def percentile_bootstrap(sample: Array) -> Interval | None:
    """Seeded, for the mean, at a nominal 95%; None with too few runs."""
    if len(sample) < FEWEST_RUNS or np.isnan(sample).any():
        return None
    rng = np.random.default_rng(BASE_SEED)
    result = scipy.stats.bootstrap(
        (np.sort(sample),), np.mean, n_resamples=RESAMPLES, method="percentile", rng=rng, batch=250
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def bootstrapped_cell(runs: Sequence[Run]) -> Cell:
    return replace(
        cell(runs),
        jank_ci=percentile_bootstrap(values(runs, "jank")),
        quality_ci=percentile_bootstrap(values(runs, "quality")),
        p95_ci=percentile_bootstrap(values(runs, "p95_ms")),
        mean_dt_ci=percentile_bootstrap(values(runs, "mean_dt_ms")),
    )
