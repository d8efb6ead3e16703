"""Each claim and prediction of the article that the simulator can test, over many seeds."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from harness.judge.findings import Result, Row, YesOrNo, outcome
from harness.study.experiments import (
    anchored,
    dagger,
    distillation,
    divergence,
    grid,
    surfaces,
    tier,
)
from harness.study.experiments.cosine import CHANCE
from harness.study.experiments.imitation import deploy, distilled, grid_agreement, simulation
from harness.study.experiments.lab import Lab, estimate


class Claim(NamedTuple):
    """`measure` gives a figure, or a row with jank and quality. `holds` judges it for one seed."""

    text: str
    article: str
    measure: Callable[[int], float | Row]
    holds: Callable[[float], bool]
    costly: bool = False


def _online(workload: str, seed: int) -> Row:
    return outcome(simulation("predictor", workload, seed).metrics())


@functools.cache
def _jank(scheduler: str, workload: str) -> float:
    return simulation(scheduler, workload).metrics().jank


def _surface_order(seed: int) -> YesOrNo:
    random, online, fitted = map(grid_agreement, surfaces.networks(seed).values())
    return YesOrNo(random < online < fitted)


def _row(rows: list[Row], **labels: object) -> Row:
    return next(row for row in rows if labels.items() <= row.items())


def _like_b1(jank: float) -> bool:
    return jank < _jank("b1", "sawtooth") + 0.005


CLAIMS = (
    Claim(
        "On sawtooth the Predictor's jank lies between B1's and B0's",
        "4.08%",
        functools.partial(_online, "sawtooth"),
        lambda jank: _jank("b1", "sawtooth") < jank < _jank("b0", "sawtooth"),
    ),
    Claim(
        "On scroll the Predictor has more jank than B1",
        "7.08% in the browser",
        functools.partial(_online, "scroll"),
        lambda jank: jank > _jank("b1", "scroll"),
    ),
    Claim(
        "On burst the Predictor has no more jank than B1",
        "5.45% in the browser",
        functools.partial(_online, "burst"),
        lambda jank: jank <= _jank("b1", "burst"),
    ),
    Claim(
        "Pretrained and frozen, it is within a point of B0 on sawtooth (at the tier of training)",
        "11.68% in the browser",
        lambda seed: _row(tier.measure(seed), workload="sawtooth", tier=1),
        lambda jank: abs(jank - _jank("b0", "sawtooth")) < 0.01,
        costly=True,
    ),
    Claim(
        "Distillation agrees with B1 on 98% of its frames",
        "98.36%",
        lambda seed: distillation.agreement(distilled(seed).values),
        lambda share: share >= 0.98,
    ),
    Claim(
        "So does the online rate, given 300 epochs",
        "98.36%",
        lambda seed: distillation.control_agreement(seed, 300),
        lambda share: share >= 0.98,
        costly=True,
    ),
    Claim(
        "The boundary is sharp: a slope over 9 at B1's threshold",
        "9.6",
        distillation.boundary_slope,
        lambda slope: slope > 9,
    ),
    Claim(
        "Deployed, the distilled network has over 2 points more jank than B1",
        "6.67%",
        lambda seed: outcome(deploy(distilled(seed))),
        lambda jank: jank > _jank("b1", "sawtooth") + 0.02,
    ),
    Claim(
        "Online SGD closes under a fifth of the loss gap",
        "8%",
        lambda seed: divergence.geometry(seed)["loss_gap_closed"],
        lambda share: share < 0.2,
    ),
    Claim(
        "Online SGD and distillation are as orthogonal as chance",
        "0.105",
        lambda seed: divergence.geometry(seed)["cosine"],
        lambda cosine: abs(cosine) < CHANCE,
    ),
    Claim(
        "Online runs from one init agree: a mean cosine over 0.99",
        "0.9997",
        lambda seed: estimate([row["cosine"] for row in divergence.baseline(seed)]).mean,
        lambda cosine: cosine > 0.99,
    ),
    Claim(
        "Grid agreement rises from random to online to distilled",
        "20.8%, 54.2%, 75.0%",
        _surface_order,
        bool,
    ),
    Claim(
        "DAgger comes within half a point of B1's jank in three rounds",
        "0%, predicted",
        lambda seed: dagger.rounds(seed, "as proposed")[0][-1],
        _like_b1,
        costly=True,
    ),
    Claim(
        "The anchored loss at lambda 0.1 comes within 2 points of B1's jank",
        "under 2%, predicted",
        lambda seed: _row(anchored.measure(seed), teacher="as proposed", **{"lambda": 0.1}),
        lambda jank: jank < _jank("b1", "sawtooth") + 0.02,
        costly=True,
    ),
    Claim(
        "Grid supervision agrees with B1 on over 99% of the grid",
        "over 99%, predicted",
        lambda seed: grid.measure(seed)[0]["grid_agreement"],
        lambda share: share > 0.99,
        costly=True,
    ),
    Claim(
        "Grid supervision comes within half a point of B1's jank",
        "0%, predicted",
        lambda seed: grid.measure(seed)[0],
        _like_b1,
        costly=True,
    ),
)


def run(lab: Lab) -> Result:
    rows = []
    for claim in CLAIMS:
        found = [claim.measure(lab.seed), *lab.over_seeds(claim.measure, claim.costly)]
        own, *figures = [f["jank"] if isinstance(f, dict) else f for f in found]
        qualities = [f["quality"] for f in found[1:] if isinstance(f, dict)]
        holds_in = sum(map(claim.holds, figures))
        rows.append(
            {
                "claim": claim.text,
                "article": claim.article,
                "this_seed": own,
                "over_seeds": estimate(figures),
                "quality": estimate(qualities).mean if qualities else None,
                "holds_in": holds_in,
                "of_seeds": len(figures),
                "verdict": "holds" if 2 * holds_in > len(figures) else "fails",
            }
        )
    return Result(
        "The article's claims",
        "Each is tested on the ideal clock, for every seed apart, and holds if it does in most. "
        "A figure with a quality beside it is jank.",
        {"claims": rows},
    )
