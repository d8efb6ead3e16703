"""From raw frames to a run's figures. Frames are an array of shape (count, SIGNALS)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.core.frame import (
    COST_MS,
    DRAW_MS,
    FULL,
    INTERVAL_MS,
    LEVEL,
    MISSED,
    MULTIPLIERS,
    STEP_MS,
    Array,
)
from harness.core.score import (
    WARMUP_FRAMES,
    WARMUP_MS,
    is_warming_up,
    share_of_slots,
    vsyncs_missed,
)
from harness.records.runs import Confusion, Metrics


def misses(frames: Array, period_ms: float | None) -> Array:
    """Per frame: 1 for jank when uncapped, or the vsyncs missed at this refresh period.

    The period is the measured one, not the scheduler's running estimate of it.
    """
    if period_ms is None:
        return frames[:, MISSED]
    steps_ms: Any = frames[:, STEP_MS]
    return np.asarray(vsyncs_missed(steps_ms, period_ms))


class Tally:
    """Takes a run in pieces, in memory that does not grow with its length."""

    def __init__(
        self,
        period_ms: float | None,
        levels: Sequence[float] = MULTIPLIERS,
        warmup_limit_ms: float = WARMUP_MS,
        seamless: bool = False,
    ) -> None:
        self.period_ms = period_ms
        self.levels = np.array(levels)
        self.warmup_limit_ms = warmup_limit_ms
        self.changes_show = period_ms is not None and not seamless
        self.warmup_ms: list[float] = []
        self.level_counts = np.zeros(len(levels))
        self.last_level = np.zeros(0, np.int8)
        self.missed = self.switches = 0
        self.elapsed_ms = self.cost_ms = self.draw_ms = 0.0
        self.intervals_us = np.zeros(0)
        self.interval_counts: Any = np.zeros(0)

    def add(self, frames: Array) -> "Tally":
        frames = self._after_warmup(frames)
        levels, intervals_ms = frames[:, LEVEL].astype(np.int8), frames[:, INTERVAL_MS].copy()
        self.switches += int(np.count_nonzero(np.diff(levels, prepend=self.last_level)))
        self.last_level = levels[-1:] if len(levels) else self.last_level
        self.level_counts += [np.count_nonzero(levels == n) for n in range(len(self.level_counts))]
        self.missed += int(misses(frames, self.period_ms).sum())
        self.elapsed_ms += intervals_ms.sum()
        self.cost_ms += frames[:, COST_MS].sum()
        self.draw_ms += frames[:, DRAW_MS].sum()
        # Whole microseconds up to 16 s are exact in float32, which sorts twice as fast.
        micros = np.rint(intervals_ms * 1000).astype(np.float32)
        values, counts = np.unique(micros, return_counts=True)
        merged = np.concatenate([self.intervals_us, values])
        self.intervals_us, slots = np.unique(merged, return_inverse=True)
        self.interval_counts = np.bincount(slots, np.concatenate([self.interval_counts, counts]))
        return self

    def _after_warmup(self, frames: Array) -> Array:
        warmup_ms = self.warmup_ms
        while len(frames) and is_warming_up(len(warmup_ms), sum(warmup_ms), self.warmup_limit_ms):
            warmup_ms.append(float(frames[0, INTERVAL_MS]))
            frames = frames[1:]
        return frames

    def metrics(self) -> Metrics:
        count, vsync = int(self.level_counts.sum()), self.period_ms is not None
        ranks = np.searchsorted(
            np.cumsum(self.interval_counts), [0.95 * count, 0.99 * count, count]
        )
        p95_ms, p99_ms, longest_ms = (self.intervals_us[ranks] / 1000).tolist()
        visible_changes = self.switches if self.changes_show else 0
        return Metrics(
            frames=count,
            jank=share_of_slots(self.missed, count, self.missed, vsync),
            mean_dt_ms=float(self.elapsed_ms / count),
            p95_ms=p95_ms,
            p99_ms=p99_ms,
            quality=float(self.level_counts @ self.levels / count),
            missed=self.missed,
            switches_per_s=float(self.switches * 1000 / self.elapsed_ms) if self.switches else 0.0,
            longest_stall_ms=longest_ms,
            overhead_ms=float((self.cost_ms - self.draw_ms) / count),
            cost_ms=float(self.cost_ms / count),
            warmup_stall_ms=max(self.warmup_ms),
            flicker=share_of_slots(visible_changes, count, self.missed, vsync),
        )


def confusion(decisions: Array, missed: Array) -> Confusion:
    """Any level but full predicts a miss, and is scored against the frame that follows it."""
    predicted = decisions[WARMUP_FRAMES - 1 : -1] != FULL
    happened = missed[WARMUP_FRAMES:] > 0
    tn, fn, fp, tp = np.bincount(2 * predicted + happened, minlength=4).tolist()
    return Confusion(tp, fp, tn, fn)
