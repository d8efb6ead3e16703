"""Online learning: a ring of recent samples, and SGD steps on random draws from it."""

from typing import NamedTuple

import numpy as np

from harness.core.frame import Array
from harness.core.matrix import ROW
from harness.core.network import (
    TARGET,
    Network,
    backward,
    descend,
    forward,
    load_sample,
    write_inputs,
)
from harness.core.rng import peek, skip

RING = 1024
BATCH = 16

SAMPLES_SEEN = 0
STEPS = 1


class Learner(NamedTuple):
    net: Network
    rng: Array
    ring: Array
    counts: Array


def new_learner(net: Network, rng: Array) -> Learner:
    return Learner(net, rng, np.zeros(RING * ROW), np.zeros(2))


def remember(learner: Learner, x: Array, target: float) -> int:
    """Add a sample, and return where its row starts in the ring."""
    at = int(learner.counts[SAMPLES_SEEN]) % RING * ROW
    learner.counts[SAMPLES_SEEN] += 1
    write_inputs(learner.ring, at, x)
    learner.ring[at + TARGET] = target
    return at


def learn(learner: Learner) -> None:
    """One step on a batch drawn with replacement."""
    held = min(int(learner.counts[SAMPLES_SEEN]), RING)
    samples = min(held, BATCH)
    if samples == 0:
        return
    for slot in range(samples):
        index = peek(learner.rng, slot + 1, held)
        load_sample(learner.net, slot, learner.ring, index)
    skip(learner.rng, samples)
    forward(learner.net, ROW)
    backward(learner.net, samples)
    descend(learner.net, samples)
    learner.counts[STEPS] += 1
