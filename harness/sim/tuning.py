"""Tunes each baseline once for a whole family of situations, so that beating it means something.

The search starts from the defaults and from the best few of some random settings, and improves each
one option at a time, until no single change helps.
"""

import functools
import math
import random
from collections.abc import Sequence

import numpy as np

from harness.catalogue.names import join_options
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.situations import Situation
from harness.core.frame import MOST_LEVELS
from harness.errors import InputError
from harness.sim.engine import in_parallel
from harness.sim.playback import play

DRAWS = 60
DESCENTS = 3
EITHER = False, True
SETTLE = 0, 2, 4, 8, 16, 32
CHOICES: dict[str, dict[str, Sequence[float]]] = {
    "b1": {
        "reads_cost": EITHER,
        "alpha": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
        "reduce": (0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01, 1.05, 1.2),
        "degrade": (0.05, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01, 1.05, 1.2, 2.0),
    },
    "drei-like": {
        "relative": EITHER,
        "by_level": EITHER,
        "iterations": (1, 2, 3, 5, 10, 20),
        "ms": (50.0, 100.0, 250.0, 500.0, 1000.0),
        "threshold": (0.0, 0.25, 0.5, 0.75, 0.9),
        "step": (0.025, 0.05, 0.1, 0.2, 0.35, 0.5),
        "factor": (0.0, 0.25, 0.5, 0.75, 1.0),
        "lower": (40.0, 50.0, 55.0, 58.0, 60.0, 61.0, 62.0),
        "upper": (58.0, 60.0, 61.0, 62.0, 64.0, 70.0),
        "flipflops": (0, 3, 10, 30),
    },
    "model-viewer-like": {
        "relative": EITHER,
        "slow_ms": (16.8, 17.0, 17.5, 18.0, 20.0, 26.0, 60.0),
        "fast_ms": (16.0, 16.6, 16.67, 16.7, 16.8, 17.0, 18.0, 40.0),
        "alpha": (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
        "most_ms": (0.1, 0.5, 2.0, 5.0),
    },
    "unity-like": {
        "aim": (0.8, 0.9, 1.0, 1.1, 1.25, 1.5),
        "raise_at": (90.0, 180.0, 360.0, 720.0, 1440.0, 2880.0),
        "raise_by": (0.02, 0.035, 0.07, 0.14, 0.28, 0.56),
        "headroom": (0.0, 0.06, 0.2, 0.4),
        "rise": (0.0, 0.035, 0.1),
        "settle": SETTLE,
    },
    "unreal-like": {
        "wait": (8, 30, 60, 120, 240, 480, 960),
        "headroom": (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4),
        "late": (1, 2, 3, 5, 8),
        "alpha": (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3),
        "settle": SETTLE,
    },
    "fixed": {"level": (0, 1, 2, 3, 4, MOST_LEVELS - 1)},
}

Setting = dict[str, float]


def tuned(baseline: str, situations: Sequence[Situation], seed: int) -> Scheduler:
    """The baseline at the least mean loss found. Its name gives the options that were changed."""
    choices, defaults = CHOICES[baseline], find_scheduler(baseline).settable()

    def name_of(setting: Setting) -> str:
        changed = {key: value for key, value in setting.items() if value != defaults[key]}
        return join_options(baseline, {key: _text(value) for key, value in changed.items()})

    @functools.cache
    def loss_by_name(name: str) -> float:
        scheduler = find_scheduler(name)
        try:
            scheduler.start(seed)
        except InputError:
            return math.inf  # such as a lower bound above the upper
        losses = in_parallel(lambda one: play(scheduler, one, seed).score().loss, situations)
        return float(np.mean(losses))

    def loss(setting: Setting) -> float:
        return loss_by_name(name_of(setting))

    def descend(best: Setting) -> Setting:
        before = None
        while best != before:
            before = best
            for key, values in choices.items():
                best = min([best, *(best | {key: value} for value in values)], key=loss)
        return best

    rng = random.Random(seed)
    drawn = [{key: rng.choice(values) for key, values in choices.items()} for _ in range(DRAWS)]
    starts = [{key: defaults[key] for key in choices}, *sorted(drawn, key=loss)[:DESCENTS]]
    return find_scheduler(name_of(min(map(descend, starts), key=loss)))


def _text(value: float) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"
