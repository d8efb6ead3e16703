"""Repair (a): relabel the network's own frames with B1's decisions, and retrain."""

import functools

import numpy as np

from harness.core.weights import Weights
from harness.judge.charts import Chart
from harness.judge.findings import Result, Row, Share, outcome
from harness.sim.replay import features_of
from harness.study.experiments.imitation import (
    TARGETS,
    b1_levels,
    b1_trajectory,
    frozen,
    imitate,
    network_levels,
    simulation,
)
from harness.study.experiments.lab import Lab, alone_and_over_seeds, trend_panels

ROUNDS = 3


@functools.cache
def rounds(seed: int, form: str) -> tuple[list[Row], Weights]:
    """Round 0 is plain distillation. Each later one adds a rollout of the network and one of B1."""
    x, rows = b1_trajectory(), []
    for index in range(ROUNDS + 1):
        weights = imitate(x, seed, form)
        own = features_of(simulation(frozen(weights)).frames())
        chosen, wanted = network_levels(weights.values, own), b1_levels(own)
        rows.append(
            {"targets": form, "round": index}
            | outcome(simulation(frozen(weights)).metrics())
            | {
                "agrees_on_full": Share(np.mean((chosen == 0) == (wanted == 0))),
                "agrees_on_level": Share(np.mean(chosen == wanted)),
            }
        )
        x = np.concatenate([x, own, b1_trajectory()])
    return rows, weights


def measure(seed: int) -> list[Row]:
    return [row for form in TARGETS for row in rounds(seed, form)[0]]


def run(lab: Lab) -> Result:
    tables = alone_and_over_seeds(lab, measure)
    proposed, mended = (rounds(lab.seed, form)[1] for form in TARGETS)
    return Result(
        "Repair (a): DAgger",
        "Predicted: B1's jank on sawtooth, which is 0, within three rounds. Agreement with B1 is "
        "measured on the network's own frames.",
        tables,
        [Chart("dagger", "Means over seeds.", trend_panels(tables["seeds"], "targets", "round"))],
        weights={"dagger-as-proposed": proposed, "dagger": mended},
    )
