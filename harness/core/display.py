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

# Slots of Display.track.
PERIOD_MS = 0
FILLED = 1
BUSY_MS = 2  # the cost of the block's frames
SLOWER_BLOCKS = 3

BLOCK = 12  # the period is judged on this many steps at a time
# Long enough for a scheduler to try shedding first: a page that the GPU holds at half rate looks
# just like a 30 Hz display until it does.
BLOCKS_TO_SLOW_DOWN = 4
SAME_RATE = 1.12
SHORTEST_PERIOD_MS = 1.9
LONGEST_PERIOD_MS = 43.0
PAUSE_MS = 250.0
# How far a step may be off the grid: by a 1 ms clock's rounding, or by a fine one's.
COARSE_MS = 1.05
FINE_MS = 0.15
# Lateness adds up until it is nearly a period, and meanwhile fades, as an error in the period must.
NEARLY = 0.75
FADE = 0.95


class Display(NamedTuple):
    vsync: bool
    target_ms: float
    track: Array
    steps_ms: Array
    behind: Array


def new_display(vsync: bool, period_ms: float, target_ms: float = 0.0) -> Display:
    """On vsync, the period is only a first guess."""
    return Display(vsync, target_ms, np.array([period_ms, 0, 0, 0]), np.zeros(BLOCK), np.zeros(1))


def count_missed(behind: Array, periods: float) -> int:
    """A step's remainder carries over, so that jitter cancels and steady lateness counts."""
    late = FADE * behind[0] + periods - 1
    missed = max(0, math.floor(late + 1 - NEARLY))
    behind[0] = max(late - missed, -0.5)
    return missed


def period_of(steps_ms: Array) -> float:
    """The grid that the steps lie on, or else their mean."""
    total_ms = 0.0
    shortest_ms = math.inf
    second_ms = math.inf  # one short step may be a glitch
    for i in range(BLOCK):
        total_ms += steps_ms[i]
        second_ms = min(second_ms, max(shortest_ms, steps_ms[i]))
        shortest_ms = min(shortest_ms, steps_ms[i])
    # Under overload, even the shortest steps may span several vsyncs.
    for span in range(1, 5):
        vsyncs = 0
        for j in range(BLOCK):
            vsyncs += math.floor(steps_ms[j] * span / second_ms + 0.5)
        grid_ms = total_ms / vsyncs
        off_ms = 0.0
        for k in range(BLOCK):
            off_ms = max(off_ms, abs((steps_ms[k] + grid_ms / 2) % grid_ms - grid_ms / 2))
        if off_ms < (min(COARSE_MS, grid_ms / 4) if span == 1 else FINE_MS) and grid_ms > 2 * span:
            return grid_ms
    return total_ms / BLOCK


def follow_refresh_rate(display: Display, frame: Array) -> None:
    track = display.track
    display.steps_ms[int(track[FILLED])] = frame[STEP_MS]
    track[FILLED] = (track[FILLED] + 1) % BLOCK
    track[BUSY_MS] += frame[COST_MS]
    if track[FILLED] > 0:
        return
    period_ms = track[PERIOD_MS]
    seen_ms = period_of(display.steps_ms)
    # Steps that the frames' own cost explains are no sign of a slower display.
    busy = math.floor(SAME_RATE * track[BUSY_MS] / BLOCK / period_ms)
    slower = (busy + SAME_RATE) * period_ms < seen_ms < LONGEST_PERIOD_MS
    track[BUSY_MS] = 0
    track[SLOWER_BLOCKS] = track[SLOWER_BLOCKS] + 1 if slower else 0
    if seen_ms * SAME_RATE < period_ms or track[SLOWER_BLOCKS] >= BLOCKS_TO_SLOW_DOWN:
        track[PERIOD_MS] = seen_ms
    elif seen_ms < (period_ms if busy > 0 else SAME_RATE * period_ms):
        track[PERIOD_MS] += (seen_ms - period_ms) / 4


def judge(display: Display, frame: Array) -> None:
    """Fill in the frame's budget, deadline and misses from its timings."""
    # A long gap that the frame's cost does not explain is a hidden tab, or a page at rest.
    counts = frame[STEP_MS] > SHORTEST_PERIOD_MS and frame[STEP_MS] - frame[COST_MS] < PAUSE_MS
    if display.vsync and counts:
        follow_refresh_rate(display, frame)
    budget_ms = max(display.track[PERIOD_MS], display.target_ms)
    frame[BUDGET_MS] = budget_ms
    if display.vsync:
        frame[DEADLINE_MS] = budget_ms
        frame[SLACK_MS] = max(0.0, budget_ms - frame[LAG_MS])
        frame[MISSED] = count_missed(display.behind, frame[STEP_MS] / budget_ms) if counts else 0
    else:
        frame[DEADLINE_MS] = budget_ms + JANK_TOLERANCE_MS
        frame[MISSED] = 1 if frame[INTERVAL_MS] > frame[DEADLINE_MS] else 0
