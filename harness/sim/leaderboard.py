"""Every scheduler, ranked on displays and on the uncapped workloads."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.catalogue.built_in import BUILT_IN, ORACLE
from harness.catalogue.names import distinct
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.situations import Situation
from harness.catalogue.workloads import Workload
from harness.core.frame import DEFAULT_BUDGET_MS
from harness.records.runs import seed_for
from harness.sim.cases import Family, Load, all_cases, run_cases
from harness.sim.engine import Conditions, in_parallel
from harness.sim.knobs import AgainstEma, Bench, Knob
from harness.sim.ranking import Ranking, Standing, ranking, rankings
from harness.sim.tuning import CHOICES, tuned

log = logging.getLogger(__name__)

CHAMPION = "forecast"
PLOTTED = (CHAMPION, "b1", ORACLE, "predictor", "predictor-aware")
TUNING_SITUATIONS = 100
TUNED = "tuned "  # starts the name of a tuned baseline


@dataclass(frozen=True)
class Terms:
    """`conditions` are for the uncapped workloads, and `situations` is the size of a family."""

    conditions: Conditions
    reps: int
    situations: int
    seed: int
    tune: bool

    @property
    def tuning_seed(self) -> int:
        return self.seed + 1


@dataclass(frozen=True)
class AgainstBaselines:
    """Losses above the oracle's. `baseline` is the best other built-in, tuned or not."""

    workload: str
    above_oracle: float
    baseline: str
    baseline_above_oracle: float
    ratio: float | None
    tuned: dict[str, str]  # each tuned baseline, as --schedulers takes it


@dataclass(frozen=True, kw_only=True)
class BoardCell(Standing):
    workload: str
    switches_per_s: float


@dataclass(frozen=True)
class Leaderboard:
    """`uncapped` ranks by the mean over the workloads, and `cells` on each of them."""

    terms: Terms
    displays: list[Ranking]
    against_baselines: list[AgainstBaselines]
    uncapped: Ranking | None
    cells: list[BoardCell]
    against_ema: list[AgainstEma]
    knobs: list[Knob]


def scaled_to(load: Load, share_over_budget: float) -> Load:
    if not isinstance(load, Workload) or load.recording_ms is None:
        return load
    factor = DEFAULT_BUDGET_MS / np.quantile(load.recording_ms, 1 - share_over_budget)
    return replace(load, recording_ms=load.recording_ms * factor)


def leaderboard(terms: Terms, added: Sequence[Scheduler], loads: Sequence[Load]) -> Leaderboard:
    built_in = [find_scheduler(name) for name in BUILT_IN if name != "fixed"]  # that is b0
    schedulers = distinct([*built_in, *added])
    workloads = [load for load in loads if isinstance(load, Workload)]
    runs = []
    if workloads:
        cases = all_cases(schedulers, workloads, terms.reps)
        runs = run_cases(cases, terms.conditions, terms.seed)
    cells = [
        BoardCell(**vars(one), workload=board.workload, switches_per_s=one.changes_per_min / 60)
        for board in rankings(runs)
        for one in board.standings
    ]

    displays, duels = [], []
    for load in loads:
        if isinstance(load, Workload):
            continue
        baselines = {}
        if terms.tune and isinstance(load, Family):
            _on_display(load, schedulers, replace(terms, situations=1))  # fail before the wait
            baselines = _tuned_for(load, terms)
        renamed = [replace(baseline, name=name) for name, baseline in baselines.items()]
        displays.append(_on_display(load, [*schedulers, *renamed], terms))
        if baselines:
            duels.append(_against_baselines(displays[-1], baselines))

    seeds = [seed_for(rep, terms.seed) for rep in range(terms.reps)]
    benches = [Bench(workload, terms.conditions, seeds) for workload in workloads]
    plotted = distinct([*map(find_scheduler, PLOTTED), *added])
    knobs = in_parallel(lambda bench: [bench.knob(one) for one in plotted], benches)
    return Leaderboard(
        terms,
        displays,
        duels,
        ranking("uncapped", runs) if runs else None,
        cells,
        in_parallel(lambda bench: bench.against_ema(find_scheduler(CHAMPION)), benches),
        [knob for its in knobs for knob in its],
    )


def _on_display(load: Situation | Family, schedulers: list[Scheduler], terms: Terms) -> Ranking:
    count = terms.situations if isinstance(load, Family) else terms.reps
    cases = all_cases(schedulers, [load], count, terms.seed)
    return ranking(load.name, run_cases(cases, Conditions(), terms.seed))


def _tuned_for(family: Family, terms: Terms) -> dict[str, Scheduler]:
    log.info("Tuning the baselines for %s; that takes a few minutes.", family.name)
    situations = family.situations(min(TUNING_SITUATIONS, terms.situations), terms.tuning_seed)
    return {TUNED + name: tuned(name, situations, terms.tuning_seed) for name in CHOICES}


def _against_baselines(board: Ranking, baselines: dict[str, Scheduler]) -> AgainstBaselines:
    names = {name: baseline.name for name, baseline in baselines.items()}
    above = {one.scheduler: one.above_oracle or 0.0 for one in board.standings}
    rivals = {*names, *BUILT_IN} - {CHAMPION, ORACLE}
    best = next(name for name in above if name in rivals)
    ratio = above[CHAMPION] / above[best] if above[best] > 0 else None
    return AgainstBaselines(board.workload, above[CHAMPION], best, above[best], ratio, names)
