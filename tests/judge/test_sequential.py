import numpy as np
import pytest

from harness.judge.contest import judge_pairs, undecided_arms, what_to_ship
from harness.judge.gate import judge_gate, overall
from harness.judge.sequential import ERROR_RATE, outcome_of, running_interval
from harness.records.runs import Arm, Contest, Gate
from tests.support import made_up_runs

NOISES = {
    "normal": lambda rng, n: rng.normal(10, 3, n),
    "skewed": lambda rng, n: rng.lognormal(0, 1.5, n),
    "tied": lambda rng, n: rng.poisson(0.4, n) * 0.5,
    "rare spikes": lambda rng, n: 20.0 * (rng.random(n) < 0.1),
}


@pytest.mark.parametrize("noise", NOISES)
def test_identical_arms_seldom_get_a_winner_however_often_one_looks(noise):
    rng, winners = np.random.default_rng(0), 0
    for _ in range(500):
        differences = NOISES[noise](rng, 60) - NOISES[noise](rng, 60)
        looks = (running_interval(differences[:n], ERROR_RATE, 0.5) for n in range(1, 61))
        winners += any(outcome_of(interval, 0) in ("better", "worse") for interval in looks)
    assert winners <= 0.05 * 500


def decide(arms, blocks=8, baseline=None):
    """arms: {(workload, scheduler): (jank, quality)}"""
    rng = np.random.default_rng(0)
    runs = [
        run
        for (w, name), (jank, quality) in arms.items()
        for run in made_up_runs(name, rng.normal(jank, 5e-4, blocks), quality=quality, workload=w)
    ]
    contest = Contest(
        [Arm(*key) for key in arms], margin_pp=1, quality_weight=0.1, baseline=baseline
    )
    return what_to_ship(runs, judge_pairs(runs, contest), contest), undecided_arms(runs, contest)


def test_what_to_ship_weighs_jank_against_quality():
    arms = {("w", "lazy"): (0.0, 0.35), ("w", "fair"): (0.02, 0.95), ("w", "rich"): (0.12, 1.0)}
    sentence, waiting = decide(arms)
    assert sentence.startswith("Ship fair:")
    assert waiting == []
    sentence, waiting = decide(arms, blocks=4)
    assert sentence.startswith("Inconclusive: fair is ahead")
    assert len(waiting) == 3


def test_against_a_baseline_a_beaten_scheduler_is_not_called_equivalent():
    arms = {("w", "new"): (0.01, 0.9), ("w", "old"): (0.012, 0.9), ("w", "bad"): (0.3, 0.9)}
    assert decide(arms, baseline="old")[0].startswith("Ship the simplest of new and old:")


def test_three_equivalent_schedulers_are_listed_as_a_sentence():
    arms = {("w", "a"): (0.01, 0.9), ("w", "b"): (0.012, 0.9), ("w", "c"): (0.014, 0.9)}
    assert decide(arms)[0].startswith("Ship the simplest of a, b and c:")


def test_equivalent_and_split_outcomes():
    assert "equivalent" in decide({("w", "a"): (0.02, 0.9), ("w", "b"): (0.021, 0.9)})[0]
    good, bad = (0.01, 0.9), (0.1, 0.9)
    split = {("x", "a"): good, ("x", "b"): bad, ("y", "a"): bad, ("y", "b"): good}
    assert decide(split)[0].endswith("ship a for x, b for y.")


@pytest.mark.parametrize(
    ("janks", "quality", "verdict"),
    [
        ([0.01] * 8, 0.9, "pass"),
        ([0.06] * 8, 0.9, "fail"),
        ([0.01] * 8, 0.6, "fail"),
        ([0.0, 0.06] * 4, 0.9, "inconclusive"),
    ],
)
def test_a_gate_judges_limits_and_regressions(janks, quality, verdict):
    runs = made_up_runs("new", janks, quality=quality) + made_up_runs(
        "old", [0.01] * 8, quality=0.9
    )
    new, old = Arm("w", "new"), Arm("w", "old")
    assert overall(judge_gate(runs, Gate(new, None, 0.03, 0.8, 2, 5))) == verdict
    assert overall(judge_gate(runs, Gate(new, old, None, None, 2, 5))) == verdict
