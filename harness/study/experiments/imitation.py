"""Teaching the network to imitate B1, and seeing what it then does: shared by the experiments."""

import functools
from typing import Any

import numpy as np

from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core.features import DEVICE_TIER, EMA_FAST, EMA_SLOW, FEATURES
from harness.core.frame import Array
from harness.core.network import initial_parameters, parameters
from harness.core.rng import seeded
from harness.core.schedulers.ema import DEGRADE_ABOVE, REDUCE_ABOVE
from harness.core.schedulers.predictor import DEGRADE_ABOVE_P, REDUCE_ABOVE_P
from harness.core.weights import Weights
from harness.records.runs import BASE_SEED, Metrics
from harness.sim.engine import Conditions, Simulation
from harness.sim.replay import features_of
from harness.study.training import outputs, train

VARYING = ("sawtooth", "burst", "scroll")
GRID_EXTENT = 1.5
GRID_SHAPE = 12, 48
# The target for each of B1's levels. The article's says only "not full". The mended one puts the
# Predictor's two thresholds halfway between neighbouring targets.
TARGETS = {"as proposed": np.array([0.0, 1.0, 1.0]), "three levels": np.array([0.0, 0.2, 0.4])}


def simulation(
    scheduler: Scheduler | str, workload: str = "sawtooth", seed: int = BASE_SEED, **conditions: Any
) -> Simulation:
    found = find_scheduler(scheduler) if isinstance(scheduler, str) else scheduler
    return Simulation(found, find_workload(workload), Conditions(**conditions), seed)


def frozen(weights: Weights, **options: float) -> Scheduler:
    return find_scheduler("predictor").with_options(weights=weights, frozen=True, **options)


def deploy(weights: Weights, workload: str = "sawtooth") -> Metrics:
    return simulation(frozen(weights), workload).metrics()


@functools.cache
def b1_trajectory() -> Array:
    return features_of(simulation("b1").frames())


def b1_levels(x: Array) -> Any:
    return np.digitize(x[:, EMA_FAST], (REDUCE_ABOVE, DEGRADE_ABOVE), right=True)


def network_levels(values: Array, x: Array) -> Any:
    return np.digitize(outputs(values, x), (REDUCE_ABOVE_P, DEGRADE_ABOVE_P), right=True)


def b1_targets(x: Array, form: str = "as proposed") -> Array:
    return np.asarray(TARGETS[form][b1_levels(x)])


def imitate(x: Array, seed: int, form: str = "as proposed", rate: float = 5e-3) -> Weights:
    return train(x, b1_targets(x, form), seed, epochs=100, batch=16, rate=rate, clip=5.0)


@functools.cache
def distilled(seed: int) -> Weights:
    return imitate(b1_trajectory(), seed)


def untrained(seed: int) -> Array:
    return initial_parameters(seeded(seed))


def learned_online(seed: int, sampler_seed: int | None = None) -> Array:
    """The parameters after one run on sawtooth."""
    run = simulation("predictor", seed=seed)
    if sampler_seed is not None:
        run.state.learner.rng[:] = seeded(sampler_seed)
    run.frames()
    return parameters(run.state.learner.net.theta)


def probe_grid() -> Array:
    """ema_fast across and ema_slow down, at tier 1 with all else 0."""
    slow, fast = np.meshgrid(*(np.linspace(0, GRID_EXTENT, n) for n in GRID_SHAPE), indexing="ij")
    x = np.zeros((fast.size, FEATURES))
    x[:, EMA_FAST], x[:, EMA_SLOW], x[:, DEVICE_TIER] = fast.ravel(), slow.ravel(), 1
    return x


def grid_agreement(values: Array) -> float:
    return float(np.mean(network_levels(values, probe_grid()) == b1_levels(probe_grid())))
