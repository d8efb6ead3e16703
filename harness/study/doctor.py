"""Part 0 of the study, and whether this machine is fit to measure on."""

from dataclasses import dataclass

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core.frame import DECIDE_MS, DEFAULT_BUDGET_MS, Array
from harness.errors import MeasurementError
from harness.judge.metrics import Tally
from harness.measure.job import make_job
from harness.measure.rig import Rig, open_rig
from harness.measure.speed import decision_us
from harness.records.runs import BASE_SEED, WARMUP_FRAMES, Platform, Settings

LARGEST_COST_SHARE = 0.3
MOST_JANK = 0.03
LARGEST_OVERHEAD_MS = 1.5


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    found: str
    needed: str


@dataclass(frozen=True)
class Diagnosis:
    passed: bool
    checks: list[Check]
    platform: Platform
    decide_us: float
    decide_in_loop_us: float
    jank: float
    quality: float | None
    overhead_ms: float


def diagnose(duration_s: float) -> Diagnosis:
    with open_rig("uncapped") as rig:
        platform = rig.platform()
        noise = rig.disturbance()
        baseline = Tally(None).add(_frames(rig, "b0", "constant", duration_s)).metrics()
        frames = _frames(rig, "predictor", "sawtooth", duration_s)
        hot_us = decision_us(rig, find_scheduler("predictor"), frames)
    in_loop_us = float(frames[WARMUP_FRAMES:, DECIDE_MS].mean() * 1000)
    limit_us = LARGEST_COST_SHARE * DEFAULT_BUDGET_MS * 1000
    overhead_ms = baseline.overhead_ms or 0.0
    checks = [
        Check("The machine is quiet", noise is None, noise or "yes", "no other work"),
        Check(
            "Frames are uncapped, with little overhead",
            overhead_ms < LARGEST_OVERHEAD_MS,
            f"{overhead_ms:.2f} ms a frame; mean dt {baseline.mean_dt_ms:.2f} ms",
            f"under {LARGEST_OVERHEAD_MS} ms",
        ),
        Check(
            "Part 0: B0 on constant",
            baseline.jank < MOST_JANK,
            f"{baseline.jank:.2%} jank at {baseline.quality:.0%} quality",
            f"under {MOST_JANK:.0%} jank",
        ),
        Check(
            "Part 0: a decision and an SGD step",
            in_loop_us < limit_us,
            f"{hot_us:.1f} µs back to back, {in_loop_us:.0f} µs in the frame loop",
            f"under {limit_us:.0f} µs",
        ),
    ]
    passed = all(check.passed for check in checks)
    return Diagnosis(
        passed, checks, platform, hot_us, in_loop_us, baseline.jank, baseline.quality, overhead_ms
    )


def _frames(rig: Rig, scheduler: str, workload: str, duration_s: float) -> Array:
    settings = Settings(duration_s, allow_busy=True)
    job = make_job(find_scheduler(scheduler), find_workload(workload), BASE_SEED, settings)
    outcome = rig.measure(job)
    if outcome.frames is None:
        raise MeasurementError(outcome.cause)
    return outcome.frames
