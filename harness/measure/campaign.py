"""The run loop: measures what a question asks for, into a store."""

import logging
import math
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.core.frame import DECIDE_MS, LEVEL, SIGNALS
from harness.core.learner import STEPS
from harness.errors import MeasurementError
from harness.judge.gate import FIXED, Gate
from harness.judge.metrics import confusion, misses
from harness.judge.question import Question
from harness.measure.attempts import MOST_FAILURES, Attempt
from harness.measure.job import Job, Measured
from harness.measure.lineup import Lineup
from harness.measure.machines import Machines
from harness.records.manifest import Manifest
from harness.records.runs import BASE_SEED, Run, RunSpec, Setback, seed_for
from harness.records.store import Store
from harness.sim.engine import in_parallel
from harness.sim.replay import replay

log = logging.getLogger(__name__)

MOST_FAILURES_IN_A_ROW = 3 * MOST_FAILURES
USUAL_HARNESS_S = 0.7

Progress = Callable[[Collection[Run], int], None]  # the finished runs, and how many there may be


class Campaign:
    """`shadows` are scored on each run's frames afterwards, at no cost to the page."""

    def __init__(
        self,
        question: Question,
        lineup: Lineup,
        store: Store,
        machines: Machines,
        shadows: Sequence[Scheduler] = (),
    ) -> None:
        self.question = question
        self.lineup = lineup
        self.store = store
        self.machines = machines
        self.shadows = shadows
        self.settings = lineup.settings
        self.done: dict[RunSpec, Run] = {}
        self.pictured: set[str] = set()
        self.failures_in_a_row = 0

    def declare(self, manifest: Manifest) -> None:
        """Check, compile and calibrate before the first run, and claim the folder."""
        manifest.files = self.lineup.files_now(self.store.manifest)
        self.store.check(manifest)
        portable = [s for s in (*self.lineup.schedulers, *self.shadows) if s.module]
        in_parallel(lambda s: replay(s, BASE_SEED, np.zeros((0, SIGNALS))), portable)
        self.machines.share(self.lineup.targets)
        self.lineup.calibrate(self.machines, manifest, self.store.manifest)
        self.store.declare(manifest)

    def run(self, progress: Progress, limit_s: float = math.inf) -> list[RunSpec]:
        """Returns the runs that could not be made. A batch that has begun is finished."""
        end_s, unmade = time.monotonic() + limit_s, []
        run_s = self.settings.duration_s + USUAL_HARNESS_S

        def show(batch: Sequence[RunSpec]) -> None:
            left = sum(spec not in self.done for spec in batch)
            if math.isfinite(end_s):
                left = max(left, round((end_s - time.monotonic()) / run_s))
            progress(self.done.values(), len(self.done) + left)

        for batch in self.question.batches(self.store.results.runs, self.machines.count):
            stored = {run.spec: run for run in self.store.results.runs}
            self.done |= {spec: stored[spec] for spec in batch if spec in stored}
            if missing := set(batch) - stored.keys():
                if time.monotonic() > end_s:
                    break
                self.store.require_room(len(missing) * self.settings.duration_s)
                show(batch)
                for spec, attempt in self.machines.measure(batch, missing, self._job):
                    self._record(spec, attempt)
                    show(batch)
                unmade += [spec for spec in batch if spec not in self.done]
        return unmade

    def _job(self, spec: RunSpec) -> Job:
        return replace(
            self.lineup.job(spec.arm, seed_for(spec.rep)),
            sense_all=bool(self.shadows),
            may_ignore_scheduler=spec.part == FIXED,
            screenshot=isinstance(self.question, Gate) and spec.workload not in self.pictured,
        )

    def _record(self, spec: RunSpec, attempt: Attempt) -> None:
        outcome = attempt.outcome
        if isinstance(outcome, Measured):
            self._keep(spec, attempt, outcome)
            self.failures_in_a_row = 0
            return
        self.store.add_setback(
            Setback(
                spec,
                outcome.status,
                outcome.cause,
                attempt.started_at,
                attempt.host,
                outcome.health,
            )
        )
        if outcome.status == "failed":
            self.failures_in_a_row += 1
        if outcome.final or self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW:
            raise MeasurementError(outcome.cause)
        log.info("%s: %s (%s).", spec, outcome.status, outcome.cause)

    def _keep(self, spec: RunSpec, attempt: Attempt, measured: Measured) -> None:
        began_s = time.monotonic()
        self.store.note_fetched(measured.fetched)
        if measured.screenshot:
            self.store.add_screenshot(spec.workload, measured.screenshot)
            self.pictured.add(spec.workload)
        run = self._analysed(spec, measured)
        spent_s = attempt.elapsed_s + time.monotonic() - began_s
        harness_s = spent_s - self.settings.duration_s
        run = replace(run, started_at=attempt.started_at, host=attempt.host, harness_s=harness_s)
        self.store.add(run, measured.logs)
        self.done[spec] = run

    def _analysed(self, spec: RunSpec, measured: Measured) -> Run:
        seed, (told, seen) = seed_for(spec.rep), measured.logs
        metrics, missed = measured.metrics(self.settings), misses(seen, measured.period_ms)
        run = Run(
            spec,
            metrics,
            levels=measured.options.levels,
            page=measured.page,
            shadow={s.name: confusion(replay(s, seed, told)[0], missed) for s in self.shadows},
            health=measured.health,
            refresh_hz=1000 / measured.period_ms if measured.period_ms else None,
            decide_us=float(seen[-metrics.frames :, DECIDE_MS].mean() * 1000),
        )
        scheduler = self.lineup.scheduler(spec.arm)
        if scheduler is None or scheduler.module is None:
            return run
        decisions, state = replay(scheduler, seed, told, measured.options)
        return replace(
            run,
            replay_mismatches=int(np.count_nonzero(decisions[:-1] != told[1:, LEVEL])),
            sgd_steps=int(state.learner.counts[STEPS]) if hasattr(state, "learner") else None,
        )
