"""Feeds logged frames back through the core, which then sees exactly what the page saw."""

from typing import Any

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.compiler.native import compiled
from harness.core.features import FEATURES, new_features
from harness.core.frame import SIGNALS, Array
from harness.core.ladder import Options, new_briefing, takes_any_ladder
from harness.sim.binding import bound
from harness.sim.kernels import replay_features, replay_frames


def replay(
    scheduler: Scheduler, seed: int, frames: Array, options: Options | None = None
) -> tuple[Array, Any]:
    """The level that the scheduler chooses on each frame (-1 if none), and its state at the end."""
    state, decisions = scheduler.start(seed), np.zeros(len(frames))
    briefing = new_briefing(options or Options(), takes_any_ladder(scheduler.module))
    bound(replay_frames, scheduler)(state, briefing, frames.flatten(), np.zeros(SIGNALS), decisions)
    return decisions, state


def features_of(frames: Array) -> Array:
    """Shape (frames, FEATURES)."""
    out = np.zeros((len(frames), FEATURES))
    compiled(replay_features)(new_features(), frames.flatten(), np.zeros(SIGNALS), out.ravel())
    return out
