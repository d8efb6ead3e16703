"""Experiment 2: can the network represent B1, and does it then behave like B1?"""

import functools

import numpy as np

from harness.core.features import EMA_FAST
from harness.core.frame import FULL, Array
from harness.core.schedulers.ema import REDUCE_ABOVE
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, Row, Share, outcome
from harness.sim.engine import in_parallel
from harness.study.experiments.imitation import (
    b1_levels,
    b1_targets,
    b1_trajectory,
    deploy,
    distilled,
    network_levels,
    simulation,
)
from harness.study.experiments.lab import Lab
from harness.study.training import outputs, train

BUCKETS = 10
CONTROL_EPOCHS = (100, 300)


def agreement(values: Array) -> Share:
    """On B1's own frames, about whether to run at full."""
    x = b1_trajectory()
    return Share(np.mean((network_levels(values, x) == FULL) == (b1_levels(x) == FULL)))


@functools.cache
def control_agreement(seed: int, epochs: int) -> Share:
    x = b1_trajectory()
    return agreement(train(x, b1_targets(x), seed, epochs, batch=16).values)


def buckets(seed: int) -> list[Row]:
    x = b1_trajectory()
    p, bucket = outputs(distilled(seed).values, x), (x[:, EMA_FAST] * BUCKETS).astype(int)
    return [
        {
            "ema_fast": f"{i / BUCKETS:.1f}–{(i + 1) / BUCKETS:.1f}",
            "frames": int(inside.sum()),
            "mean_p": float(p[inside].mean()) if inside.any() else None,
        }
        for i in range(BUCKETS)
        for inside in [bucket == i]
    ]


def boundary_slope(seed: int) -> float:
    """Between the buckets on either side of B1's threshold, per unit of ema_fast."""
    above = round(REDUCE_ABOVE * BUCKETS)
    low, high = buckets(seed)[above - 1 : above + 1]
    return float(high["mean_p"] - low["mean_p"]) * BUCKETS


def run(lab: Lab) -> Result:
    weights, x = distilled(lab.seed), b1_trajectory()
    controls = in_parallel(functools.partial(control_agreement, lab.seed), CONTROL_EPOCHS)
    training = [{"rate": "fast", "epochs": 100, "agreement": agreement(weights.values)}] + [
        {"rate": "online", "epochs": epochs, "agreement": share}
        for epochs, share in zip(CONTROL_EPOCHS, controls, strict=True)
    ]
    fast, p = np.unique(np.round([x[:, EMA_FAST], outputs(weights.values, x)], 3), axis=1)
    dots = Series("distilled", fast, p, "dots")
    panel = Panel("", "ema_fast", "p", [dots], x_mark=REDUCE_ABOVE)
    return Result(
        "Experiment 2: distillation",
        "The network learns where B1 is not full on B1's own 3600 sawtooth frames, at rate 5e-3 "
        "with clip 5 (fast) or at 1e-3 with clip 1 (online). Then it takes control, frozen.",
        {
            "training": training,
            "buckets": buckets(lab.seed),
            "boundary": [{"slope": boundary_slope(lab.seed)}],
            "deployment": [
                {"scheduler": "distilled"} | outcome(deploy(weights)),
                {"scheduler": "b1"} | outcome(simulation("b1").metrics()),
            ],
        },
        [Chart("distillation", "The output on B1's frames; the line is B1's threshold.", [panel])],
        weights={"distilled": weights},
    )
