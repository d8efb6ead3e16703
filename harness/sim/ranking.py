"""Simulated schedulers in the order of their loss, and who leads by how much."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import scipy

from harness.catalogue.built_in import ORACLE
from harness.core.frame import Array
from harness.core.score import QUALITY_WEIGHT
from harness.judge.cells import qualities, switches_per_min, values
from harness.judge.comparisons import in_series
from harness.judge.duels import losses
from harness.judge.intervals import ERROR_RATE, FEWEST_RUNS, Interval
from harness.records.runs import Run

TIE = 5e-5  # losses this close differ by under the hundredth of a point that tables show


@dataclass(frozen=True)
class Standing:
    """Means over runs. The oracle cannot be shipped, so it has no rank."""

    rank: int | None
    scheduler: str
    loss: float
    jank: float
    quality: float
    changes_per_min: float
    above_oracle: float | None


@dataclass(frozen=True)
class Ranking:
    """`margin` is the runner-up's loss minus the leader's; its interval pairs their runs."""

    workload: str
    leader: str | None
    margin: float | None
    margin_ci: Interval | None
    verdict: str
    standings: list[Standing]


def rankings(runs: Iterable[Run]) -> list[Ranking]:
    by_workload = defaultdict(list)
    for run in runs:
        by_workload[run.spec.workload].append(run)
    return [ranking(workload, its) for workload, its in by_workload.items()]


def ranking(title: str, runs: Sequence[Run]) -> Ranking:
    """Every scheduler must have met the same loads and seeds, in the same order."""
    by_name = defaultdict(list)
    for run in runs:
        by_name[run.spec.scheduler].append(run)
    each_loss = {name: losses(its, QUALITY_WEIGHT) for name, its in by_name.items()}
    loss = {name: float(each.mean()) for name, each in each_loss.items()}
    rivals = [loss[name] for name in loss if name != ORACLE]
    standings = [
        Standing(
            None if name == ORACLE else 1 + sum(other < loss[name] - TIE for other in rivals),
            name,
            loss[name],
            float(values(by_name[name], "jank").mean()),
            float(qualities(by_name[name]).mean()),
            float(switches_per_min(by_name[name]).mean()),
            loss[name] - loss[ORACLE] if ORACLE in loss else None,
        )
        for name in sorted(loss, key=loss.__getitem__)
    ]
    first, *others = [one for one in standings if one.rank] or standings
    if not others:
        return Ranking(title, None, None, None, f"{first.scheduler} has no rival", standings)
    second = others[0]
    margin = second.loss - first.loss
    interval = _mean_interval(each_loss[second.scheduler] - each_loss[first.scheduler])
    leader = None
    if tied := [one.scheduler for one in others if one.rank == 1]:
        verdict = f"{in_series([first.scheduler, *tied])} tie"
    elif interval is None:
        verdict = f"{first.scheduler} is ahead of {second.scheduler}, in too few runs to be sure"
    elif interval[0] <= 0:
        verdict = f"{first.scheduler} is not clearly ahead of {second.scheduler}"
    else:
        leader = first.scheduler
        verdict = f"{leader} leads {second.scheduler} by {100 * margin:.2f} points of loss"
    return Ranking(title, leader, margin, interval, verdict, standings)


def _mean_interval(differences: Array) -> Interval | None:
    """Student's t, at 95%."""
    count = len(differences)
    if count < FEWEST_RUNS:
        return None
    t = scipy.special.stdtrit(count - 1, 1 - ERROR_RATE / 2)
    half_width = t * differences.std(ddof=1) / math.sqrt(count)
    return float(differences.mean() - half_width), float(differences.mean() + half_width)
