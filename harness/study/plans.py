"""The study's two plans."""

from harness.records.runs import RunSpec, shuffled
from harness.records.terms import Plan

STUDY_SCHEDULERS = ("b0", "b1", "predictor", "pretrained-online", "pretrained-frozen")
STUDY_REPS = 10
STUDY_DURATION_S = 60.0
QUICK_REPS = 4
QUICK_DURATION_S = 3.0
DRIFT_REPS = 2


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
