"""A trace's slowest frames, and where their time went."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.judge.sourcemaps import Original
from harness.judge.timeline import TICK_US, Place, Timeline, Work

MOST_FRAMES = 5
MOST_FUNCTIONS = 3
SHORTEST_MS = 0.1  # less than the profiler can tell
SETTLING_FRAMES = 2  # after the profiler's start
TICK_MS = TICK_US / 1000


@dataclass(frozen=True)
class SlowFunction:
    """`ms` is its own time and that of the built-ins it called, without layout and collection."""

    name: str
    file: str
    line: int
    ms: float


@dataclass(frozen=True)
class SlowFrame:
    """The parts add up to `total_ms`. `at_s` counts from the start of the trace."""

    at_s: float
    total_ms: float
    script_ms: float
    layout_ms: float
    paint_ms: float
    gc_ms: float
    waiting_ms: float
    other_ms: float
    functions: tuple[SlowFunction, ...]


def slowest_frames(
    timeline: Timeline,
    until_us: float,
    period_ms: float | None,
    locate: Callable[[Place], Original],
) -> list[SlowFrame]:
    """Slowest first. Without vsync there is no `period_ms`."""
    timed = [
        (_parts_ms(timeline, ticks, period_ms), ticks) for ticks in _frames(timeline, until_us)
    ]
    timed.sort(key=lambda frame: -sum(frame[0].values()))
    return [
        SlowFrame(
            at_s=round(ticks.start * TICK_MS / 1000, 3),
            total_ms=round(sum(parts_ms.values()), 2),
            script_ms=parts_ms[Work.SCRIPT],
            layout_ms=parts_ms[Work.LAYOUT],
            paint_ms=parts_ms[Work.PAINT],
            gc_ms=parts_ms[Work.GC],
            waiting_ms=parts_ms[Work.WAITING],
            other_ms=parts_ms[Work.OTHER],
            functions=_functions(timeline, ticks, locate),
        )
        for parts_ms, ticks in timed[:MOST_FRAMES]
    ]


def _frames(timeline: Timeline, until_us: float) -> list[slice]:
    """Each lasts until the next begins. Those of a page at rest are left out."""
    starts_us = timeline.times_us("BeginMainThreadFrame")
    starts_us = [us for us in starts_us if timeline.profiled_us < us < until_us][SETTLING_FRAMES:]

    def count(*names: str) -> list[int]:
        return list(np.diff(np.searchsorted(timeline.times_us(*names), starts_us)))

    # One callback and one request in each frame are the probe's.
    fired, asked = count("FireAnimationFrame"), count("RequestAnimationFrame")
    restyled = count("UpdateLayoutTree", "Paint")
    return [
        timeline.ticks(from_us, to_us)
        for i, (from_us, to_us) in enumerate(pairwise(starts_us))
        if fired[i] > 1 or asked[i] > 1 or restyled[i]
    ]


def _parts_ms(timeline: Timeline, ticks: slice, period_ms: float | None) -> dict[Work, float]:
    """An idle main thread is waiting only if a vsync passed and brought it no frame."""
    spent_ms = np.bincount(timeline.work[ticks], minlength=len(Work)) * TICK_MS
    total_ms, idle_ms = spent_ms.sum(), spent_ms[Work.IDLE]
    needed = math.ceil((total_ms - idle_ms) / period_ms) if period_ms else 0
    if period_ms is None or round(total_ms / period_ms) > needed:
        spent_ms[Work.WAITING] += idle_ms
    return {work: round(float(spent_ms[work]), 2) for work in Work if work != Work.IDLE}


def _functions(
    timeline: Timeline, ticks: slice, locate: Callable[[Place], Original]
) -> tuple[SlowFunction, ...]:
    owners = timeline.owner[ticks]
    own_ms = np.bincount(owners[owners >= 0]) * TICK_MS
    return tuple(
        SlowFunction(*locate(timeline.places[i]), round(float(own_ms[i]), 2))
        for i in np.argsort(-own_ms, kind="stable")[:MOST_FUNCTIONS]
        if own_ms[i] >= SHORTEST_MS
    )
