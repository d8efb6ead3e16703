"""The run loop: measures specs into a store."""

import logging
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core.frame import DECIDE_MS, LEVEL, SIGNALS, Array
from harness.core.learner import STEPS
from harness.errors import MeasurementError
from harness.judge.metrics import Tally, confusion, misses
from harness.measure.attempts import MOST_FAILURES, Attempt
from harness.measure.job import Job, make_job, measuring_page
from harness.measure.machines import Machines
from harness.measure.sites import Module, scheduler_files, workload_files
from harness.measure.sizing import fit_size
from harness.records.runs import (
    BASE_SEED,
    WARMUP_FRAMES,
    Manifest,
    Run,
    RunSpec,
    Settings,
    seed_for,
)
from harness.records.store import Store
from harness.sim.engine import in_parallel
from harness.sim.replay import replay

log = logging.getLogger(__name__)

MOST_FAILURES_IN_A_ROW = 3 * MOST_FAILURES
USUAL_HARNESS_S = 0.7

Progress = Callable[[Collection[Run], int], None]  # the plan's finished runs, and how many it has


def fingerprints(schedulers: Sequence[Scheduler], workloads: Sequence[Workload]) -> dict[str, str]:
    """A hash of all the code that a run depends on. Making it also checks that code."""
    return (
        {"the page": Module("", measuring_page()).fingerprint}
        | {f"scheduler {s.name}": scheduler_files(s, BASE_SEED).fingerprint for s in schedulers}
        | {f"workload {w.name}": workload_files(w, BASE_SEED).fingerprint for w in workloads}
    )


class Campaign:
    """`shadows` are scored on each run's frames afterwards, at no cost to the page."""

    def __init__(
        self,
        store: Store,
        machines: Machines,
        settings: Settings,
        schedulers: Sequence[Scheduler],
        workloads: Sequence[Workload],
        shadows: Sequence[Scheduler] = (),
    ) -> None:
        self.store = store
        self.machines = machines
        self.settings = settings
        self.schedulers = {scheduler.name: scheduler for scheduler in schedulers}
        self.workloads = {workload.name: workload for workload in workloads}
        self.shadows = shadows
        self.sizes: dict[str, float] = {}
        self.failures_in_a_row = 0

    def declare(self, manifest: Manifest) -> None:
        """Check, compile and size all that can be before the first run, and claim the folder."""
        self.store.check(manifest)
        portable = [s for s in (*self.schedulers.values(), *self.shadows) if s.module]
        in_parallel(lambda s: replay(s, BASE_SEED, np.zeros((0, SIGNALS))), portable)
        stored = self.store.results.manifest if self.store.results.runs else None
        self.sizes = manifest.sizes = dict(stored.sizes) if stored else {}
        for workload in self.workloads.values():
            if workload.sized_as and workload.sized_as not in self.sizes:
                fit = partial(fit_size, workload.sized_as, self.settings)
                self.sizes[workload.sized_as] = self.machines.with_rig(fit)
        self.store.declare(manifest)

    def complete(self, specs: Sequence[RunSpec], progress: Progress) -> list[Run]:
        """Measure those of the specs that have no good run yet."""
        wanted = set(specs)
        done = {run.spec: run for run in self.store.results.runs if run.spec in wanted}
        self.store.require_room((len(specs) - len(done)) * self.settings.duration_s)
        progress(done.values(), len(specs))
        for spec, attempt in self.machines.measure(specs, wanted - done.keys(), self._job):
            run = self._record(spec, attempt)
            if run.status == "ok":
                done[spec], self.failures_in_a_row = run, 0
                progress(done.values(), len(specs))
                continue
            self.failures_in_a_row += run.status == "failed"
            if attempt.outcome.final or self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
                raise MeasurementError(run.cause)
            log.info("%s: %s (%s).", spec, run.status, run.cause)
        return list(done.values())

    def _job(self, spec: RunSpec) -> Job:
        scheduler, workload = self.schedulers[spec.scheduler], self.workloads[spec.workload]
        size = self.sizes[workload.sized_as] if workload.sized_as else 1.0
        seed, sense_all = seed_for(spec.rep), bool(self.shadows)
        return make_job(scheduler, workload, seed, self.settings, size, sense_all=sense_all)

    def _record(self, spec: RunSpec, attempt: Attempt) -> Run:
        began_s, outcome = time.monotonic(), attempt.outcome
        run = Run(
            spec,
            outcome.status,
            cause=outcome.cause,
            started_at=attempt.started_at,
            host=attempt.host,
            health=outcome.health,
            refresh_hz=outcome.period_ms and 1000 / outcome.period_ms,
        )
        if outcome.frames is not None:
            run = self._analysed(run, outcome.frames, outcome.period_ms)
            spent_s = attempt.elapsed_s + time.monotonic() - began_s
            run = replace(run, harness_s=spent_s - self.settings.duration_s)
        self.store.add(run, outcome.frames)
        return run

    def _analysed(self, run: Run, frames: Array, period_ms: float | None) -> Run:
        seed, missed = seed_for(run.spec.rep), misses(frames, period_ms)
        scheduler = self.schedulers[run.spec.scheduler]
        run = replace(
            run,
            metrics=Tally(period_ms).add(frames).metrics(),
            shadow={s.name: confusion(replay(s, seed, frames)[0], missed) for s in self.shadows},
            decide_us=float(frames[WARMUP_FRAMES:, DECIDE_MS].mean() * 1000),
        )
        if scheduler.module is None:
            return run
        decisions, state = replay(scheduler, seed, frames)
        return replace(
            run,
            replay_mismatches=int(np.count_nonzero(decisions[:-1] != frames[1:, LEVEL])),
            sgd_steps=int(state.learner.counts[STEPS]) if hasattr(state, "learner") else None,
        )
