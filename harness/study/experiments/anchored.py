"""Repair (b): learn online from the distilled weights, with a pull toward their output."""

import functools

from harness.catalogue.schedulers import find_scheduler
from harness.judge.charts import Chart
from harness.judge.findings import Result, Row, outcome
from harness.study.experiments import dagger
from harness.study.experiments.imitation import distilled, simulation
from harness.study.experiments.lab import Lab, alone_and_over_seeds, trend_panels

PULLS = (0.0, 0.01, 0.1, 1.0, 10.0, 100.0)


@functools.cache
def measure(seed: int) -> list[Row]:
    teachers = {
        "as proposed": distilled(seed),
        "three levels": dagger.rounds(seed, "three levels")[1],
    }
    anchored = find_scheduler("anchored")
    return [
        {"teacher": form, "lambda": pull}
        | outcome(
            simulation(anchored.with_options(weights=weights, pull=pull), seed=seed).metrics()
        )
        for form, weights in teachers.items()
        for pull in PULLS
    ]


def run(lab: Lab) -> Result:
    tables = alone_and_over_seeds(lab, measure)
    panels = trend_panels(tables["seeds"], "teacher", "lambda", log=True)
    return Result(
        "Repair (b): the anchored loss",
        "Predicted: within 2 points of B1's jank on sawtooth, which is 0, at lambda near 0.1. The "
        "teacher is the distilled network (as proposed), or DAgger's with three levels.",
        tables,
        [Chart("anchored", "Means over seeds.", panels)],
    )
