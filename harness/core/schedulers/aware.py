"""The Predictor, told what its own choices did.

The network and its online SGD are the study's. It is asked about one level at a time, and two
changes can be switched off to see what each is worth:

inputs  Features come from what the last frame would have cost at full, and not from what it cost.
        In place of the device tier, an input says how the level in question would have fitted.
labels  Each frame teaches whether it would have missed at full, and at reduce, whatever ran.
"""

from typing import NamedTuple

import numpy as np

from harness.core.features import DEVICE_TIER, Features, new_features, update_features
from harness.core.frame import (
    COST_MS,
    DEADLINE_MS,
    DEGRADE,
    INTERVAL_MS,
    LEVEL,
    MISSED,
    MULTIPLIERS,
    SIGNALS,
    Array,
)
from harness.core.learner import Learner, learn, new_learner, remember
from harness.core.network import initial_parameters, new_network, predict
from harness.core.rng import seeded
from harness.core.scale import clamp

FIT_GAIN = 8.0  # SGD at the study's rate is slow to magnify a small input
FIT_LIMIT = 3.0
SWEEP = [{"risk": risk} for risk in (0.02, 0.05, 0.1, 0.3, 0.6)]


class State(NamedTuple):
    inputs: bool
    labels: bool
    risk: float
    multipliers: Array
    features: Features
    learner: Learner
    at_full: Array  # the last frame, as the features see it


def start(seed: int, inputs: bool = True, labels: bool = True, risk: float = 0.1) -> State:
    rng = seeded(seed)
    learner = new_learner(new_network(initial_parameters(rng)), rng)
    return State(
        inputs, labels, risk, np.array(MULTIPLIERS), new_features(), learner, np.zeros(SIGNALS)
    )


def ask_about(state: State, level: int) -> None:
    share = state.multipliers[level]
    fit = share * state.at_full[INTERVAL_MS] / max(state.at_full[DEADLINE_MS], 1.0) - 1
    value = clamp(FIT_GAIN * fit, -FIT_LIMIT, FIT_LIMIT) if state.inputs else share
    state.features.x[DEVICE_TIER] = value


def decide(state: State, frame: Array) -> int:
    ran = int(frame[LEVEL])
    full_ms = frame[COST_MS] / state.multipliers[ran]
    for level in range(DEGRADE + 1):
        if level < DEGRADE if state.labels else level == ran:
            ask_about(state, level)
            would_miss = full_ms * state.multipliers[level] > frame[DEADLINE_MS]
            remember(state.learner, state.features.x, 1.0 if would_miss else 0.0)
    learn(state.learner)

    for signal in range(SIGNALS):
        state.at_full[signal] = frame[signal]
    if state.inputs:
        state.at_full[INTERVAL_MS] = full_ms
        state.at_full[MISSED] = 1 if full_ms > frame[DEADLINE_MS] else 0
    update_features(state.features, state.at_full)
    for level in range(DEGRADE):
        ask_about(state, level)
        predict(state.learner.net, state.features.x)
        if state.learner.net.p[0] <= state.risk:
            return level
    return DEGRADE
