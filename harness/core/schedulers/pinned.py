"""Always the same level of the app's own ladder, or its lowest if it has no such level."""

from typing import NamedTuple

from harness.core.frame import FULL, LEVELS, MOST_LEVELS, Array

ANY_LADDER = True


class State(NamedTuple):
    level: int


def start(seed: int, level: int = FULL) -> State:
    if not 0 <= level < MOST_LEVELS:
        raise ValueError(f"level must be from 0 to {MOST_LEVELS - 1}")
    return State(level)


def decide(state: State, frame: Array) -> int:
    return min(state.level, int(frame[LEVELS]) - 1)
