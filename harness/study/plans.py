"""The study's two plans, and the order in which runs are made."""

from collections.abc import Sequence
from typing import TypeVar

from harness.core.rng import seeded, uniform
from harness.study.records import BASE_SEED, Plan, RunSpec

STUDY_SCHEDULERS = ("b0", "b1", "predictor", "pretrained-online", "pretrained-frozen")
STUDY_REPS = 10
STUDY_DURATION_S = 60.0
QUICK_REPS = 4
QUICK_DURATION_S = 3.0
DRIFT_REPS = 2

T = TypeVar("T")


def shuffled(items: Sequence[T], seed: int = BASE_SEED) -> list[T]:
    rng = seeded(seed)
    return sorted(items, key=lambda _: uniform(rng))


def study_specs(part: str, plan: Plan) -> list[RunSpec]:
    if part == "part1":
        reps = dict.fromkeys(STUDY_SCHEDULERS[:3], plan.reps)
    else:
        reps = dict.fromkeys(STUDY_SCHEDULERS[3:], plan.reps) | {"b1": min(DRIFT_REPS, plan.reps)}
    return shuffled(
        [
            RunSpec(part, workload, scheduler, rep)
            for workload in plan.workloads
            for scheduler, count in reps.items()
            for rep in range(count)
        ]
    )
