"""Searches for the constants of forecast's calm rule: harness/core/forecasting/tuning.py.

    python scripts/tune.py [GENERATIONS]

It is a cross-entropy search from the present constants, on the simulator's families with seeds of
its own. It prints the constants to paste in, and how they do on another seed. With 0 generations it
only checks the present ones.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Situation, Stage
from harness.core.forecasting.tuning import Tuning
from harness.sim.engine import in_parallel
from harness.sim.families import CHROMIUM, TIMES_S, family
from harness.sim.oracle import best_that_fits
from harness.sim.playback import play

SEED = 1  # and the eight after it
FRESH_SEED = 1000
COUNTS = {"steady": 100, "moving": 120, "awkward": 68}
VISITS = 100
POPULATION = 24
ELITE = 6
FIRST_SPREAD = 0.12  # of each range
RANGES = {
    "strain_above": (0.9, 1.02),
    "most_strain": (0.3, 1.2),
    "most_debt": (2.1, 3.5),  # it takes three late frames to measure a pace
    "drop_to": (0.7, 0.96),
    "climb_to": (0.8, 0.97),
    "lead": (0, 2),  # with more, a ramp sends it down two levels where one would do
    "wait_ms": (50, 1000),
    "payback": (0.5, 8),
    "blind_ms": (0, 400),
    "backoff": (1.5, 2.8),  # with more, quality is too slow to come back
    "trial_ms": (1000, 5000),
    "stride": (1.05, 1.7),  # with more, a failed climb is a plain stutter
    "doubt_ms": (10_000, 120_000),
}
# The limits that a situation should keep to, and what breaking one adds to its loss.
MOST_JANK = 0.02
MOST_CHANGES_PER_MIN = 30
QUALITY_MARGIN = 0.05
PENALTY = 0.03


def outcomes(tuning: Tuning, cases: list[tuple[Situation, float]]) -> Iterator[tuple[float, bool]]:
    """Each case's loss, and whether it kept to the limits."""
    scheduler = find_scheduler("forecast").with_options(tuning=tuning)
    for situation, least_quality in cases:
        score = play(scheduler, situation, SEED).score()
        calm = score.changes_per_min <= MOST_CHANGES_PER_MIN
        yield score.loss, calm and score.jank <= MOST_JANK and score.quality >= least_quality


def objective(tuning: Tuning, cases: list[tuple[Situation, float]]) -> float:
    return float(
        np.mean([loss if kept else loss + PENALTY for loss, kept in outcomes(tuning, cases)])
    )


def visits(count: int, seed: int) -> list[Situation]:
    """Short looks at a 3D scene that starts slowly, and is too heavy while the camera is close."""
    rng = np.random.default_rng(seed)
    situations = []
    for _ in range(count):
        cycle_s, peak_ms = rng.uniform(5, 12), rng.uniform(18, 45)
        wave = (1 - np.cos(2 * np.pi * (TIMES_S / cycle_s + rng.random()))) / 2
        least_ms, fixed_ms = rng.uniform(4, 8), rng.uniform(2, 4)
        work_ms = least_ms + (peak_ms - least_ms - fixed_ms) * wave ** rng.uniform(1, 4)
        start_up = (0.0, rng.uniform(0, 60)), (rng.uniform(0.2, 1.2), fixed_ms)
        busy = Stage(tuple(zip(TIMES_S, work_ms, strict=True)), start_up)
        on_gpu = rng.random() < 0.4
        main = replace(
            Stage(1, 1) if on_gpu else busy, change_ms=rng.uniform(2, 35 if on_gpu else 8)
        )
        situation = Situation(
            seconds=rng.uniform(8, 24),
            warmup_s=1.5,
            levels=tuple(np.linspace(1, 0.5, rng.choice([3, 5])) ** 2),
            main=main,
            gpu=busy if on_gpu else Stage(),
            noise=rng.uniform(0.05, 0.2),
            apply_after_frames=int(rng.integers(0, 2)),
            clock=CHROMIUM,
        )
        situations.append(situation)
    return situations


def fixed_quality(situation: Situation) -> float:
    level = best_that_fits(situation)
    return 0.0 if level is None else situation.levels[level]


def cases_for(generation: int) -> list[tuple[Situation, float]]:
    """Each with the least quality to accept. Fresh ones each time keep the search general."""
    seed = SEED + generation % 9
    situations = [s for name, count in COUNTS.items() for s in family(name, count, seed)]
    cases = []
    for situation in situations:
        cases.append((situation, fixed_quality(situation) - QUALITY_MARGIN))
    for visit in visits(VISITS, seed):
        # It should win back half of what a fixed level gives up.
        cases.append((visit, (1 + fixed_quality(visit)) / 2 - QUALITY_MARGIN))
    return cases


def search(generations: int) -> Tuning:
    rng = np.random.default_rng(SEED)
    low, high = np.array([RANGES[name] for name in Tuning._fields]).T
    mean, spread = np.array(Tuning()), FIRST_SPREAD * (high - low)
    for generation in range(generations):
        cases = cases_for(generation)
        tried = np.clip(rng.normal(mean, spread, (POPULATION, len(mean))), low, high)
        tried[0] = mean
        losses = in_parallel(lambda row, c=cases: objective(Tuning(*row.tolist()), c), tried)
        elite = tried[np.argsort(losses)[:ELITE]]
        # The spread is taken about the old mean, so that it does not shrink while the mean moves.
        spread = (spread + np.sqrt(((elite - mean) ** 2).mean(axis=0))) / 2
        mean = elite.mean(axis=0)
        print(f"generation {generation}: {losses[0]:.5f}, best {min(losses):.5f}", file=sys.stderr)
    return Tuning(*(float(f"{value:.3g}") for value in mean))


if __name__ == "__main__":
    found = search(int(sys.argv[1]) if sys.argv[1:] else 6)
    for name, value in found._asdict().items():
        print(f"{name}: float = {value}")
    fresh = [(s, fixed_quality(s) - QUALITY_MARGIN) for s in family("steady", 200, FRESH_SEED)]
    passed = sum(kept for _, kept in outcomes(found, fresh))
    print(f"{passed} of {len(fresh)} fresh steady situations keep to the limits")
