"""Part 0 of the study, and whether this machine is fit to measure on."""

from dataclasses import dataclass

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core.frame import DECIDE_MS, DEFAULT_BUDGET_MS
from harness.core.score import WARMUP_FRAMES
from harness.measure.attempts import trial
from harness.measure.job import Measured, make_job
from harness.measure.rig import Rig, open_rig
from harness.measure.speed import decision_us
from harness.records.manifest import Platform, Settings
from harness.records.runs import BASE_SEED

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
    settings = Settings(duration_s, allow_busy=True)
    with open_rig(settings) as rig:
        platform = rig.platform()
        noise = rig.disturbance()
        baseline = _run(rig, "b0", "constant").metrics(settings)
        told, seen = _run(rig, "predictor", "sawtooth").logs
        hot_us = decision_us(rig, find_scheduler("predictor"), told)
    in_loop_us = float(seen[WARMUP_FRAMES:, DECIDE_MS].mean() * 1000)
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


def _run(rig: Rig, scheduler: str, workload: str) -> Measured:
    job = make_job(find_scheduler(scheduler), find_workload(workload), BASE_SEED, rig.settings)
    return trial(job, rig)
