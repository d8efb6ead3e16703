"""What could be had in a situation: at one level throughout, or by knowing the load in advance."""

import numpy as np

from harness.catalogue.built_in import ORACLE
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.situations import Situation
from harness.core.curve import new_curve
from harness.core.frame import Array
from harness.core.score import QUALITY_WEIGHT
from harness.judge.ladders import FITS_JANK
from harness.records.runs import BASE_SEED
from harness.sim.playback import Playback, Score, play

SLICE_S = 0.1
CHANGE_PRICES = np.array([0.3, 1, 1.5, 2, 3, 4.5, 7, 12])  # in missed frames; each gives a plan


def score_of(scheduler: Scheduler, situation: Situation, seed: int = BASE_SEED) -> Score:
    """Of any scheduler, the oracle included."""
    if scheduler.name == ORACLE:
        return play_oracle(situation, seed).score()
    return play(scheduler, situation, seed).score()


def play_fixed(situation: Situation, level: int, seed: int = BASE_SEED) -> Playback:
    return play(find_scheduler(ORACLE), situation, seed, new_curve(level))


def best_fixed(situation: Situation, seed: int = BASE_SEED) -> tuple[int, Score]:
    """The level with the least loss, and its score."""
    scores = [play_fixed(situation, level, seed).score() for level in range(len(situation.levels))]
    return min(enumerate(scores), key=lambda entry: entry[1].loss)


def best_that_fits(situation: Situation, spare: float = 0.1, seed: int = BASE_SEED) -> int | None:
    """The best level that misses at most 2% even with this share of each frame's time taken."""
    tighter = situation.slowed(1 / (1 - spare))
    levels = range(len(situation.levels))
    return next((n for n in levels if play_fixed(tighter, n, seed).score().jank <= FITS_JANK), None)


def play_oracle(situation: Situation, seed: int = BASE_SEED) -> Playback:
    """The best of some plans, made from what each level missed in each tenth of a second.

    It pays for its changes like any scheduler, but has them applied on time. It does not know
    each frame's noise, so it is a good plan and not a strict bound.
    """
    fixed = [play_fixed(situation, level, seed) for level in range(len(situation.levels))]
    losses = np.array([_slice_losses(playback) for playback in fixed]).T
    planned = []
    for path in np.unique(_cheapest_paths(losses), axis=0):
        points = [(0.0, path[0])]
        for i in np.flatnonzero(np.diff(path)) + 1:
            points += [(i * SLICE_S, path[i - 1]), (i * SLICE_S, path[i])]
        planned.append(play(find_scheduler(ORACLE), situation, seed, new_curve(points)))
    return min(fixed + planned, key=lambda playback: playback.score().loss)


def _slice_losses(playback: Playback) -> Array:
    situation = playback.situation
    worth = QUALITY_WEIGHT * situation.levels[int(playback.levels[0])]
    losses = playback.missed - worth * (1 + playback.missed)
    # A long frame's loss is spread over the slices that it spans.
    edges_ms = 1000 * np.arange(0, situation.seconds + SLICE_S, SLICE_S)
    return np.diff(np.interp(edges_ms, playback.times_ms, np.cumsum(losses) - losses))


def _cheapest_paths(losses: Array) -> Array:
    """Viterbi's algorithm at each price. From shape (slices, levels) to (prices, slices)."""
    slices, levels = losses.shape
    prices = np.arange(len(CHANGE_PRICES))
    totals = np.zeros((len(prices), levels))
    came_from = np.zeros((slices, len(prices), levels), int)
    for i in range(slices):
        by_change = (totals.min(axis=1) + CHANGE_PRICES)[:, None]
        cheapest = totals.argmin(axis=1)[:, None]
        came_from[i] = np.where(totals <= by_change, np.arange(levels), cheapest)
        totals = np.minimum(totals, by_change) + losses[i]
    paths = np.zeros((len(prices), slices))
    level = totals.argmin(axis=1)
    for i in reversed(range(slices)):
        paths[:, i] = level
        level = came_from[i, prices, level]
    return paths
