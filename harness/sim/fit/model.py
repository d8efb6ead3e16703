"""A situation that behaves as the measured frames did."""

from collections.abc import Sequence

import numpy as np

from harness.catalogue.level_costs import FLOOR_MS
from harness.catalogue.situations import LONGEST_MS, Clock, Events, Situation
from harness.core.frame import Array
from harness.core.ladder import Options
from harness.core.score import WARMUP_MS
from harness.sim.fit.changes import SETTLING_FRAMES, Changes
from harness.sim.fit.frames import Frames
from harness.sim.fit.stages import fit_gpu, fit_main

STALL_PERIODS = 0.3  # a frame that costs this much more than those around it has stalled
TASK_PERIODS = 0.5
MOST_NOISE = 0.5
FEWEST_FRAMES = 20  # in each visit, after the warm-up


def fit_situation(
    name: str, options: Options, full: Frames, tours: Sequence[Frames], changes: Changes
) -> Situation:
    """The load over time is that of the visit at `full`. The `tours` give what levels do to it."""
    delay, period_ms = changes.delay or 0, full.period_ms
    seconds = round(float(full.interval_ms.sum()) / 1000, 1)
    stalls_ms, tasks_ms, spreads = [], [], []
    for visit in (full, *tours):
        # A change's own cost is counted apart, and a start has stalls that do not come again.
        counts = visit.settled(delay, SETTLING_FRAMES) & (visit.times_ms >= WARMUP_MS)
        stalls_ms.append((visit.cost_ms - visit.smooth_cost_ms)[counts])
        is_task = ~visit.is_queued & (
            visit.interval_ms > visit.unhindered_ms + TASK_PERIODS * period_ms
        )
        tasks_ms.append(np.where(is_task, visit.interval_ms - visit.cost_ms, 0)[counts])
        spreads.append(
            np.log((visit.cost_ms + FLOOR_MS) / (visit.smooth_cost_ms + FLOOR_MS))[counts]
        )
    extra_ms, spread = np.concatenate(stalls_ms), np.concatenate(spreads)
    is_stall = extra_ms > STALL_PERIODS * period_ms
    is_coarse = bool((abs(full.cost_ms - full.cost_ms.round()) < 1e-3).all())
    return Situation(
        name,
        seconds,
        min(WARMUP_MS / 1000, seconds / 2),
        options.levels,
        options.seamless,
        options.target_fps,
        hz=round(1000 / period_ms, 2),
        main=fit_main(full, tours, options.levels, changes),
        gpu=fit_gpu(full, tours, options.levels, delay),
        noise=round(min(float(spread[~is_stall].std()), MOST_NOISE), 3),
        apply_after_frames=delay,
        first_use_ms=round(changes.first_use_ms, 1),
        clock=Clock(tick_ms=1.0 if is_coarse else 0.0),
        stalls=_events(np.where(is_stall, extra_ms, 0)),
        tasks=_events(np.concatenate(tasks_ms)),
    )


def _events(each_frame_ms: Array) -> Events:
    """As often as they came, with their mean and, as far as it can be had, their spread."""
    lasted_ms = each_frame_ms[each_frame_ms > 0].clip(max=LONGEST_MS)
    if len(lasted_ms) == 0:
        return Events()
    mean_ms = float(lasted_ms.mean())
    reach_ms = float(min(np.sqrt(3) * lasted_ms.std(), mean_ms - lasted_ms.min()))
    span_ms = round(mean_ms - reach_ms, 1), round(mean_ms + reach_ms, 1)
    return Events(span_ms, chance=round(len(lasted_ms) / len(each_frame_ms), 4))
