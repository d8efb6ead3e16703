"""The visits that `profile` makes to a page."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from harness.catalogue.apps import Subject
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.workloads import Workload
from harness.core.frame import INTERVAL_MS
from harness.core.schedulers import tour
from harness.measure.attempts import trial
from harness.measure.job import Job, Measured, make_job
from harness.measure.launchers.driven import Driven
from harness.measure.rig import Rig
from harness.measure.sizing import fit_size
from harness.measure.targets import scheduler_target
from harness.measure.tracing import Traced, trace_slowest
from harness.records.runs import BASE_SEED, seed_for

log = logging.getLogger(__name__)

TOURS = 2
TOUR = Scheduler("the tour of levels", tour)
SLOWEST = 5
TRACE_BEYOND_S = 1.0
POSE_S = 0.15  # for a level to apply


@dataclass(frozen=True)
class Visits:
    """A page that has no scheduler of ours has no levels to tour."""

    full: Measured
    tours: list[Measured]


class Survey:
    """Every visit has the same seed, so that a seeded load repeats."""

    def __init__(self, subject: Subject, rig: Rig) -> None:
        self.rig = rig
        self.job = make_job(find_scheduler("fixed"), subject, BASE_SEED, rig.settings)
        if isinstance(subject, Workload) and subject.sized_as:
            size = subject.size or fit_size(subject.sized_as, rig.settings, rig)
            self.job = replace(self.job, size=size)

    def visits(self) -> Visits:
        log.info("Measuring at full quality.")
        full = trial(replace(self.job, may_ignore_scheduler=True), self.rig)
        if full.page.quality_from != "levels":
            self.job = replace(self.job, scheduler=None)
            return Visits(full, [])
        log.info("Stepping through its %d levels.", len(full.options.levels))
        jobs = [self._under(TOUR, seed_for(rep)) for rep in range(TOURS)]
        return Visits(full, [trial(job, self.rig) for job in jobs])

    def trace(self, full: Measured) -> Traced:
        """It lasts until just after the slowest frames of the visit at full."""
        log.info("Tracing the slowest frames.")
        intervals_ms = full.logs.seen[:, INTERVAL_MS]
        last_s = np.cumsum(intervals_ms)[np.argsort(intervals_ms)[-SLOWEST:]].max() / 1000
        drawing = 1 - full.page.resting  # rest is not in the log
        duration_s = min(float(last_s) / drawing + TRACE_BEYOND_S, self.job.settings.duration_s)
        settings = replace(self.job.settings, duration_s=duration_s)
        return trace_slowest(replace(self.job, settings=settings), self.rig)

    def screenshots(self, levels: int) -> list[bytes]:
        """Of each level, at the same moment of the animation. They take no figure."""
        if not isinstance(self.rig.launcher, Driven):
            return []
        settings = replace(self.job.settings, duration_s=POSE_S, warmup_ms=1.0, allow_busy=True)
        shots = []
        for level in range(levels):
            job = self._under(find_scheduler(f"fixed:level={level}")) if levels > 1 else self.job
            shots.append(
                trial(replace(job, settings=settings, screenshot=True), self.rig).screenshot
            )
        return [shot for shot in shots if shot]

    def _under(self, scheduler: Scheduler, seed: int = BASE_SEED) -> Job:
        return replace(self.job, scheduler=scheduler_target(scheduler, seed))
