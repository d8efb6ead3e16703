"""Learns from each change of level: how late it applies, what it drops, and what it saves."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.forecasting.meter import MEAN_MS, SLOW_MS, Meter, clear
from harness.core.frame import COST_MS, INTERVAL_MS, MOST_LEVELS, SHARES, Array
from harness.core.scale import clamp

# Slots of Changes.now.
DELAY = 0  # frames from asking for a level until the cost has settled
TOLL = 1  # the frames that a change drops
CURRENT = 2
FORMER = 3
AGE = 4  # in frames. A change clears this slot and those that follow.
HELD_MS = 5
FORMER_MS = 6  # the cost before the change, if it was steady
JUMP_MS = 7  # the largest jump in cost since
JUMP_AGE = 8
LURCH_MS = 9  # and in the interval
CHANGE_SLOTS = 10

FIRST_DELAY = 2
START_UP = 8  # more frames go unjudged at first, as they compile shaders and fill caches
WATCHED = 8  # frames, after a change and again once it has settled
LEAST_JUMP = 0.1  # of the aim
MOST_TOLL = 5.0
STEADY = 0.2  # the cost is, if its two means differ by less than this share
LEARNING_RATE = 0.7


class Changes(NamedTuple):
    now: Array
    bias: Array  # the log of each level's true cost over its declared share


def new_changes() -> Changes:
    now = np.zeros(CHANGE_SLOTS)
    now[DELAY] = FIRST_DELAY
    now[AGE] = -START_UP
    return Changes(now, np.zeros(MOST_LEVELS))


def share_ratio(frame: Array, source: int, target: int) -> float:
    return float(frame[SHARES + target] / frame[SHARES + source])


def cost_ratio(changes: Changes, frame: Array, source: int, target: int) -> float:
    bias = changes.bias[target] - changes.bias[source]
    return share_ratio(frame, source, target) * math.exp(bias)


def begin_change(changes: Changes, stay: Array, frame: Array, level: int) -> None:
    now = changes.now
    learn_saving(changes, frame, stay[MEAN_MS])  # if the stay was too short to have done so
    now[FORMER] = now[CURRENT]
    now[CURRENT] = level
    clear(now, AGE)
    if abs(stay[MEAN_MS] - stay[SLOW_MS]) < STEADY * stay[SLOW_MS]:
        now[FORMER_MS] = stay[MEAN_MS]
    clear(stay, 0)


def watch_change(changes: Changes, meter: Meter, frame: Array, aim_ms: float) -> None:
    now = changes.now
    jump_ms = abs(frame[COST_MS] - meter.before[COST_MS])
    if jump_ms > max(now[JUMP_MS], LEAST_JUMP * aim_ms):
        now[JUMP_MS] = jump_ms
        now[JUMP_AGE] = now[AGE]
    now[LURCH_MS] = max(now[LURCH_MS], frame[INTERVAL_MS] - meter.before[INTERVAL_MS])
    if now[AGE] == WATCHED:
        now[TOLL] += (min(now[LURCH_MS] / aim_ms, MOST_TOLL) - now[TOLL]) / 2
        if now[JUMP_AGE] > 0:
            now[DELAY] = max(now[JUMP_AGE], now[DELAY] - 1)


def learn_saving(changes: Changes, frame: Array, cost_ms: float) -> None:
    """The surprise is spread over the steps of the ladder that the change crossed."""
    former = int(changes.now[FORMER])
    level = int(changes.now[CURRENT])
    expected_ms = changes.now[FORMER_MS] * cost_ratio(changes, frame, former, level)
    changes.now[FORMER_MS] = 0
    if expected_ms * cost_ms > 0:
        # A drop that seems to save more than it should has mostly met the end of a burst.
        least = 0.0 if level > former else -1.0
        surprise = LEARNING_RATE * clamp(math.log(cost_ms / expected_ms), least, 1.0)
        for other in range(MOST_LEVELS):
            changes.bias[other] += surprise * clamp((other - former) / (level - former), 0.0, 1.0)
