"""Visits every level in turn, in a random order, whatever the load. `profile` measures with it."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import LEVEL, LEVELS, MOST_LEVELS, STEP_MS, Array
from harness.core.rng import seeded, uniform

ANY_LADDER = True

FIRST_STAY_MS = 700.0  # outlasts the warm-up
SHORTEST_STAY_MS = 250.0
STAY_SPREAD_MS = 200.0  # so that the stays keep step with no cycle of the load
FEWEST_FRAMES = 12

# Slots of State.stay.
LEFT_MS = 0
FRAMES = 1


class State(NamedTuple):
    visits: Array
    stay: Array
    rng: Array


def start(seed: int) -> State:
    return State(np.zeros(MOST_LEVELS), np.array([FIRST_STAY_MS, 0.0]), seeded(seed))


def least_visited(state: State, levels: int, leaving: int) -> int:
    chosen = leaving
    fewest = 0.0
    for level in range(levels):
        visits = state.visits[level] + uniform(state.rng)
        if level != leaving and (chosen == leaving or visits < fewest):
            chosen = level
            fewest = visits
    return chosen


def decide(state: State, frame: Array) -> int:
    level = int(frame[LEVEL])
    state.stay[LEFT_MS] -= frame[STEP_MS]
    state.stay[FRAMES] += 1
    if state.stay[LEFT_MS] > 0 or state.stay[FRAMES] < FEWEST_FRAMES:
        return level
    state.stay[LEFT_MS] = SHORTEST_STAY_MS + STAY_SPREAD_MS * uniform(state.rng)
    state.stay[FRAMES] = 0
    level = least_visited(state, int(frame[LEVELS]), level)
    state.visits[level] += 1
    return level
