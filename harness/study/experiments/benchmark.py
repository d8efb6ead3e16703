"""Experiment 1: the browser's benchmark on the ideal clock."""

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.judge.cells import group, values
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, outcome
from harness.sim.cases import all_cases, run_cases
from harness.sim.engine import Conditions
from harness.study.experiments.imitation import VARYING
from harness.study.experiments.lab import Lab
from harness.study.plans import STUDY_REPS, STUDY_SCHEDULERS


def run(lab: Lab) -> Result:
    schedulers = [find_scheduler(name) for name in STUDY_SCHEDULERS[:3]]
    workloads = [find_workload(name) for name in VARYING]
    cells = group(run_cases(all_cases(schedulers, workloads, STUDY_REPS), Conditions(), lab.seed))
    rows = [
        {"workload": workload, "scheduler": scheduler}
        | outcome(*(run.metrics for run in runs if run.metrics))
        for (workload, scheduler), runs in cells.items()
    ]
    panels = [
        Panel(
            name,
            "quality, %",
            "jank, %",
            [
                Series(scheduler, 100 * values(runs, "quality"), 100 * values(runs, "jank"), "dots")
                for (workload, scheduler), runs in cells.items()
                if workload == name
            ],
        )
        for name in VARYING
    ]
    return Result(
        "Experiment 1: the benchmark",
        f"Means of {STUDY_REPS} runs of 3600 frames, with no overhead.",
        {"cells": rows},
        [Chart("benchmark", "Jank against quality; a dot is a run.", panels)],
    )
