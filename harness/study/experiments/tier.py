"""Does a frozen network act like B0 only because its device tier differs from training?"""

import functools

from harness.core.frame import Array
from harness.core.weights import Weights
from harness.judge.charts import Chart
from harness.judge.findings import Result, Row, outcome
from harness.study.experiments.imitation import VARYING, frozen, simulation
from harness.study.experiments.lab import Lab, alone_and_over_seeds, trend_panels
from harness.study.plans import STUDY_REPS
from harness.study.training import pretrain

CORES_BY_TIER = (2, 4, 16)
FRAMES_IN_A_MINUTE = {"constant": 11_900, "sawtooth": 5_800, "burst": 10_700, "scroll": 5_100}


@functools.cache
def part1_frames() -> list[Array]:
    """A simulated stand-in for Part 1's B0 runs, at tier 1."""
    runs = [simulation("b0", w, frames=count).frames() for w, count in FRAMES_IN_A_MINUTE.items()]
    return runs * STUDY_REPS


def by_tier(weights: Weights) -> list[Row]:
    live = frozen(weights._replace(pinned={}))
    return [
        {"workload": workload, "tier": tier}
        | outcome(simulation(live, workload, cores=cores).metrics())
        for workload in VARYING
        for tier, cores in enumerate(CORES_BY_TIER)
    ]


@functools.cache
def measure(seed: int) -> list[Row]:
    return by_tier(pretrain(part1_frames(), seed)[0])


def run(lab: Lab) -> Result:
    tables = alone_and_over_seeds(lab, measure)
    if lab.weights:
        tables["given_weights"] = by_tier(lab.weights)
    tables["b0"] = [{"workload": w} | outcome(simulation("b0", w).metrics()) for w in VARYING]
    panels = trend_panels(tables["seed"], "workload", "tier")
    return Result(
        "The mismatched device tier",
        "Pretrained at tier 1 on simulated B0 frames, frozen, and then fed the machine's own tier, "
        "as on the study's page. Everywhere else this harness pins such an input, and so gets the "
        "tier 1 rows on any machine.",
        tables,
        [Chart("tier", f"The network of seed {lab.seed}, trained at tier 1.", panels)],
    )
