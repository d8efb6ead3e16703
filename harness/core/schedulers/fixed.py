"""Always the same level. At full, this is the study's B0."""

from typing import NamedTuple

from harness.core.frame import FULL, Array


class State(NamedTuple):
    level: int


def start(seed: int, level: int = FULL) -> State:
    return State(level)


def decide(state: State, frame: Array) -> int:
    return state.level
