"""Repair (c): distil on points drawn from the whole cube of inputs."""

import functools

import numpy as np

from harness.core.features import FEATURES, VARIANCE
from harness.core.weights import Weights
from harness.judge.findings import Result, Row, Share, outcome
from harness.study.experiments.imitation import TARGETS, deploy, grid_agreement, imitate
from harness.study.experiments.lab import Lab, alone_and_over_seeds
from harness.study.experiments.surfaces import surface_chart

SAMPLES = 14_400
CUBE_SIDE = 2.0  # holds every value that the study's workloads and machines give
MENDED = "three levels, mostly at rest"
FORMS = (*TARGETS, MENDED)
AT_REST = 0.8


@functools.cache
def trained(seed: int, form: str) -> Weights:
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, CUBE_SIDE, (SAMPLES, FEATURES))
    if form != MENDED:
        return imitate(x, seed, form)
    # Real frames lie in a corner of the cube, where uniform points in 12 dimensions never fall.
    x[:, VARIANCE:] *= rng.random(x[:, VARIANCE:].shape) >= AT_REST
    return imitate(x, seed, "three levels", rate=2e-2)


def measure(seed: int) -> list[Row]:
    return [
        {"targets": form, "grid_agreement": Share(grid_agreement(trained(seed, form).values))}
        | outcome(deploy(trained(seed, form)))
        for form in FORMS
    ]


def run(lab: Lab) -> Result:
    proposed, _, mended = (trained(lab.seed, form) for form in FORMS)
    return Result(
        "Repair (c): grid supervision",
        "Predicted: over 99% agreement with B1 on the grid, and B1's jank on sawtooth, which is 0. "
        f"Training takes {SAMPLES:,} uniform points with each input from 0 to {CUBE_SIDE:g}. "
        f"In the last form, each input but the two averages is 0 with chance {AT_REST:g}, and the "
        "rate is four times as high.",
        alone_and_over_seeds(lab, measure),
        [surface_chart("grid", {form: trained(lab.seed, form).values for form in FORMS})],
        weights={"grid-as-proposed": proposed, "grid": mended},
    )
