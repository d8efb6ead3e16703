"""Handles late frames that the main thread's cost does not explain.

That load shows only while it is too high, so the level steps down on lateness and up after a trial.
Frames start later and later before one is dropped, so a trial of a single frame drops none.
"""

from harness.core.frame import BUDGET_MS, COST_MS, DEGRADE, FULL, INTERVAL_MS, LEVEL, Array

ALLOWED = 0  # the best level allowed
HELD_MS = 1
BEHIND = 2  # lateness that has added up, in periods
EXCUSED = 3  # the lateness of a frame at degrade, which shedding cannot cure
TRIAL = 4  # frames until a trial has passed
SLOTS = 5

HOLD_MS = 340.0
SETTLE_FRAMES = 3  # frames already in the pipeline were drawn at the old level
TOO_FAR_BEHIND = 0.25


def best_allowed(at: Array, frame: Array) -> int:
    period_ms = frame[BUDGET_MS]
    late = min(frame[INTERVAL_MS] / period_ms - 1, 4.0) if frame[COST_MS] < period_ms else 0.0
    at[HELD_MS] += frame[INTERVAL_MS]
    if at[TRIAL] > 0:
        at[TRIAL] -= 1
        if late > 0.1 + 3 * at[EXCUSED]:
            at[TRIAL] = 0
            at[HELD_MS] = 0
        elif at[TRIAL] == 0:
            at[ALLOWED] -= 1
            at[HELD_MS] = SETTLE_FRAMES * period_ms
            at[BEHIND] = TOO_FAR_BEHIND / 2
    elif at[HELD_MS] > SETTLE_FRAMES * period_ms:
        rate = 0.15 if frame[LEVEL] == DEGRADE or late < at[EXCUSED] / 2 else 0.0
        at[EXCUSED] += rate * (max(late, 0.0) - at[EXCUSED])
        # One late frame alone is a hiccup, however late it is.
        at[BEHIND] = max(0.0, at[BEHIND] + min(late - 1.3 * at[EXCUSED] - 0.01, 0.2))
        if at[BEHIND] > TOO_FAR_BEHIND:
            at[HELD_MS] = 0 if frame[LEVEL] < DEGRADE else at[HELD_MS]
            at[ALLOWED] = min(frame[LEVEL] + 1, DEGRADE)
            at[BEHIND] = 0
        elif at[HELD_MS] > HOLD_MS and at[ALLOWED] > FULL:
            at[TRIAL] = SETTLE_FRAMES
            return int(at[ALLOWED] - 1)
    return int(at[ALLOWED])
