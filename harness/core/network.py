"""The 12-16-8-1 network: forward, backward and the optimiser's step."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.features import FEATURES
from harness.core.frame import Array
from harness.core.matrix import ROW, matrices, product
from harness.core.rng import normal

HIDDEN1 = 16
HIDDEN2 = 8

# Offsets into theta. W1 is held with a row per input; `parameters` gives the study's order.
W1 = 0
B1 = W1 + FEATURES * HIDDEN1
W2 = B1 + HIDDEN1
B2 = W2 + HIDDEN2 * HIDDEN1
W3 = B2 + HIDDEN2
B3 = W3 + HIDDEN2
PARAMETERS = B3 + 1
THETA_ROWS = math.ceil(PARAMETERS / ROW)

# A sample is one row: the features, rotated by SHIFT, then its target and anchor. The rotation
# lines up the six page signals, which are often all zero, with the blocks that a product skips.
SHIFT = 1
TARGET = FEATURES
ANCHOR = FEATURES + 1

RATE = 1e-3
CLIP = 1.0
LARGEST_LOGIT = 30.0
P_CLAMP = 1e-7
MOMENTUM = 0.9
NEGLIGIBLE = 1e-100


class Network(NamedTuple):
    rate: float
    clip: float
    anchor_weight: float
    theta: Array
    gradient: Array
    velocity: Array
    batch: Array  # sample, feature
    hidden1: Array  # sample, unit
    hidden1_by_unit: Array  # unit, sample
    hidden2: Array  # unit, sample
    p: Array  # sample
    delta1: Array  # sample, unit
    delta2: Array  # unit, sample
    delta3: Array  # sample


def initial_parameters(rng: Array) -> Array:
    """He-normal weights and zero biases, in the study's order."""
    values = np.zeros(PARAMETERS)
    for start, stop, fan_in in ((W1, B1, FEATURES), (W2, B2, HIDDEN1), (W3, B3, HIDDEN2)):
        values[start:stop] = [normal(rng) * math.sqrt(2 / fan_in) for _ in range(start, stop)]
    return values


def new_network(
    values: Array, rate: float = RATE, clip: float = CLIP, anchor_weight: float = 0.0
) -> Network:
    theta, *rest = matrices(*[THETA_ROWS] * 3, ROW, ROW, HIDDEN1, HIDDEN2, 1, ROW, HIDDEN2, 1)
    theta[:PARAMETERS] = values
    theta[:B1] = np.roll(values[:B1].reshape(HIDDEN1, FEATURES).T, SHIFT, axis=0).ravel()
    return Network(rate, clip, anchor_weight, theta, *rest)


def parameters(theta: Array) -> Array:
    """Theta, or its gradient, in the study's order: W1 with a row per output, b1, W2, and so on."""
    by_input = np.roll(theta[:B1].reshape(FEATURES, HIDDEN1), -SHIFT, axis=0)
    return np.concatenate([by_input.T.ravel(), theta[B1:PARAMETERS]])


def relu(z: float) -> float:
    return 0.5 * (z + abs(z))  # exact, and has no branch for V8 to mispredict


def squash(values: Array, count: int) -> None:
    """The logistic function, in place, to 13 digits.

    exp(-z) is a Taylor series for exp(-z / 256), squared eight times. Unlike a library's exp, that
    vectorises, and gives the same bits in every target.
    """
    for i in range(count):
        t = min(max(-values[i], -LARGEST_LOGIT), LARGEST_LOGIT) / 256
        e = 1 / 720 + t * (1 / 5040 + t * (1 / 40320 + t * (1 / 362880)))
        e = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * e)))))
        for _ in range(8):
            e *= e
        values[i] = 1 / (1 + e)


def forward(net: Network, samples: int) -> None:
    """Fill net.p for the first rows of net.batch, which holds up to 16 samples."""
    theta = net.theta
    hidden1 = net.hidden1
    by_unit = net.hidden1_by_unit
    hidden2 = net.hidden2
    p = net.p
    product(hidden1, 0, False, net.batch, 0, False, True, theta, W1, samples, FEATURES, HIDDEN1)
    for j in range(HIDDEN1):
        bias = theta[B1 + j]
        for s in range(samples):
            by_unit[j * ROW + s] = relu(hidden1[s * ROW + j] + bias)
    product(hidden2, 0, False, theta, W2, False, False, by_unit, 0, HIDDEN2, HIDDEN1, samples)
    for s in range(samples):
        logit = theta[B3]
        for j in range(HIDDEN2):
            z = relu(hidden2[j * ROW + s] + theta[B2 + j])
            hidden2[j * ROW + s] = z
            logit += theta[W3 + j] * z
        p[s] = logit
    squash(p, samples)


def backward(net: Network, samples: int) -> None:
    """Add the gradient of the summed loss: BCE(p, target) + anchor_weight * (p - anchor)^2."""
    theta = net.theta
    gradient = net.gradient
    batch = net.batch
    hidden1 = net.hidden1
    hidden2 = net.hidden2
    delta1 = net.delta1
    delta2 = net.delta2
    delta3 = net.delta3
    for s in range(len(delta3)):
        p = min(max(net.p[s], P_CLAMP), 1.0 - P_CLAMP)
        pull = 2.0 * net.anchor_weight * (p - batch[s * ROW + ANCHOR]) * p * (1.0 - p)
        delta = p - batch[s * ROW + TARGET] + pull if s < samples else 0.0
        delta3[s] = delta
    bias_sum = 0.0
    for s in range(ROW):
        bias_sum += delta3[s]
    gradient[B3] += bias_sum
    for s in range(len(delta3)):
        error = delta3[s]
        for j in range(HIDDEN2):
            delta = theta[W3 + j] * error
            delta2[j * ROW + s] = delta if hidden2[j * ROW + s] > 0 else 0.0
    for j in range(HIDDEN2):
        weight_sum = 0.0
        bias_sum = 0.0
        for s in range(ROW):
            weight_sum += delta3[s] * hidden2[j * ROW + s]
            bias_sum += delta2[j * ROW + s]
        gradient[W3 + j] += weight_sum
        gradient[B2 + j] += bias_sum
    product(delta1, 0, False, delta2, 0, True, False, theta, W2, ROW, HIDDEN2, HIDDEN1)
    for j in range(HIDDEN1):
        bias = theta[B1 + j]
        bias_sum = 0.0
        for s in range(ROW):
            z = relu(hidden1[s * ROW + j] + bias)
            hidden1[s * ROW + j] = z
            delta = delta1[s * ROW + j]
            delta = delta if z > 0 else 0.0
            delta1[s * ROW + j] = delta
            bias_sum += delta
        gradient[B1 + j] += bias_sum
    product(gradient, W2, True, delta2, 0, False, False, hidden1, 0, HIDDEN2, ROW, HIDDEN1)
    product(gradient, W1, True, batch, 0, True, True, delta1, 0, FEATURES, ROW, HIDDEN1)


def descend(net: Network, samples: int) -> None:
    """One momentum step along the mean of the summed gradient, clipped by its L2 norm."""
    gradient = net.gradient
    velocity = net.velocity
    squares = net.delta3
    for column in range(len(squares)):
        total = 0.0
        for row in range(THETA_ROWS):
            total += gradient[row * ROW + column] * gradient[row * ROW + column]
        squares[column] = total
    total = 0.0
    for column in range(ROW):
        total += squares[column]
    scale = net.rate / max(samples, math.sqrt(total) / net.clip)
    for i in range(len(gradient)):
        v = MOMENTUM * velocity[i] - scale * gradient[i]
        # A dead unit's velocity would decay into subnormal numbers, which are slow.
        velocity[i] = v if abs(v) > NEGLIGIBLE else 0.0
        net.theta[i] += v
        gradient[i] = 0.0


def load_sample(net: Network, slot: int, rows: Array, index: int) -> None:
    for i in range(ANCHOR + 1):
        net.batch[slot * ROW + i] = rows[index * ROW + i]


def write_inputs(rows: Array, at: int, x: Array) -> None:
    for i in range(FEATURES):
        rows[at + (i + SHIFT) % FEATURES] = x[i]


def predict(net: Network, x: Array) -> None:
    """Leave the output for one input in net.p[0]."""
    write_inputs(net.batch, 0, x)
    forward(net, 1)
