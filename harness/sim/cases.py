"""What a simulation runs: each scheduler on workloads, situations and families of them."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from harness.catalogue.built_in import ORACLE
from harness.catalogue.names import distinct, numbered, split_list, split_options
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.situations import Situation, Stage, read_situation
from harness.catalogue.workloads import FAMILY, Workload, find_workload, is_situation, refuse_unused
from harness.core.frame import COST_MS
from harness.core.score import share_of_slots
from harness.errors import InputError
from harness.records.runs import BASE_SEED, Metrics, Run, RunSpec, seed_for
from harness.sim.engine import Conditions, Simulation, in_parallel
from harness.sim.families import family
from harness.sim.oracle import play_oracle
from harness.sim.playback import Playback, play

MOST_RUNS = 1_000_000
LARGEST_FAMILY = 2000


@dataclass(frozen=True)
class Family:
    """Each repetition plays the next of its situations."""

    kind: str

    @property
    def name(self) -> str:
        return FAMILY + self.kind

    def situations(self, count: int, seed: int) -> list[Situation]:
        if count > LARGEST_FAMILY:
            raise InputError(f"{self.name} can have {LARGEST_FAMILY} situations, not {count}")
        return [replace(one, name=self.name) for one in family(self.kind, count, seed)]


Load = Workload | Situation | Family
Case = tuple[Workload | Situation, Scheduler, int]  # and the repetition


def find_loads(
    given: str | Situation | Iterable[str | Situation], **options: str | float | None
) -> list[Load]:
    """The options are those of recordings."""
    items = [given] if isinstance(given, Situation) else given
    items = split_list(items) if isinstance(items, str) else list(items)
    built = [item for item in items if isinstance(item, Situation)]
    texts = [item for item in items if not isinstance(item, Situation)]
    names = split_list(texts) if texts or not built else []
    loads: list[Load] = [
        _find_situation(name) if is_situation(name) else find_workload(name, **options)
        for name in names
    ]
    refuse_unused(options, [load for load in loads if isinstance(load, Workload)])
    # Situations that were built in Python may well share a name, and each of them counts.
    return numbered([*distinct(loads), *built])


def _find_situation(text: str) -> Situation | Family:
    name, options = split_options(text)
    if options:
        raise InputError(f"{name} takes no options; only recordings do")
    if name.lower().startswith(FAMILY):
        return Family(name.lower().removeprefix(FAMILY))
    return replace(read_situation(Path(name)), name=str(Path(name)))


def all_cases(
    schedulers: Sequence[Scheduler], loads: Sequence[Load], reps: int, seed: int = BASE_SEED
) -> list[Case]:
    """The seed is that of the families."""
    if not 1 <= reps * len(schedulers) * len(loads) <= MOST_RUNS:
        raise InputError(f"a simulation has from 1 to {MOST_RUNS:,} runs; change the repetitions")
    cases: list[Case] = []
    for load in loads:
        by_rep = load.situations(reps, seed) if isinstance(load, Family) else [load] * reps
        for scheduler, rep in itertools.product(schedulers, range(reps)):
            cases.append((by_rep[rep], scheduler, rep))
    return cases


def run_cases(
    cases: Sequence[Case], conditions: Conditions, seed: int, jobs: int | None = None
) -> list[Run]:
    def run(case: Case) -> Run:
        load, scheduler, rep = case
        spec = RunSpec("simulate", load.name, scheduler.name, rep)
        if isinstance(load, Situation):
            playback = play_under(conditions, scheduler, load, seed_for(rep, seed))
            return Run(spec, _metrics(playback), levels=playback.situation.levels)
        metrics = Simulation(scheduler, load, conditions, seed_for(rep, seed)).metrics()
        return Run(spec, metrics, levels=conditions.multipliers)

    return in_parallel(run, cases, jobs)


def play_under(
    conditions: Conditions, scheduler: Scheduler, situation: Situation, seed: int
) -> Playback:
    """The conditions' ladder, refresh rate and `seamless`, if given, replace the situation's."""
    ladder, hz, seamless = conditions.levels, conditions.refresh_hz, conditions.seamless
    if conditions != Conditions(levels=ladder, refresh_hz=hz, seamless=seamless):
        raise InputError(
            f"{situation.name} has its own length, work and noise; of the conditions, a situation "
            "takes only the levels, the refresh rate and seamless"
        )
    if ladder is not None:
        situation = _on_ladder(situation, tuple(ladder))
    if hz is not None:
        situation = replace(situation, hz=hz)
    if seamless is not None:
        situation = replace(situation, seamless=seamless)
    if scheduler.name == ORACLE:
        return play_oracle(situation, seed)
    return play(scheduler, situation, seed)


def _on_ladder(situation: Situation, levels: tuple[float, ...]) -> Situation:
    """A new level's true cost is read between those of the old levels, or between them and 0."""

    def stage(old: Stage) -> Stage:
        if old.costs is None:
            return old
        costs = np.interp(levels, [0, *situation.levels[::-1]], [0, *old.costs[::-1]])
        return replace(old, costs=tuple(costs.tolist()))

    return replace(situation, levels=levels, main=stage(situation.main), gpu=stage(situation.gpu))


def _metrics(playback: Playback) -> Metrics:
    """From what the viewer saw, since the page's clock may be coarse, capped or paused."""
    situation, score = playback.situation, playback.score()
    steps_ms = np.diff(playback.times_ms, prepend=0)[-score.frames :]
    p95_ms, p99_ms = np.quantile(steps_ms, [0.95, 0.99]).tolist()
    changes = score.changes_per_min * (situation.seconds - situation.warmup_s) / 60
    visible = 0 if situation.seamless else changes
    return Metrics(
        frames=score.frames,
        jank=score.jank,
        mean_dt_ms=float(steps_ms.mean()),
        p95_ms=p95_ms,
        p99_ms=p99_ms,
        quality=score.quality,
        missed=score.missed,
        switches_per_s=score.changes_per_min / 60,
        longest_stall_ms=float(steps_ms.max()),
        cost_ms=float(playback.frames[-score.frames :, COST_MS].mean()),
        flicker=share_of_slots(visible, score.frames, score.missed, vsync=True),
    )
