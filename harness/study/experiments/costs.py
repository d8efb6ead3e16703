"""Does the ranking depend on what the levels save? The study fixes them at 0.7 and 0.35."""

from itertools import product

from harness.judge.charts import Chart, Panel
from harness.judge.findings import Result, Row, outcome
from harness.records.runs import seed_for
from harness.sim.engine import in_parallel
from harness.study.experiments.imitation import VARYING, simulation
from harness.study.experiments.lab import Lab, trend_panels
from harness.study.plans import STUDY_REPS

REDUCE = (0.5, 0.6, 0.7, 0.8, 0.9)
DEGRADE = (0.2, 0.35, 0.5)
REPS = {"b1": 1, "predictor": STUDY_REPS, "oracle": 1}  # only the Predictor depends on its seed


def run(lab: Lab) -> Result:
    def measure(case: tuple[str, float, float, str]) -> Row:
        workload, reduce, degrade, name = case
        seeds = [seed_for(rep, lab.seed) for rep in range(REPS[name])]
        runs = [simulation(name, workload, s, reduce=reduce, degrade=degrade) for s in seeds]
        labels = {"workload": workload, "reduce": reduce, "degrade": degrade, "scheduler": name}
        return labels | outcome(*(run.metrics() for run in runs))

    rows = in_parallel(measure, product(VARYING, REDUCE, DEGRADE, REPS))
    panels = [
        Panel(workload, panel.x_label, panel.y_label, panel.series)
        for workload in VARYING
        for panel in trend_panels(
            [row for row in rows if (row["workload"], row["degrade"]) == (workload, DEGRADE[1])],
            "scheduler",
            "reduce",
        )
    ]
    wide: dict[object, Row] = {}
    for row in rows:
        labels = {key: row[key] for key in ("workload", "reduce", "degrade")}
        figures = {f"{row['scheduler']}_{metric}": row[metric] for metric in ("jank", "quality")}
        wide.setdefault(tuple(labels.values()), labels).update(figures)
    return Result(
        "A sweep of the level costs",
        f"The benchmark at other multipliers; the Predictor is a mean of {STUDY_REPS} runs.",
        {"cells": list(wide.values())},
        [Chart("costs", f"With degrade at {DEGRADE[1]}.", panels, paired=True)],
    )
