"""Fits a built-in rendered workload to the machine."""

import logging
import statistics
from dataclasses import replace

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core.score import WARMUP_MS
from harness.errors import MeasurementError
from harness.measure.attempts import trial
from harness.measure.job import make_job
from harness.measure.rig import Rig
from harness.records.manifest import Settings
from harness.records.runs import BASE_SEED

log = logging.getLogger(__name__)

PEAK_BUDGETS = 1.6  # at its peak, full and reduce are too slow and degrade fits
TOLERANCE = 0.25
FITS_BELOW = 1.08
LARGEST_STEP = 4.0
ESTIMATES = 3  # their median stands up to one trial in which the machine ran slow
TRIAL_S = 2.0
MOST_TRIALS = 14


def fit_size(name: str, settings: Settings, rig: Rig) -> float:
    """The size at which the peak load, at full quality, takes PEAK_BUDGETS.

    It goes by the frame interval, which also sees the compositor. Throttling is left off, so that
    it still makes the workload harder.
    """
    workload = find_workload(name)
    log.info("Sizing %s to this machine.", workload.name)
    settings = replace(settings, duration_s=TRIAL_S, throttle=1.0, warmup_ms=WARMUP_MS)
    job = replace(make_job(find_scheduler("b0"), workload, BASE_SEED, settings), at_peak=True)
    size, estimates = 1.0, []
    for _ in range(MOST_TRIALS):
        measured = trial(replace(job, size=size), rig)
        interval_ms = measured.metrics(settings).mean_dt_ms
        budgets = interval_ms / (measured.period_ms or settings.budget_ms)
        # A frame that fits waits for vsync, which hides how much room it had.
        fits = measured.period_ms is not None and budgets < FITS_BELOW
        size *= 2 if fits else min(PEAK_BUDGETS / budgets, LARGEST_STEP)
        if abs(budgets / PEAK_BUDGETS - 1) < TOLERANCE:
            estimates.append(size)
        if len(estimates) == ESTIMATES:
            break
    if not estimates:
        raise MeasurementError(
            f"no size makes the peak of {name} take {PEAK_BUDGETS} frame budgets"
        )
    return round(statistics.median(estimates), 2)
