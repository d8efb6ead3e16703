"""An app's options, and how a scheduler is told of them.

A scheduler that sets ANY_LADDER answers with a level of the app's ladder. Any other is written for
three levels: it is told of those, and its answer becomes the nearest level that the app has.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import ModuleType
from typing import NamedTuple

import numpy as np

from harness.core.frame import (
    DEGRADE,
    LEVEL,
    LEVELS,
    MOST_LEVELS,
    MULTIPLIERS,
    REASON,
    SEAMLESS,
    SHARES,
    SIGNALS,
    TARGET_MS,
    VSYNC,
    Array,
)


@dataclass(frozen=True)
class Options:
    """The `options` of a scheduler in the page. The defaults are those of the study's runs."""

    levels: tuple[float, ...] = MULTIPLIERS
    seamless: bool = True
    target_fps: float | None = None
    vsync: bool = False

    @property
    def target_ms(self) -> float:
        return 1000 / self.target_fps if self.target_fps else 0.0


def check_levels(levels: Sequence[float]) -> None:
    falling = all(better > worse for better, worse in pairwise([*levels, 0]))
    if not (2 <= len(levels) <= MOST_LEVELS and falling and levels[0] <= 1):
        raise ValueError(
            f"levels must be 2 to {MOST_LEVELS} shares that fall from at most 1 to above 0, "
            f"not {list(levels)}"
        )


class Briefing(NamedTuple):
    shares: Array  # the app's ladder
    choices: Array  # the ladder that the scheduler chooses from
    vsync: bool
    seamless: bool
    target_ms: float
    told: Array  # what decide() gets, and may scribble on
    last_choice: Array


def takes_any_ladder(scheduler: ModuleType | None) -> bool:
    return bool(getattr(scheduler, "ANY_LADDER", False))


def new_briefing(options: Options, any_ladder: bool) -> Briefing:
    return Briefing(
        np.array(options.levels, float),
        np.array(options.levels if any_ladder else MULTIPLIERS, float),
        options.vsync,
        options.seamless,
        options.target_ms,
        np.zeros(SHARES + MOST_LEVELS),
        np.zeros(1),
    )


def translate(level: int, source: Array, target: Array) -> int:
    if len(target) == len(source) or max(len(target), len(source)) <= DEGRADE + 1:
        return min(level, len(target) - 1)
    nearest = 0
    for other in range(len(target)):
        if abs(target[other] - source[level]) < abs(target[nearest] - source[level]):
            nearest = other
    return nearest


def same_level(level: int, source: Array, target: Array) -> int:
    """Takes the place of translate() in an export that has only one ladder."""
    return level


def brief(briefing: Briefing, frame: Array) -> None:
    told = briefing.told
    for signal in range(SIGNALS):
        told[signal] = frame[signal]
    # Two choices may share a level, so the scheduler hears its own if that is what ran.
    told[LEVEL] = briefing.last_choice[0]
    if translate(int(told[LEVEL]), briefing.choices, briefing.shares) != frame[LEVEL]:
        told[LEVEL] = translate(int(frame[LEVEL]), briefing.shares, briefing.choices)
    told[VSYNC] = 1 if briefing.vsync else 0
    told[SEAMLESS] = 1 if briefing.seamless else 0
    told[TARGET_MS] = briefing.target_ms
    told[REASON] = 0
    told[LEVELS] = len(briefing.choices)
    for level in range(len(briefing.choices)):
        told[SHARES + level] = briefing.choices[level]


def accept(briefing: Briefing, choice: float) -> int:
    """The app's level for a scheduler's answer, or -1 if that is not one of its choices."""
    briefing.last_choice[0] = choice
    if not 0 <= choice < len(briefing.choices) or choice != int(choice):
        return -1
    return translate(int(choice), briefing.choices, briefing.shares)
