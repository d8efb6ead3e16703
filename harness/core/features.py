"""The study's twelve features."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.frame import (
    ANIMATIONS,
    ANNOUNCED_MS,
    BUDGET_MS,
    CORES,
    HEAP_GROWTH_BYTES,
    INPUT_EVENTS,
    INTERVAL_MS,
    MISSED,
    MUTATIONS,
    SCROLL_VIEWPORTS,
    Array,
)

FEATURE_NAMES = (
    "ema_fast",
    "ema_slow",
    "variance",
    "max",
    "miss_rate",
    "gc_pressure",
    "input_activity",
    "scroll_velocity",
    "visible_animating",
    "dom_mutations",
    "workload_delta",
    "device_tier",
)
FEATURES = len(FEATURE_NAMES)
EMA_FAST = 0
EMA_SLOW = 1
VARIANCE = 2
PEAK = 3
MISS_RATE = 4
GC_PRESSURE = 5
INPUT_ACTIVITY = 6
SCROLL_VELOCITY = 7
VISIBLE_ANIMATING = 8
DOM_MUTATIONS = 9
WORKLOAD_DELTA = 10
DEVICE_TIER = 11

FAST_ALPHA = 0.3
SLOW_ALPHA = 0.05
INTERVAL_WINDOW = 8
MISS_WINDOW = 32

FRAMES_SEEN = 0
RECENT_MISSES = 1
INPUT_EMA = 2


class Features(NamedTuple):
    x: Array
    intervals_ms: Array
    misses: Array
    totals: Array


def new_features() -> Features:
    return Features(
        np.zeros(FEATURES), np.zeros(INTERVAL_WINDOW), np.zeros(MISS_WINDOW), np.zeros(3)
    )


def ema(average: float, value: float, alpha: float) -> float:
    return alpha * value + (1.0 - alpha) * average


def log_count(count: float) -> float:
    return math.log(1.0 + count) if count > 0 else 0.0


def update_features(features: Features, frame: Array) -> None:
    x = features.x
    totals = features.totals
    budget_ms = frame[BUDGET_MS]
    index = int(totals[FRAMES_SEEN])
    totals[FRAMES_SEEN] = index + 1

    x[EMA_FAST] = ema(x[EMA_FAST], frame[INTERVAL_MS] / budget_ms, FAST_ALPHA)
    x[EMA_SLOW] = ema(x[EMA_SLOW], frame[INTERVAL_MS] / budget_ms, SLOW_ALPHA)

    window = features.intervals_ms
    window[index % INTERVAL_WINDOW] = frame[INTERVAL_MS]
    filled = min(index + 1, INTERVAL_WINDOW)
    sum_ms = 0.0
    peak_ms = 0.0
    for i in range(filled):
        sum_ms += window[i]
        peak_ms = max(peak_ms, window[i])
    mean_ms = sum_ms / filled
    squares = 0.0
    for i in range(filled):
        squares += (window[i] - mean_ms) * (window[i] - mean_ms)
    x[VARIANCE] = squares / filled / (budget_ms * budget_ms)
    x[PEAK] = peak_ms / budget_ms

    missed = min(frame[MISSED], 1.0)
    totals[RECENT_MISSES] += missed - features.misses[index % MISS_WINDOW]
    features.misses[index % MISS_WINDOW] = missed
    x[MISS_RATE] = totals[RECENT_MISSES] / min(index + 1, MISS_WINDOW)

    totals[INPUT_EMA] = ema(totals[INPUT_EMA], frame[INPUT_EVENTS], FAST_ALPHA)
    x[GC_PRESSURE] = log_count(frame[HEAP_GROWTH_BYTES])
    x[INPUT_ACTIVITY] = min(totals[INPUT_EMA] / 10.0, 1.0)
    x[SCROLL_VELOCITY] = abs(frame[SCROLL_VIEWPORTS])
    x[VISIBLE_ANIMATING] = log_count(frame[ANIMATIONS])
    x[DOM_MUTATIONS] = log_count(frame[MUTATIONS])
    x[WORKLOAD_DELTA] = frame[ANNOUNCED_MS] / budget_ms
    x[DEVICE_TIER] = 0 if frame[CORES] <= 2 else 1 if frame[CORES] <= 8 else 2
