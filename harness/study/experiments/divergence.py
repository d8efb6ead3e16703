"""Experiment 3: do online SGD and distillation move the same first weights the same way?"""

import functools
from itertools import combinations

import numpy as np

from harness.core.frame import Array
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, Row, Share
from harness.study.experiments.imitation import (
    b1_targets,
    b1_trajectory,
    distilled,
    learned_online,
    untrained,
)
from harness.study.experiments.lab import Lab
from harness.study.training import cross_entropy, outputs

SAMPLERS = 5


def cosine(a: Array, b: Array) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b)))


@functools.cache
def shifts(seed: int) -> dict[str, Array]:
    ends = {"online": learned_online(seed), "distilled": distilled(seed).values}
    start = untrained(seed)
    return {"random": 0 * start} | {name: end - start for name, end in ends.items()}


def networks(seed: int) -> list[Row]:
    x, start = b1_trajectory(), untrained(seed)
    return [
        {
            "network": name,
            "bce": cross_entropy(outputs(start + shift, x), b1_targets(x)),
            "shift": float(np.linalg.norm(shift)),
        }
        for name, shift in shifts(seed).items()
    ]


def geometry(seed: int) -> Row:
    random, online, fitted = (row["bce"] for row in networks(seed))
    return {
        "cosine": cosine(shifts(seed)["online"], shifts(seed)["distilled"]),
        "loss_gap_closed": Share((random - online) / (random - fitted)),
    }


def baseline(seed: int) -> list[Row]:
    """Online runs from one init that differ only in how they draw their batches."""
    start = untrained(seed)
    moved = {s: learned_online(seed, s) - start for s in range(seed, seed + SAMPLERS)}
    return [
        {"samplers": f"{a} and {b}", "cosine": cosine(moved[a], moved[b])}
        for a, b in combinations(moved, 2)
    ]


def run(lab: Lab) -> Result:
    moved = shifts(lab.seed)
    dots = Series("a parameter", moved["distilled"], moved["online"], "dots")
    panel = Panel("", "shift in distillation", "shift in online SGD", [dots], x_mark=0, y_mark=0)
    return Result(
        "Experiment 3: optimiser divergence",
        "From one init: a run of online SGD on sawtooth, and distillation. The loss is on B1's "
        "labels, and a shift is the L2 distance from the init.",
        {
            "networks": networks(lab.seed),
            "geometry": [geometry(lab.seed)],
            "baseline": baseline(lab.seed),
        },
        [Chart("divergence", "How far each of the 353 parameters moved.", [panel])],
    )
