import math

import numpy as np
import pytest

from harness.core import network
from harness.core.display import judge, new_display
from harness.core.features import new_features, update_features
from harness.core.frame import CORES, INTERVAL_MS, SIGNALS
from harness.core.rng import seeded, uniform
from harness.study.training import sample_rows


def plain_forward(values, x):
    """The network in the study's own order of parameters, written without any of our code."""
    w1, b1, w2, b2, w3, b3 = np.split(values, np.cumsum([192, 16, 128, 8, 8]))
    hidden = np.maximum(x @ w1.reshape(16, 12).T + b1, 0)
    hidden = np.maximum(hidden @ w2.reshape(8, 16).T + b2, 0)
    return 1 / (1 + np.exp(-(hidden @ w3 + b3)))


def test_rng_init_and_features_match_the_study():
    rng = seeded(42)
    draws = [uniform(rng) for _ in range(3)]
    assert draws == [0.6011037519201636, 0.44829055899754167, 0.8524657934904099]
    values = network.initial_parameters(seeded(42))
    assert len(values) == 353
    assert values[:2] == pytest.approx([-0.5245329813747865, -0.3859386685573925], abs=1e-15)

    features, display, frame = new_features(), new_display(False, 16.67), np.zeros(SIGNALS)
    frame[CORES] = 4
    for frame[INTERVAL_MS] in (0, 10, 20, 30, 5):
        judge(display, frame)
        update_features(features, frame)
    expected = [0.7059988, 0.1803352, 0.4174330, 1.7996401, 0.4, 0, 0, 0, 0, 0, 0, 1]
    assert features.x == pytest.approx(expected, abs=1e-7)
    net = network.new_network(values)
    network.predict(net, features.x)
    assert net.p[0] == pytest.approx(0.2960028, abs=1e-7)


@pytest.mark.parametrize(("samples", "pull", "live"), [(16, 0, 12), (5, 0, 5), (16, 0.7, 12)])
def test_all_gradients_match_finite_differences(samples, pull, live):
    rng = np.random.default_rng(samples)
    values, x = rng.normal(0, 0.4, 353), rng.uniform(0, 1.5, (16, 12))
    x[:, live:] = 0
    targets, anchors = rng.integers(0, 2, 16), rng.random(16)

    def loss(at):
        p = plain_forward(at, x)
        bce = -targets * np.log(p) - (1 - targets) * np.log(1 - p)
        return (bce + pull * (p - anchors) ** 2)[:samples].sum()

    net = network.new_network(values, anchor_weight=pull)
    net.batch[:] = sample_rows(x, targets)
    net.batch[network.ANCHOR :: 16] = anchors
    network.forward(net, 16)
    network.backward(net, samples)
    numeric = [(loss(values + step) - loss(values - step)) / 2e-6 for step in np.eye(353) * 1e-6]
    assert np.count_nonzero(numeric) > 150
    assert network.parameters(net.gradient) == pytest.approx(numeric, abs=1e-6)


def test_squash_is_the_logistic_function():
    logits = np.linspace(-30, 30, 241)
    expected = [1 / (1 + math.exp(-z)) for z in logits]
    network.squash(logits, len(logits))
    assert logits == pytest.approx(expected, rel=1e-12, abs=0)
