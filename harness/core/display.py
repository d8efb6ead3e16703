"""The deadline of a frame and whether it was met: on a fixed budget, or on a display's vsync."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.frame import (
    BUDGET_MS,
    COST_MS,
    DEADLINE_MS,
    INTERVAL_MS,
    JANK_TOLERANCE_MS,
    LAG_MS,
    MISSED,
    SLACK_MS,
    STEP_MS,
    Array,
)

PERIOD_MS = 0
FASTER_FRAMES = 1
SLOWER_FRAMES = 2
CANDIDATE_MS = 3

FRAMES_TO_SPEED_UP = 3
# Long enough for a scheduler to try every level first: a page that the compositor holds at
# half rate looks just like a 30 Hz display until it sheds work.
FRAMES_TO_SLOW_DOWN = 12
SHORTEST_PERIOD_MS = 1.9
LONGEST_PERIOD_MS = 43.0
PAUSE_MS = 250.0


class Display(NamedTuple):
    vsync: bool
    target_ms: float
    track: Array


def new_display(vsync: bool, period_ms: float, target_ms: float = 0.0) -> Display:
    """On vsync, the period is only a first guess."""
    return Display(vsync, target_ms, np.array([period_ms, 0.0, 0.0, 0.0]))


def follow_refresh_rate(track: Array, frame: Array) -> None:
    step_ms = frame[STEP_MS]
    period_ms = track[PERIOD_MS]
    if step_ms < SHORTEST_PERIOD_MS:
        return
    if step_ms < 0.88 * period_ms:
        track[SLOWER_FRAMES] = 0
        track[FASTER_FRAMES] += 1
        if track[FASTER_FRAMES] >= FRAMES_TO_SPEED_UP:
            track[PERIOD_MS] = step_ms
            track[FASTER_FRAMES] = 0
        return
    track[FASTER_FRAMES] = 0
    if step_ms < 1.12 * period_ms:
        track[PERIOD_MS] += 0.1 * (step_ms - period_ms)
        track[SLOWER_FRAMES] = 0
        return
    # A slower display shows as steady steps that are longer than the frame's cost explains.
    explained_ms = (math.floor(frame[COST_MS] / period_ms) + 1.12) * period_ms
    steady = abs(step_ms - track[CANDIDATE_MS]) < 0.12 * step_ms
    track[CANDIDATE_MS] = step_ms
    if steady and explained_ms < step_ms and step_ms < LONGEST_PERIOD_MS:
        track[SLOWER_FRAMES] += 1
    else:
        track[SLOWER_FRAMES] = 0
    if track[SLOWER_FRAMES] >= FRAMES_TO_SLOW_DOWN:
        track[PERIOD_MS] = step_ms
        track[SLOWER_FRAMES] = 0


def judge(display: Display, frame: Array) -> None:
    """Fill in the frame's budget, deadline and misses from its timings."""
    if display.vsync:
        follow_refresh_rate(display.track, frame)
    budget_ms = max(display.track[PERIOD_MS], display.target_ms)
    frame[BUDGET_MS] = budget_ms
    if display.vsync:
        frame[DEADLINE_MS] = budget_ms
        frame[SLACK_MS] = max(0.0, budget_ms - frame[LAG_MS])
        frame[MISSED] = max(0, math.floor(frame[STEP_MS] / budget_ms - 0.5))
        if frame[STEP_MS] - frame[COST_MS] > PAUSE_MS:
            frame[MISSED] = 0  # a hidden tab, not a slow frame
    else:
        frame[DEADLINE_MS] = budget_ms + JANK_TOLERANCE_MS
        frame[MISSED] = 1 if frame[INTERVAL_MS] > frame[DEADLINE_MS] else 0
