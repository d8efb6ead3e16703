"""The question of `profile`: what the levels buy, why frames are slow, and what to expect."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from harness.catalogue.apps import Subject
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.situations import Situation
from harness.core.score import WARMUP_MS, share_of_slots
from harness.judge.cells import Cell
from harness.judge.ladders import Level, ladder_findings
from harness.judge.slowest import SlowFrame
from harness.measure.job import Measured
from harness.measure.rig import open_rig
from harness.measure.survey import Survey, Visits
from harness.records.manifest import Platform, Settings
from harness.records.runs import Metrics, PageFacts
from harness.sim.fit.changes import fit_changes
from harness.sim.fit.check import Agreement, check
from harness.sim.fit.frames import Frames
from harness.sim.fit.levels import PEAK, levels_of, unsheddable_ms
from harness.sim.fit.model import FEWEST_FRAMES, fit_situation
from harness.sim.outlook import Outlook, outlooks

log = logging.getLogger(__name__)

NO_LEVELS = (
    "It has no levels to step through, since it never calls a scheduler of ours. "
    "Give it some with `tempo export`."
)
TOO_FEW = "It drew too few frames to fit a model to. Give a longer --duration, or a --script."
MISFIT = "The model does not fit the frames that it was not fitted on."


@dataclass(frozen=True)
class Fit:
    """With a reason in `no_prediction`, there is no `situation` and there are no `outlooks`."""

    levels: list[Level]
    no_prediction: str | None = None
    fixed_ms: float | None = None
    switch_ms: float | None = None
    first_use_ms: float | None = None
    apply_after_frames: int | None = None
    check: list[Agreement] = field(default_factory=list)
    situation: Situation | None = None
    outlooks: list[Outlook] = field(default_factory=list)


@dataclass(frozen=True)
class Profile:
    """`size` is what a built-in scene was scaled by, to suit this machine."""

    workload: str
    size: float
    settings: Settings
    platform: Platform
    page: PageFacts
    at_full: Metrics
    full_frames: Frames
    fit: Fit
    slowest: list[SlowFrame]
    trace: bytes
    screenshots: list[bytes]

    @property
    def bound(self) -> Literal["main", "gpu"]:
        """Only a trace tells waiting for the GPU from work, within a frame or after it."""
        if self.slowest:
            waiting_ms = sum(frame.waiting_ms for frame in self.slowest)
            return (
                "gpu" if 2 * waiting_ms > sum(frame.total_ms for frame in self.slowest) else "main"
            )
        frames = self.full_frames
        return "gpu" if 2 * frames.missed[frames.is_queued].sum() > frames.missed.sum() else "main"

    @property
    def findings(self) -> list[str]:
        return ladder_findings(self.fit.levels, self.full_frames.period_ms)

    @property
    def cells(self) -> list[Cell]:
        return self.fit.outlooks[0].cells if self.fit.outlooks else []


def profile(subject: Subject, schedulers: Sequence[Scheduler], settings: Settings) -> Profile:
    with open_rig(settings) as rig, ThreadPoolExecutor(1) as beside:
        platform = rig.platform()
        survey = Survey(subject, rig)
        visits = survey.visits()
        traced = survey.trace(visits.full)
        log.info("Taking screenshots, and predicting.")
        # No more figures are taken in the browser, so the simulator may compile and run.
        fitting = beside.submit(fit_visits, subject.name, visits, schedulers, settings)
        shots = survey.screenshots(len(visits.full.options.levels) if visits.tours else 1)
    full = visits.full
    return Profile(
        subject.name,
        survey.job.size,
        settings,
        platform,
        full.page,
        full.metrics(settings),
        _frames(full),
        fitting.result(),
        traced.frames,
        traced.trace,
        shots,
    )


def fit_visits(
    name: str, visits: Visits, schedulers: Sequence[Scheduler], settings: Settings
) -> Fit:
    """The model is first fitted without the last tour, and checked on it. Then it gets all."""
    full, tours = _frames(visits.full), [_frames(tour) for tour in visits.tours]
    scored = [np.count_nonzero(visit.times_ms >= WARMUP_MS) for visit in (full, *tours)]
    if not tours or min(scored) < FEWEST_FRAMES:
        at_full = visits.full.metrics(settings)
        peak_ms = float(np.quantile(full.cost_ms, PEAK))
        level = Level(at_full.quality or 1.0, at_full.cost_ms or 0.0, at_full.jank, peak_ms)
        return Fit([level], TOO_FEW if tours else NO_LEVELS)
    options = visits.full.options
    *fitted_on, held_out = tours
    agreements = check(
        fit_situation(name, options, full, fitted_on, fit_changes(fitted_on)), held_out
    )
    changes = fit_changes(tours)
    situation = fit_situation(name, options, full, tours, changes)
    holds = all(agreement.holds for agreement in agreements)
    expected = outlooks(situation, schedulers, 1000 / full.period_ms) if holds else []
    janks = expected[0].fixed_janks if expected else _counted_janks(tours, len(options.levels))
    levels = levels_of(situation, janks)
    fit = Fit(
        levels,
        fixed_ms=unsheddable_ms(levels),
        switch_ms=changes.change_ms,
        first_use_ms=changes.first_use_ms,
        apply_after_frames=changes.delay,
        check=agreements,
    )
    return (
        replace(fit, situation=situation, outlooks=expected)
        if holds
        else replace(fit, no_prediction=MISFIT)
    )


def _frames(visit: Measured) -> Frames:
    assert visit.period_ms
    return Frames.of(visit.logs.seen, visit.period_ms)


def _counted_janks(tours: Sequence[Frames], count: int) -> list[float]:
    levels = np.concatenate([tour.levels for tour in tours])
    missed = np.bincount(levels, np.concatenate([tour.missed for tour in tours]), count)
    frames = np.bincount(levels, minlength=count).clip(min=1)
    return [
        share_of_slots(m, n, m, vsync=True)
        for m, n in zip(missed.tolist(), frames.tolist(), strict=True)
    ]
