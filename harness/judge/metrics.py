"""From raw frames to a run's figures. Frames are an array of shape (count, SIGNALS)."""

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
from harness.records.runs import WARMUP_FRAMES, Confusion, Metrics


def misses(frames: Array, period_ms: float | None) -> Array:
    """Per frame: 1 for jank when uncapped, or the vsyncs missed at this refresh period.

    The period is the measured one, not the scheduler's running estimate of it.
    """
    if period_ms is None:
        return frames[:, MISSED]
    return np.asarray(np.maximum(np.rint(frames[:, STEP_MS] / period_ms) - 1, 0))


class Tally:
    """Takes a run in pieces, in memory that does not grow with its length."""

    def __init__(
        self, period_ms: float | None, multipliers: tuple[float, ...] = MULTIPLIERS
    ) -> None:
        self.period_ms = period_ms
        self.multipliers = np.array(multipliers)
        self.to_skip = WARMUP_FRAMES
        self.level_counts = np.zeros(len(multipliers))
        self.last_level = np.zeros(0, np.int8)
        self.missed = self.switches = 0
        self.elapsed_ms = self.overhead_ms = 0.0
        self.intervals_us = np.zeros(0)
        self.interval_counts: Any = np.zeros(0)

    def add(self, frames: Array) -> "Tally":
        frames, self.to_skip = frames[self.to_skip :], max(0, self.to_skip - len(frames))
        levels, intervals_ms = frames[:, LEVEL].astype(np.int8), frames[:, INTERVAL_MS].copy()
        self.switches += int(np.count_nonzero(np.diff(levels, prepend=self.last_level)))
        self.last_level = levels[-1:] if len(levels) else self.last_level
        self.level_counts += [np.count_nonzero(levels == n) for n in range(len(self.level_counts))]
        self.missed += int(misses(frames, self.period_ms).sum())
        self.elapsed_ms += intervals_ms.sum()
        self.overhead_ms += (frames[:, COST_MS] - frames[:, DRAW_MS]).sum()
        # Whole microseconds up to 16 s are exact in float32, which sorts twice as fast.
        micros = np.rint(intervals_ms * 1000).astype(np.float32)
        values, counts = np.unique(micros, return_counts=True)
        merged = np.concatenate([self.intervals_us, values])
        self.intervals_us, slots = np.unique(merged, return_inverse=True)
        self.interval_counts = np.bincount(slots, np.concatenate([self.interval_counts, counts]))
        return self

    def metrics(self) -> Metrics:
        count = int(self.level_counts.sum())
        ranks = np.searchsorted(
            np.cumsum(self.interval_counts), [0.95 * count, 0.99 * count, count]
        )
        p95_ms, p99_ms, longest_ms = (self.intervals_us[ranks] / 1000).tolist()
        slots = count if self.period_ms is None else count + self.missed
        return Metrics(
            frames=count,
            jank=self.missed / slots,
            mean_dt_ms=float(self.elapsed_ms / count),
            p95_ms=p95_ms,
            p99_ms=p99_ms,
            quality=float(self.level_counts @ self.multipliers / count),
            missed=self.missed,
            switches_per_s=float(self.switches * 1000 / self.elapsed_ms) if self.switches else 0.0,
            longest_stall_ms=longest_ms,
            overhead_ms=float(self.overhead_ms / count),
        )


def confusion(decisions: Array, missed: Array) -> Confusion:
    """Any level but full predicts a miss, and is scored against the frame that follows it."""
    predicted = decisions[WARMUP_FRAMES - 1 : -1] != FULL
    happened = missed[WARMUP_FRAMES:] > 0
    tn, fn, fp, tp = np.bincount(2 * predicted + happened, minlength=4).tolist()
    return Confusion(tp, fp, tn, fn)
