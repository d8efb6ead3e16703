"""Handles late frames that the main thread's cost does not explain.

That load shows only while it is too high, so the level steps down on lateness and up on a timer.
Frames start later and later before one is dropped, which gives a few frames' warning.
"""

from harness.core.frame import BUDGET_MS, COST_MS, DEGRADE, FULL, INTERVAL_MS, LEVEL, Array

ALLOWED = 0  # the best level allowed
HELD_MS = 1
BEHIND = 2  # lateness that has added up, in periods
EXCUSED = 3  # the lateness of a frame at degrade, which shedding cannot cure
SLOTS = 4

HOLD_MS = 420.0
SETTLE_FRAMES = 2.5  # frames already in the pipeline were drawn at the old level
TOO_FAR_BEHIND = 0.25


def best_allowed(at: Array, frame: Array) -> int:
    period_ms = frame[BUDGET_MS]
    late = min(frame[INTERVAL_MS] / period_ms - 1, 4.0) if frame[COST_MS] < period_ms else 0.0
    at[HELD_MS] += frame[INTERVAL_MS]
    if at[HELD_MS] > SETTLE_FRAMES * period_ms:
        rate = 0.1 if frame[LEVEL] == DEGRADE or late < at[EXCUSED] / 2 else 0.0
        at[EXCUSED] += rate * (max(late, 0.0) - at[EXCUSED])
        # One late frame alone is a hiccup, however late it is.
        at[BEHIND] = max(0.0, at[BEHIND] + min(late - 1.3 * at[EXCUSED] - 0.01, 0.2))
    if at[BEHIND] > TOO_FAR_BEHIND:
        at[HELD_MS] = 0 if frame[LEVEL] < DEGRADE else at[HELD_MS]
        at[ALLOWED] = min(frame[LEVEL] + 1, DEGRADE)
        at[BEHIND] = 0
    elif at[HELD_MS] > HOLD_MS and at[ALLOWED] > FULL:
        at[ALLOWED] -= 1
        at[HELD_MS] = 0
    return int(at[ALLOWED])
