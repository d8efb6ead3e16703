"""How late a change of level applies, and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from harness.catalogue.level_costs import FLOOR_MS, SIDE_FRAMES, stays
from harness.core.frame import Array
from harness.core.schedulers.tour import FEWEST_FRAMES
from harness.sim.fit.frames import Frames

SETTLING_FRAMES = 3  # those that a change may slow
LONGEST_DELAY = FEWEST_FRAMES - SIDE_FRAMES - SETTLING_FRAMES
CLEAR_STEP = 0.1  # of a frame's cost
FEWEST_CHANGES = 3


@dataclass(frozen=True)
class Changes:
    """`delay` is None if no change showed on the main thread."""

    delay: int | None
    change_ms: float
    first_use_ms: float


@dataclass(frozen=True)
class _Change:
    """`cost_ms` and `spent_ms` start at the frame that asked for it."""

    is_down: bool
    is_first_use: bool
    is_queued: bool
    before_ms: float
    cost_ms: Array
    spent_ms: Array  # with any wait for the next frame, since the app may do the work in a task

    def extra_ms(self, delay: int) -> float:
        settled = delay + SETTLING_FRAMES
        after_ms = np.median(self.cost_ms[settled : settled + SIDE_FRAMES])
        spent_ms = self.cost_ms if self.is_queued else self.spent_ms
        waited_ms = (spent_ms - self.cost_ms)[:delay].sum()
        return float(waited_ms + (spent_ms[delay:settled] - after_ms).sum())


def fit_changes(tours: Sequence[Frames]) -> Changes:
    found = [change for tour in tours for change in _changes(tour)]
    if len(found) < FEWEST_CHANGES:
        return Changes(None, 0.0, 0.0)
    delay = _delay_of_step(found)
    if delay is None:
        delay = _delay_of_spike(found)
    extra_ms = np.array([change.extra_ms(delay or 0) for change in found])
    is_first = np.array([change.is_first_use for change in found])
    change_ms = max(0.0, float(np.median(extra_ms if is_first.all() else extra_ms[~is_first])))
    first_use_ms = float(np.median(extra_ms[is_first])) - change_ms if is_first.any() else 0.0
    # A few first uses give a rough figure, so only one that would drop a frame counts.
    return Changes(delay, change_ms, first_use_ms if first_use_ms > tours[0].period_ms else 0.0)


def _changes(tour: Frames) -> list[_Change]:
    spent_ms = np.where(tour.is_held, tour.interval_ms, tour.cost_ms)
    found, used = [], {0}
    for old, new in pairwise(stays(tour.levels)):
        before, after, level = old[-SIDE_FRAMES:], new[:FEWEST_FRAMES], int(tour.levels[new[0]])
        if len(after) == FEWEST_FRAMES:
            change = _Change(
                is_down=level > tour.levels[old[0]],
                is_first_use=level not in used,
                is_queued=bool(tour.is_queued[[before[0], after[-1]]].any()),
                before_ms=float(np.median(tour.cost_ms[before])),
                cost_ms=tour.cost_ms[after],
                spent_ms=spent_ms[after],
            )
            found.append(change)
        used.add(level)
    return found


def _delay_of_step(found: list[_Change]) -> int | None:
    """The first frame at which changes up and changes down have parted by half of their way.

    A change's own cost is in both, and so cancels.
    """
    parted_ms = np.zeros(FEWEST_FRAMES)
    for is_down, sign in ((True, -1), (False, 1)):
        rises_ms = [c.cost_ms - c.before_ms for c in found if c.is_down == is_down]
        if not rises_ms:
            return None
        parted_ms += sign * np.median(rises_ms, axis=0)
    whole_way_ms = np.median(parted_ms[-SIDE_FRAMES:])
    if whole_way_ms < 2 * CLEAR_STEP * np.median([c.before_ms for c in found]) + FLOOR_MS:
        return None
    return min(int(np.argmax(parted_ms > whole_way_ms / 2)), LONGEST_DELAY)


def _delay_of_spike(found: list[_Change]) -> int | None:
    """For levels that save the main thread nothing: the frame that pays for the change."""
    rises_ms = np.median([c.cost_ms - c.before_ms for c in found], axis=0)[: LONGEST_DELAY + 1]
    is_clear = rises_ms > CLEAR_STEP * np.median([c.before_ms for c in found]) + FLOOR_MS
    return int(np.argmax(is_clear)) if is_clear.any() else None
