"""Measures one stay at a level: the main thread's cost, and how late the frames are."""

from typing import NamedTuple

import numpy as np

from harness.core.display import count_missed
from harness.core.forecasting.tuning import Tuning
from harness.core.frame import COST_MS, INTERVAL_MS, SEAMLESS, STEP_MS, Array
from harness.core.scale import clamp

# Slots of Meter.stay, which a change of level clears.
FRAMES = 0
MEAN_MS = 1  # the cost of late
SLOW_MS = 2  # the same over a longer time, so a rising cost is ahead of it
HICCUPS = 3  # a count that fades
STRAIN = 4  # the main thread's backlog, in aims
DEBT = 5  # late frames, less those forgiven
RUN_FRAMES = 6  # a run is the frames since there was neither strain nor debt
RUN_MS = 7
RUN_MISSED = 8
STAY_SLOTS = 9

MEAN_OVER_MS = 120.0
SLOW_OVER_MS = 500.0
MOST_RISE = 0.3  # that is carried forward, since a jump is no trend
SPIKE = 1.5  # a cost counts as at most this many times the one before
STRAIN_A_FRAME = 0.2  # at most, so that overload takes several frames however long they are
# Overload makes frames alike. One that is this many aims longer than the last is a hiccup: a
# stall, another task, or an app that waits for the pointer. It counts as part of a late frame.
HICCUP_ABOVE = 1.3
HICCUP = 0.15
HICCUPS_OVER = 100  # frames
ROUGH = 1.2  # two hiccups of late


class Meter(NamedTuple):
    stay: Array
    before: Array  # the signals of the frame before, up to its cost
    behind: Array


def new_meter() -> Meter:
    return Meter(np.zeros(STAY_SLOTS), np.zeros(COST_MS + 1), np.zeros(1))


def clear(slots: Array, first: int) -> None:
    for slot in range(first, len(slots)):
        slots[slot] = 0


def measure_cost(meter: Meter, tuning: Tuning, frame: Array, aim_ms: float) -> None:
    stay = meter.stay
    stay[FRAMES] += 1
    if frame[SEAMLESS] > 0:
        return  # the exact rule looks after the main thread
    cost_ms = min(frame[COST_MS], SPIKE * max(meter.before[COST_MS], stay[MEAN_MS]))
    step_ms = min(frame[STEP_MS], MEAN_OVER_MS / 2)
    stay[MEAN_MS] += max(1 / stay[FRAMES], step_ms / MEAN_OVER_MS) * (cost_ms - stay[MEAN_MS])
    stay[SLOW_MS] += max(1 / stay[FRAMES], step_ms / SLOW_OVER_MS) * (cost_ms - stay[SLOW_MS])
    strain = min(cost_ms / aim_ms - tuning.strain_above, STRAIN_A_FRAME)
    stay[STRAIN] = max(0.0, stay[STRAIN] + strain)


def measure_pace(meter: Meter, frame: Array, aim_ms: float, forgiven: float) -> None:
    stay = meter.stay
    if stay[DEBT] + stay[STRAIN] == 0:
        clear(stay, RUN_FRAMES)
    missed = float(count_missed(meter.behind, frame[STEP_MS] / aim_ms))
    if frame[INTERVAL_MS] > max(meter.before[INTERVAL_MS], aim_ms) + HICCUP_ABOVE * aim_ms:
        missed = HICCUP
        stay[HICCUPS] += 1
    stay[HICCUPS] *= 1 - 1 / HICCUPS_OVER
    stay[DEBT] = max(0.0, stay[DEBT] + min(missed, 1.0) - forgiven)
    stay[RUN_FRAMES] += 1
    stay[RUN_MS] += frame[STEP_MS]
    stay[RUN_MISSED] += missed


def is_rough(stay: Array) -> bool:
    return float(stay[HICCUPS]) > ROUGH


def coming_cost_ms(stay: Array, tuning: Tuning) -> float:
    rise_ms = tuning.lead * (stay[MEAN_MS] - stay[SLOW_MS])
    return float(stay[MEAN_MS] + clamp(rise_ms, 0.0, MOST_RISE * stay[MEAN_MS]))
