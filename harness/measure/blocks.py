"""Measures in blocks until a question is answered. A block runs each arm once, in random order."""

import itertools
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.errors import InputError
from harness.files import digest, dump
from harness.judge import contest, gate
from harness.measure.campaign import USUAL_HARNESS_S, Campaign, Progress, fingerprints
from harness.measure.machines import open_machines
from harness.records.results import Results
from harness.records.runs import (
    Arm,
    Contest,
    Gate,
    Manifest,
    Run,
    RunSpec,
    Settings,
    seed_for,
    shuffled,
)
from harness.records.store import open_store

DEFAULT_BLOCKS = 30


def run_blocks(
    question: Contest | Gate,
    schedulers: Sequence[Scheduler],
    workloads: Sequence[Workload],
    settings: Settings,
    folder: Path | None,
    limit_s: float | None,
    progress: Progress,
    cluster: str | None = None,
) -> Results:
    """The default folder is named by the code and settings, so that an edit starts a new one."""
    if settings.throttle > 1 and (busy := [w.name for w in workloads if not w.script]):
        raise InputError(f"throttling cannot slow {busy[0]}, which waits on the clock")
    undecided: Callable[[Sequence[Run]], list[Arm]]
    if isinstance(question, Gate):
        part, undecided = "gate", partial(gate.undecided_arms, gate=question)
    else:
        part, undecided = "compare", partial(contest.undecided_arms, contest=question)
    run_s = settings.duration_s + USUAL_HARNESS_S
    code = fingerprints(schedulers, workloads)
    with open_machines(settings.pacing, cluster) as machines:
        manifest = Manifest(settings, machines.platform(), code)
        if isinstance(question, Gate):
            manifest.gate = question
        else:
            manifest.contest = question
        identity = dump([code, settings, manifest.platform])
        with open_store(folder or Path("results", f"{part}-{digest(identity)[:8]}")) as store:
            campaign = Campaign(store, machines, settings, schedulers, workloads)
            campaign.declare(manifest)
            runs = store.results.runs
            end_s = time.monotonic() + (limit_s or DEFAULT_BLOCKS * len(question.arms) * run_s)

            def show(done: Collection[Run], total: int) -> None:
                """A block that has begun is finished, even after the time is up."""
                in_time = len(runs) + round((end_s - time.monotonic()) / run_s)
                progress(runs, max(in_time, len(runs) + total - len(done)))

            # Starting from block 0 replays the decisions of an earlier call, and fills its gaps.
            for first in itertools.count(0, machines.count):
                arms = undecided([run for run in runs if run.spec.rep < first])
                if not arms or time.monotonic() > end_s:
                    break
                specs = [
                    RunSpec(part, *arm, block)
                    for block in range(first, first + machines.count)
                    for arm in shuffled(arms, seed_for(block))
                ]
                campaign.complete(specs, show)
            return store.results
