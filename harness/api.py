"""The Python API, for notebooks and scripts. docs/simulator.md has examples."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from harness.catalogue.schedulers import find_scheduler, find_schedulers
from harness.catalogue.workloads import find_workload, find_workloads
from harness.core.frame import SIGNAL_NAMES, Array
from harness.errors import InputError
from harness.judge.cells import Cell, cells_of
from harness.judge.comparisons import Comparison, compare_pair
from harness.judge.question import run_health
from harness.records.results import Results
from harness.records.runs import BASE_SEED
from harness.sim import engine
from harness.stored import question_of, read_results
from harness.study.question import across_a_drift

__all__ = ["InputError", "Results", "cells", "compare", "load", "simulate", "trace"]


def simulate(
    schedulers: str | Iterable[str],
    workloads: str | Iterable[str],
    reps: int = 10,
    seed: int = BASE_SEED,
    **conditions: Any,
) -> Results:
    """Run each scheduler on each workload, over all cores.

    The conditions are frames, overhead_ms, noise_ms, reduce, degrade, budget_ms, refresh_hz and
    cores, as in `tempo simulate`.
    """
    cases = engine.all_cases(find_schedulers(schedulers), find_workloads(workloads), reps)
    return Results(engine.run_cases(cases, engine.Conditions(**conditions), seed))


def trace(
    scheduler: str, workload: str, seed: int = BASE_SEED, **conditions: Any
) -> dict[str, Array]:
    """The raw frames of one simulated run: an array for each signal."""
    found = find_scheduler(scheduler), find_workload(workload)
    frames = engine.Simulation(*found, engine.Conditions(**conditions), seed).frames()
    return dict(zip(SIGNAL_NAMES, frames.T, strict=True))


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
