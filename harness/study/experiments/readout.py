"""Is the distilled network's jank covariate shift, or the way its output is read?"""

import functools

from harness.catalogue.schedulers import find_scheduler
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, Row, outcome
from harness.study.experiments.imitation import distilled, frozen, simulation
from harness.study.experiments.lab import Lab, alone_and_over_seeds

NEVER = 2.0


@functools.cache
def measure(seed: int) -> list[Row]:
    rules = {
        "distilled, read as in the study": frozen(distilled(seed)),
        "distilled, p > 0.5 means reduce": frozen(distilled(seed), reduce=0.5, degrade=NEVER),
        "b1": find_scheduler("b1"),
        "b1, degrading where it would reduce": find_scheduler("b1:degrade=0.8"),
    }
    return [{"rule": name} | outcome(simulation(rule).metrics()) for name, rule in rules.items()]


def run(lab: Lab) -> Result:
    series = [
        Series(
            rows[0]["rule"],
            [100 * row["quality"] for row in rows],
            [100 * row["jank"] for row in rows],
            "dots",
        )
        for rows in zip(*lab.over_seeds(measure), strict=True)
    ]
    return Result(
        "How the distilled output is read",
        "The network learned 'B1 is not full'. The study reads p > 0.3 as degrade, where B1 would "
        "reduce. The same weights are read both ways here, on sawtooth.",
        alone_and_over_seeds(lab, measure, costly=False),
        [Chart("readout", "A dot is a seed.", [Panel("", "quality, %", "jank, %", series)])],
    )
