"""Plays a scheduler in a situation, and scores what a viewer saw."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.situations import Situation
from harness.catalogue.workloads import Workload
from harness.core.curve import Curve
from harness.core.frame import Array
from harness.core.score import QUALITY_WEIGHT, loss, share_of_slots
from harness.errors import InputError
from harness.records.runs import BASE_SEED
from harness.sim.engine import CHUNK_FRAMES, Conditions, Simulation, new_showing
from harness.sim.kernels import TRUE_LEVEL, TRUE_MISSED, TRUE_TIME_MS

BLIP_MS = 250.0
NO_WORK = Workload("none", recording_ms=np.zeros(1))


@dataclass(frozen=True)
class Score:
    """Over the frames after the warm-up. Jank is the share of the wanted frames that were missed.

    A blip is a level that was held for under 250 ms.
    """

    frames: int
    missed: int
    jank: float
    quality: float
    changes_per_min: float
    blips_per_min: float
    loss: float


@dataclass(frozen=True)
class Playback:
    """`frames` is the page's log, of shape (count, SIGNALS). The other arrays are the truth."""

    situation: Situation
    frames: Array
    times_ms: Array
    levels: Array  # that each frame was drawn at
    missed: Array  # just after each frame
    state: Any  # the scheduler's, at the end

    def score(self) -> Score:
        situation = self.situation
        scored = self.times_ms >= 1000 * situation.warmup_s
        if not scored.any():
            raise InputError(f"{situation.name} draws no frame after its warm-up; make it longer")
        changed = np.diff(self.levels, prepend=self.levels[0]) != 0
        changes = int(np.count_nonzero(changed & scored))
        blips = int(np.count_nonzero(np.diff(self.times_ms[changed & scored]) < BLIP_MS))
        frames, missed = int(np.count_nonzero(scored)), int(self.missed[scored].sum())
        quality = float(np.take(situation.levels, self.levels[scored].astype(int)).mean())
        minutes = (situation.seconds - situation.warmup_s) / 60
        visible = 0 if situation.seamless else changes
        jank, flicker = (share_of_slots(count, frames, missed, True) for count in (missed, visible))
        lost = loss(jank, flicker, quality, QUALITY_WEIGHT)
        return Score(frames, missed, jank, quality, changes / minutes, blips / minutes, lost)


def play(
    scheduler: Scheduler, situation: Situation, seed: int = BASE_SEED, plan: Curve | None = None
) -> Playback:
    """`plan` is for harness.sim.oracle: levels over time, which overrule the scheduler."""
    showing = new_showing(situation, seed, situation.seconds, plan)
    run = Simulation(scheduler, NO_WORK, Conditions(), seed, (showing, situation.options))
    logs, truths = [], []
    while len(log := run.advance(CHUNK_FRAMES)):
        logs.append(log)
        truths.append(run.truth)
    truth = np.concatenate(truths)
    columns = truth[:, TRUE_TIME_MS], truth[:, TRUE_LEVEL], truth[:, TRUE_MISSED]
    return Playback(situation, np.concatenate(logs), *columns, run.state)
