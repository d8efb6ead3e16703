"""A visit's frames, as the fit reads them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from harness.catalogue.level_costs import Indices
from harness.core.frame import COST_MS, INTERVAL_MS, LEVEL, Array
from harness.judge.metrics import misses

SMOOTHING_FRAMES = 5
HELD_MS = 1.5  # more than a callback's start usually wavers
QUEUE_FRAMES = 9
QUEUE_SLOWS_BY = 1.03

Mask = NDArray[np.bool_]


def windows(values: Array, width: int) -> Array:
    """For each value, the `width` values around it."""
    return sliding_window_view(np.pad(values, width // 2, mode="reflect"), width)


@dataclass(frozen=True)
class Frames:
    """Each array has a value for each frame. `levels` are those that the scheduler asked for."""

    period_ms: float
    interval_ms: Array
    cost_ms: Array
    levels: Indices
    missed: Array

    @classmethod
    def of(cls, log: Array, period_ms: float) -> "Frames":
        log = log[1:]  # no frame ends at the first row
        levels = log[:, LEVEL].astype(np.int64)
        return cls(period_ms, log[:, INTERVAL_MS], log[:, COST_MS], levels, misses(log, period_ms))

    @cached_property
    def times_ms(self) -> Array:
        return np.cumsum(self.interval_ms) - self.interval_ms

    @cached_property
    def smooth_cost_ms(self) -> Array:
        return np.asarray(np.median(windows(self.cost_ms, SMOOTHING_FRAMES), axis=1))

    @cached_property
    def unhindered_ms(self) -> Array:
        """The interval that the display and the frame's own cost explain."""
        return np.maximum(self.cost_ms, self.period_ms)

    @cached_property
    def is_held(self) -> Mask:
        """Something that the page cannot time kept the next frame waiting."""
        return self.interval_ms > self.unhindered_ms + HELD_MS

    @cached_property
    def pace_ms(self) -> Array:
        return np.asarray(windows(self.interval_ms, QUEUE_FRAMES).mean(axis=1))

    @cached_property
    def is_queued(self) -> Mask:
        """Frames are held again and again, as behind a GPU, which then sets their pace."""
        again = windows(self.is_held.astype(float), QUEUE_FRAMES).sum(axis=1) >= 2
        unhindered_ms = windows(self.unhindered_ms, QUEUE_FRAMES).mean(axis=1)
        return np.asarray(again & (self.pace_ms > QUEUE_SLOWS_BY * unhindered_ms))

    def shown(self, delay: int) -> Indices:
        """The levels that were drawn, if each applies this many frames late."""
        return np.pad(self.levels, (delay, 0), mode="edge")[: len(self.levels)]

    def settled(self, delay: int, settling: int) -> Mask:
        """Frames that no change of level has just disturbed."""
        is_change = np.diff(self.levels, prepend=self.levels[0]) != 0
        recent = np.convolve(is_change, np.ones(delay + settling))[: len(is_change)]
        return np.asarray(recent == 0)
