"""The study's Predictor: a network estimates the chance that the coming frame is jank."""

from typing import NamedTuple

import numpy as np

from harness.core.features import FEATURES, Features, new_features, update_features
from harness.core.frame import MISSED, Array
from harness.core.learner import Learner, learn, new_learner, remember
from harness.core.network import RATE, initial_parameters, new_network, predict
from harness.core.rng import seeded
from harness.core.schedulers.ema import level_for
from harness.core.weights import Weights

REDUCE_ABOVE_P = 0.1
DEGRADE_ABOVE_P = 0.3
SWEEP = [{"reduce": p, "degrade": 3 * p} for p in (0.02, 0.05, 0.1, 0.2, 0.3)]


class State(NamedTuple):
    reduce: float
    degrade: float
    frozen: bool
    when_idle: bool
    features: Features
    learner: Learner
    x: Array
    is_pinned: Array
    pinned: Array


def start(
    seed: int,
    weights: Weights | None = None,
    frozen: bool = False,
    when_idle: bool = False,
    reduce: float = REDUCE_ABOVE_P,
    degrade: float = DEGRADE_ABOVE_P,
    rate: float = RATE,
) -> State:
    """With when_idle, SGD steps wait for idle callbacks, as on the study's page."""
    rng = seeded(seed)
    values, pinned = weights or (initial_parameters(rng), {})
    return State(
        reduce,
        degrade,
        frozen,
        when_idle,
        new_features(),
        new_learner(new_network(values, rate), rng),
        x=np.zeros(FEATURES),
        is_pinned=np.array([float(i in pinned) for i in range(FEATURES)]),
        pinned=np.array([pinned.get(i, 0.0) for i in range(FEATURES)]),
    )


def choose(state: State, frame: Array) -> int:
    update_features(state.features, frame)
    for i in range(FEATURES):
        state.x[i] = state.pinned[i] if state.is_pinned[i] > 0 else state.features.x[i]
    predict(state.learner.net, state.x)
    return level_for(state.learner.net.p[0], state.reduce, state.degrade)


def decide(state: State, frame: Array) -> int:
    if not state.frozen:
        remember(state.learner, state.x, min(frame[MISSED], 1.0))
        if not state.when_idle:
            learn(state.learner)
    return choose(state, frame)


def idle(state: State) -> None:
    learn(state.learner)
