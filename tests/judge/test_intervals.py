"""Each error rate that we state, held against simulated runs."""

import numpy as np
import pytest
import scipy

from harness.judge.intervals import ERROR_RATE, running_interval, typical_interval
from harness.judge.limits import Limit, check

TRIES = 1000
# How to draw runs, their median, and their mean.
RUNS = {
    "normal": (lambda rng, n: rng.normal(10, 2, n), 10, 10),
    "skewed": (lambda rng, n: rng.lognormal(0, 1, n), 1, np.exp(0.5)),
    "one bad run in five": (
        lambda rng, n: rng.normal(2, 0.3, n) + 30 * (rng.random(n) < 0.2),
        2 + 0.3 * scipy.special.ndtri(0.5 / 0.8),
        8,
    ),
}
each_kind = pytest.mark.parametrize(("draw", "median", "mean"), RUNS.values(), ids=RUNS)


@each_kind
@pytest.mark.parametrize("count", [4, 5, 6, 12, 40])
def test_a_cells_interval_covers_the_median_run(draw, median, mean, count):
    rng = np.random.default_rng(0)
    found = [typical_interval(draw(rng, count)) for _ in range(TRIES)]
    assert np.mean([low <= median <= high for low, high in found]) >= 0.935


@each_kind
@pytest.mark.parametrize(
    ("wrong", "bound", "nudge"),
    [("pass", "at most", -1e-9), ("fail", "at most", 1e-9), ("pass", "at least", 1e-9)],
)
def test_a_limit_at_the_median_is_seldom_decided_wrongly_however_often_one_looks(
    draw, median, mean, wrong, bound, nudge
):
    rng, errors = np.random.default_rng(1), 0
    for _ in range(400):
        runs = draw(rng, 20)
        looks = (check(Limit("x", bound, median + nudge, "", runs[:n]), 1) for n in range(5, 21))
        errors += any(look.verdict == wrong for look in looks)
    assert errors <= 0.065 * 400  # 5%, and the error of 400 tries


@each_kind
def test_a_difference_lies_between_its_median_and_its_mean_at_every_look(draw, median, mean):
    rng, misses = np.random.default_rng(2), 0
    for _ in range(300):
        differences = draw(rng, 30)
        looks = [running_interval(differences[:n], ERROR_RATE, 0) for n in range(5, 31)]
        misses += any(high < median or low > mean for low, high in looks)
    assert misses <= ERROR_RATE * 300


@pytest.mark.parametrize(
    "draw", [*(kind[0] for kind in RUNS.values()), lambda rng, n: rng.poisson(0.4, n) * 0.5]
)
def test_identical_arms_seldom_get_a_winner_however_often_one_looks(draw):
    rng, winners = np.random.default_rng(0), 0
    for _ in range(300):
        differences = draw(rng, 40) - draw(rng, 40)
        looks = [running_interval(differences[:n], ERROR_RATE, 0.5) for n in range(5, 41)]
        winners += any(high < 0 or low > 0 for low, high in looks)
    assert winners <= ERROR_RATE * 300


def test_a_limit_never_passes_while_the_pooled_runs_are_over_it():
    def verdict(*janks):
        return check(Limit("jank", "at most", 2, "%", np.array(janks, float)), 1).verdict

    assert [verdict(0, 0, 0, 0), verdict(0, 0, 0, 0, 0)] == ["inconclusive", "pass"]
    assert verdict(30, *[0] * 12) == "inconclusive"
    assert verdict(30, *[0] * 15) == "pass"
