"""What each level costs, from frames on either side of changes of level.

A frame costs `fixed_ms + work × costs[level]`. The work moves with the load, but little from just
before a change to just after it. So each change shows the same work at two levels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import NDArray

from harness.core.frame import Array

Indices = NDArray[np.int64]

SIDE_FRAMES = 4
JUMP = 1.6  # a last frame this far from those before it is a jump in the load
FLOOR_MS = 0.3  # added before taking ratios, since a clock cannot tell smaller costs apart
USUAL_ERROR = 0.05  # of one crossing, on a log scale; larger ones count for less
PULL_TO_SHARES = 0.03  # enough to settle what the crossings leave open, and no more
HOLD_TO_SHARES = 10_000.0
LEAST_COST = 0.01
MOST_CROSSINGS = 2000


@dataclass(frozen=True)
class Crossing:
    """One change of level. The loads are what full quality cost at those times, if known."""

    old_level: int
    new_level: int
    before_ms: float
    after_ms: float
    load_before_ms: float = 0.0
    load_after_ms: float = 0.0


@dataclass(frozen=True)
class LevelCosts:
    """`costs` has each level's share of the work, and 1 for the first."""

    fixed_ms: float
    costs: Array
    error: float = 0.0  # of a typical crossing, on a log scale

    def work_ms(self, cost_ms: Array, levels: Indices) -> Array:
        return np.maximum(cost_ms - self.fixed_ms, 0) / self.costs[levels]


def cost_at_full(cost_ms: Array, draw_ms: Array, shares: Array) -> Array:
    """For frames that ran under a scheduler, each at one of these `shares` of full quality.

    A scheduler changes level when the load does, so these changes cannot show what a level saves.
    The shares are taken at their word, and all the time in draw() as sheddable.
    """
    rising, levels = np.unique(-np.append(shares, 1.0), return_inverse=True)
    found = crossings(cost_ms, levels[:-1], settling=1)
    outside_draw_ms = float(np.median(cost_ms - draw_ms))
    fit = fit_costs(found, (-rising).tolist(), outside_draw_ms, HOLD_TO_SHARES)
    return np.minimum(cost_ms, fit.fixed_ms) + fit.work_ms(cost_ms, levels[:-1])


def stays(levels: Indices) -> list[range]:
    """The frames from each change of level up to the next."""
    edges = [0, *(np.flatnonzero(np.diff(levels)) + 1).tolist(), len(levels)]
    return [range(start, stop) for start, stop in pairwise(edges)]


def crossings(
    cost_ms: Array, levels: Indices, settling: int, load_ms: Array | None = None
) -> list[Crossing]:
    """The first `settling` frames at a level pay for the change, and are passed over."""
    found = []
    for old, new in pairwise(stays(levels)[-MOST_CROSSINGS:]):
        before, after = old[settling:][-SIDE_FRAMES:], new[settling:][:SIDE_FRAMES]
        if not (before and after):
            continue
        before_ms, after_ms = (float(np.median(cost_ms[side])) for side in (before, after))
        if not 1 / JUMP < (cost_ms[old[-1]] + FLOOR_MS) / (before_ms + FLOOR_MS) < JUMP:
            continue
        loads_ms = [] if load_ms is None else [load_ms[side].mean() for side in (before, after)]
        found.append(Crossing(levels[old[0]], levels[new[0]], before_ms, after_ms, *loads_ms))
    return found


def fit_costs(
    found: Sequence[Crossing], shares: Sequence[float], most_fixed_ms: float, pull: float
) -> LevelCosts:
    """`pull` is how hard the costs are drawn to the declared shares."""
    declared = np.array(shares) / shares[0]
    if not found or most_fixed_ms <= 0:
        return LevelCosts(0.0, declared)
    old, new = (np.array([getattr(c, name) for c in found]) for name in ("old_level", "new_level"))
    before_ms, after_ms, load_before_ms, load_after_ms = np.array(
        [(c.before_ms, c.after_ms, c.load_before_ms, c.load_after_ms) for c in found]
    ).T

    def errors(fixed_ms: float, costs: Array) -> Array:
        def work_ms(cost_ms: Array) -> Array:
            return np.maximum(cost_ms - fixed_ms, FLOOR_MS)

        trend = work_ms(load_after_ms) / work_ms(load_before_ms)
        expected_ms = fixed_ms + (before_ms - fixed_ms) * trend * costs[new] / costs[old]
        ratios = (np.maximum(expected_ms, 0) + FLOOR_MS) / (after_ms + FLOOR_MS)
        return np.asarray(np.log(ratios))

    def residuals(guess: Array) -> Array:
        costs = np.array([1, *guess[1:]])
        return np.concatenate([errors(guess[0], costs), pull * np.log(costs / declared)])

    lowest, highest = (
        [0, *[LEAST_COST] * (len(shares) - 1)],
        [most_fixed_ms, *[10] * (len(shares) - 1)],
    )
    first = [most_fixed_ms / 2, *np.maximum(declared[1:], LEAST_COST)]
    fixed_ms, *lower = scipy.optimize.least_squares(
        residuals, first, bounds=(lowest, highest), loss="soft_l1", f_scale=USUAL_ERROR
    ).x
    costs = np.array([1, *lower])
    return LevelCosts(float(fixed_ms), costs, float(np.median(abs(errors(fixed_ms, costs)))))
