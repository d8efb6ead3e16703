"""The run loop: measures specs into a store, repeating those that fail or are disturbed."""

import logging
import socket
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from harness.analysis.metrics import Tally, confusion, misses
from harness.browser.job import Outcome, make_job, measuring_page
from harness.browser.rig import Rig, busy_machine
from harness.browser.sites import Module, scheduler_files, workload_files
from harness.browser.sizing import fit_size
from harness.core.frame import DECIDE_MS, LEVEL, SIGNALS, Array
from harness.core.learner import STEPS
from harness.sim.engine import in_parallel
from harness.sim.replay import replay
from harness.study.errors import MeasurementError
from harness.study.records import (
    BASE_SEED,
    WARMUP_FRAMES,
    Manifest,
    Run,
    RunSpec,
    Settings,
    seed_for,
)
from harness.study.schedulers import Scheduler
from harness.study.store import Store
from harness.study.workloads import Workload

log = logging.getLogger(__name__)

MOST_FAILURES = 3
MOST_DISTURBANCES = 6
LOST_IN_A_ROW = 3
USUAL_HARNESS_S = 0.7

Progress = Callable[[Sequence[Run], int], None]  # the plan's finished runs, and how many it has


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
        rig: Rig,
        settings: Settings,
        schedulers: Sequence[Scheduler],
        workloads: Sequence[Workload],
        shadows: Sequence[Scheduler] = (),
    ) -> None:
        self.store = store
        self.rig = rig
        self.settings = settings
        self.schedulers = {scheduler.name: scheduler for scheduler in schedulers}
        self.workloads = {workload.name: workload for workload in workloads}
        self.shadows = shadows
        self.sizes: dict[str, float] = {}
        self.lost_in_a_row = 0

    def declare(self, **question: Any) -> None:
        """Check, compile and size all that can be before the first run, and claim the folder.

        The keywords are the manifest's fields that say what is being asked.
        """
        code = fingerprints(list(self.schedulers.values()), list(self.workloads.values()))
        manifest = Manifest(self.settings, self.rig.platform(), code, **question)
        self.store.check(manifest)
        portable = [s for s in (*self.schedulers.values(), *self.shadows) if s.module]
        in_parallel(lambda s: replay(s, BASE_SEED, np.zeros((0, SIGNALS))), portable)
        stored = self.store.results.manifest if self.store.results.runs else None
        self.sizes = manifest.sizes = dict(stored.sizes) if stored else {}
        for workload in self.workloads.values():
            if workload.sized_as and workload.sized_as not in self.sizes:
                self.sizes[workload.sized_as] = fit_size(self.rig, workload, self.settings)
        self.store.declare(manifest)

    def complete(self, specs: Sequence[RunSpec], progress: Progress) -> list[Run]:
        """Measure those of the specs that have no good run yet."""
        stored = {run.spec: run for run in self.store.results.runs}
        done = [stored[spec] for spec in specs if spec in stored]
        for spec in specs:
            if spec not in stored:
                progress(done, len(specs))
                if run := self._persist(spec):
                    done.append(run)
        progress(done, len(specs))
        return done

    def _persist(self, spec: RunSpec) -> Run | None:
        setbacks: Counter[str] = Counter()
        while setbacks["failed"] < MOST_FAILURES:
            run, outcome = self._attempt(spec)
            self.store.add(run, outcome.frames)
            if run.status == "ok":
                self.lost_in_a_row = 0
                return run
            if outcome.final:
                raise MeasurementError(run.cause)
            setbacks[run.status] += 1
            log.info("%s: %s (%s).", spec, run.status, run.cause)
            if setbacks["disturbed"] >= MOST_DISTURBANCES:
                raise busy_machine(str(run.cause))
            if run.status == "disturbed":
                self.rig.wait_until_quiet()
        self.lost_in_a_row += 1
        if self.lost_in_a_row >= LOST_IN_A_ROW:
            raise MeasurementError(f"{LOST_IN_A_ROW} runs in a row could not be made: {run.cause}")
        return None

    def _attempt(self, spec: RunSpec) -> tuple[Run, Outcome]:
        started_at, began_s = datetime.now(UTC).isoformat(), time.monotonic()
        scheduler, workload = self.schedulers[spec.scheduler], self.workloads[spec.workload]
        size = self.sizes[workload.sized_as] if workload.sized_as else 1.0
        job = make_job(scheduler, workload, seed_for(spec.rep), self.settings, size)
        outcome = self.rig.measure(job)
        run = Run(
            spec,
            outcome.status,
            cause=outcome.cause,
            started_at=started_at,
            host=socket.gethostname(),
            health=outcome.health,
            refresh_hz=outcome.period_ms and 1000 / outcome.period_ms,
        )
        if outcome.frames is not None:
            run = self._analysed(run, outcome.frames, outcome.period_ms)
            run = replace(run, harness_s=time.monotonic() - began_s - self.settings.duration_s)
        return run, outcome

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
