"""The Python API, for notebooks and scripts. docs/simulator.md has examples."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from harness.catalogue.schedulers import find_scheduler, find_schedulers
from harness.catalogue.situations import Clock, Events, Situation, Stage, read_situation
from harness.core.frame import SIGNAL_NAMES, Array
from harness.errors import InputError
from harness.files import write_atomically
from harness.judge.cells import Cell, cells_of
from harness.judge.comparisons import Comparison, compare_pair
from harness.judge.question import run_health
from harness.records.results import Results
from harness.records.runs import BASE_SEED
from harness.sim.cases import Family, all_cases, find_loads, play_under, run_cases
from harness.sim.engine import Conditions, Simulation
from harness.sim.families import family
from harness.sim.ranking import Ranking, rankings
from harness.stored import question_of, read_results
from harness.study.question import across_a_drift

__all__ = [
    "Clock",
    "Events",
    "InputError",
    "Results",
    "Situation",
    "Stage",
    "cells",
    "compare",
    "family",
    "load",
    "load_situation",
    "rank",
    "save_situation",
    "simulate",
    "trace",
]


def simulate(
    schedulers: str | Iterable[str],
    workloads: str | Situation | Iterable[str | Situation],
    reps: int = 10,
    seed: int = BASE_SEED,
    **conditions: Any,
) -> Results:
    """Run each scheduler on each workload, situation or family, over all cores.

    The conditions are frames, overhead_ms, noise_ms, reduce, degrade, levels, seamless, budget_ms,
    refresh_hz and cores, as in `tempo simulate`.
    """
    cases = all_cases(find_schedulers(schedulers), find_loads(workloads), reps, seed)
    return Results(run_cases(cases, Conditions(**conditions), seed))


def trace(
    scheduler: str, workload: str | Situation, seed: int = BASE_SEED, **conditions: Any
) -> dict[str, Array]:
    """The raw frames of one simulated run: an array for each signal that the page logs.

    A situation adds what the viewer saw: each frame's `time_ms`, its `shown_level`, and the frames
    `missed_after` it.
    """
    found, [subject] = find_scheduler(scheduler), find_loads([workload])
    if isinstance(subject, Family):
        raise InputError(f"{subject.name} is many situations; trace one of api.family(...)")
    if isinstance(subject, Situation):
        run = play_under(Conditions(**conditions), found, subject, seed)
        frames = run.frames
        seen = {"time_ms": run.times_ms, "shown_level": run.levels, "missed_after": run.missed}
    else:
        frames, seen = Simulation(found, subject, Conditions(**conditions), seed).frames(), {}
    return dict(zip(SIGNAL_NAMES, frames.T, strict=True)) | seen


def load_situation(path: str | PathLike[str]) -> Situation:
    if not Path(path).is_file():
        raise InputError(f"{path} is not a file")
    return read_situation(Path(path))


def save_situation(situation: Situation, path: str | PathLike[str]) -> None:
    """As JSON, which `--workloads` takes. It replaces no file but another situation."""
    if Path(path).exists():
        try:
            load_situation(path)
        except InputError:
            raise InputError(f"{path} exists and is not a situation; choose another name") from None
    write_atomically(Path(path), situation.to_json())


def rank(results: Results) -> list[Ranking]:
    """The schedulers of a simulation in the order of their loss, on each workload."""
    if any(run.spec.part != "simulate" for run in results.runs):
        raise InputError("rank takes the results of simulate; `tempo report` judges measured runs")
    return rankings(results.runs)


def load(*paths: str | PathLike[str]) -> Results:
    """Read result folders, or the study's JSONL files."""
    return read_results([Path(path) for path in paths])


def cells(results: Results) -> list[Cell]:
    """Each scheduler's means on each workload, with 95% intervals for the median run."""
    return cells_of(question_of(results).scored(results))


def compare(results: Results, a: str, b: str) -> list[Comparison]:
    """Scheduler a against b, on each workload that has runs of both."""
    names = {run.spec.scheduler.lower(): run.spec.scheduler for run in results.runs}
    if unknown := {a.lower(), b.lower()} - names.keys():
        raise InputError(
            f"no runs of {min(unknown)}; there are runs of {', '.join(names.values())}"
        )
    a, b = names[a.lower()], names[b.lower()]
    runs = [run for run in question_of(results).scored(results) if run.spec.scheduler in (a, b)]
    no_verdict = run_health(results).no_verdict() or across_a_drift(results, runs)
    return compare_pair(runs, a, b, no_verdict=no_verdict)
