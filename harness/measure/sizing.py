"""Fits a built-in rendered workload to the machine."""

import logging
import statistics
from dataclasses import replace

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core.frame import INTERVAL_MS
from harness.errors import MeasurementError
from harness.measure.job import make_job
from harness.measure.rig import Rig, busy_machine
from harness.records.runs import BASE_SEED, WARMUP_FRAMES, Settings

log = logging.getLogger(__name__)

PEAK_BUDGETS = 1.6  # at its peak, full and reduce are too slow and degrade fits
TOLERANCE = 0.25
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
    trial = replace(settings, duration_s=TRIAL_S, throttle=1.0)
    size, estimates = 1.0, []
    for _ in range(MOST_TRIALS):
        outcome = rig.measure(
            make_job(find_scheduler("b0"), workload, BASE_SEED, trial, size, True)
        )
        if outcome.final:
            raise MeasurementError(outcome.cause)
        if outcome.status == "disturbed":
            rig.wait_until_quiet()
        elif outcome.frames is None:
            size /= 1.7
        else:
            interval_ms = outcome.frames[WARMUP_FRAMES // 2 :, INTERVAL_MS].mean()
            budgets = float(interval_ms / (outcome.period_ms or settings.budget_ms))
            # A frame that fits waits for vsync, which hides how much room it had.
            fits = outcome.period_ms is not None and budgets < 1.08
            size *= 2 if fits else min(PEAK_BUDGETS / budgets, 4)
            estimates += [size] * (abs(budgets / PEAK_BUDGETS - 1) < TOLERANCE)
            if len(estimates) == ESTIMATES:
                break
    if estimates:
        return round(statistics.median(estimates), 2)
    if outcome.status == "disturbed":
        raise busy_machine(str(outcome.cause))
    cause = outcome.cause or f"no size made its peak take {PEAK_BUDGETS} frame budgets"
    raise MeasurementError(f"{workload.name} could not be sized: {cause}")
