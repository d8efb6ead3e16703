import numpy as np
import pytest

from harness.catalogue.workloads import Workload
from harness.core import frame as f
from tests.core.screen import Screen
from tests.support import simulation

NOISY = {"frames": 6000, "overhead_ms": 0.3, "noise_ms": 0.1}


def quality(levels):
    return np.take(f.MULTIPLIERS, levels).mean()


@pytest.mark.parametrize("workload", ["constant", "sawtooth", "burst", "scroll"])
def test_close_to_the_oracle_on_the_studys_workloads(workload):
    own, oracle = (simulation(s, workload, **NOISY).metrics() for s in ("forecast", "oracle"))
    assert own.jank <= 0.001
    assert own.quality > oracle.quality - 0.02


@pytest.mark.parametrize("workload", ["ramps", "random-bursts", "steps", "walk"])
def test_far_less_jank_than_b1_without_flicker(workload):
    own, b1 = (simulation(s, workload, **NOISY).metrics() for s in ("forecast", "b1"))
    assert own.jank < b1.jank / 5
    assert own.switches_per_s < 2 * b1.switches_per_s


def test_the_price_trades_jank_for_quality():
    low, high = (simulation(f"forecast:price={p}", "walk", **NOISY).metrics() for p in (0.02, 0.8))
    assert low.jank < high.jank
    assert low.quality < high.quality


@pytest.mark.parametrize(("reduce", "degrade"), [(0.5, 0.2), (0.85, 0.45)])
def test_learns_level_costs_that_it_was_not_told(reduce, degrade):
    costs = {"overhead_ms": 2.0, "noise_ms": 0.2, "reduce": reduce, "degrade": degrade}
    run = simulation("forecast", "ramps", frames=6000, **costs)
    assert run.metrics().jank < 0.01
    _, share, _, overhead = run.state.savings.weights
    learned_ms = overhead * 17.67 + share * (20 - overhead * 17.67)
    assert learned_ms == pytest.approx(2 + reduce * 18, rel=0.1)
    assert simulation("forecast", "burst", frames=6000, **costs).metrics().jank < 0.015


def test_learns_a_pattern_that_repeats_every_few_frames():
    work = np.resize([13, 19, 15, 13.5, 18.5], 3000) + np.random.default_rng(1).normal(0, 0.3, 3000)
    metrics = simulation("forecast", Workload("w", recording_ms=work), frames=3000).metrics()
    assert metrics.jank < 0.005
    assert metrics.quality > 0.85  # the oracle has 0.88


@pytest.mark.parametrize("seed", range(8))
def test_a_flurry_of_stalls_does_not_leave_it_degraded(seed):
    rng = np.random.default_rng(seed)
    work = rng.normal(14, 0.4, 900)
    for first in (100, 300, 500):
        work[first : first + 6] = rng.choice([14, 45, 100], 6)
    frames = simulation("forecast", Workload("w", recording_ms=work), frames=900).frames()
    assert quality(frames[700:, f.LEVEL].astype(int)) > 0.9


def test_a_perfectly_periodic_load_does_not_wear_its_quality_down():
    run = simulation("forecast", "scroll")
    run.advance(30_000)
    assert quality(run.advance(3600)[:, f.LEVEL].astype(int)) > 0.95


def test_sheds_announced_work_in_the_frame_that_has_it():
    screen = Screen()
    screen.play(1, main=8)
    screen.frame[f.ANNOUNCED_MS] = 40
    assert screen.play(0.001, main=48)[0].tolist() == [f.DEGRADE]
    screen.frame[f.ANNOUNCED_MS] = 0
    assert quality(screen.play(0.5, main=8)[0]) == 1


def test_keeps_quality_when_load_cannot_be_shed():
    assert simulation("forecast", "unsheddable", **NOISY).metrics().quality > 0.95


def test_its_decisions_do_not_depend_on_later_frames():
    work = np.random.default_rng(1).uniform(13, 18, 600)
    changed = np.r_[work[:400], work[400:] * 3]
    first, second = (
        simulation("forecast", Workload("w", recording_ms=w), frames=600).frames()[:, f.LEVEL]
        for w in (work, changed)
    )
    assert (first[:402] == second[:402]).all()
    assert (first != second).any()


@pytest.mark.parametrize(("before", "after"), [(60, 144), (144, 60), (60, 30), (30, 120)])
def test_follows_a_change_of_refresh_rate(before, after):
    screen = Screen()
    screen.play(1.5, before)
    assert screen.hz == pytest.approx(before, rel=0.02)
    screen.play(1, after)
    assert screen.hz == pytest.approx(after, rel=0.02)
    assert quality(screen.play(0.3, after)[0]) == 1
    screen.play(0.2, after, main=1250 / after)
    levels, missed = screen.play(1, after, main=1250 / after)
    assert (missed, np.median(levels)) == (0, f.REDUCE)


@pytest.mark.parametrize("cost_ms", [3, 5000], ids=["hidden tab", "huge stall"])
def test_one_huge_interval_is_soon_forgotten(cost_ms):
    screen = Screen()
    screen.play(1)
    screen.frame[[f.INTERVAL_MS, f.STEP_MS, f.COST_MS]] = 5000, 5000, cost_ms
    levels, _ = screen.play(1)
    assert np.count_nonzero(levels) <= (0 if cost_ms == 3 else 3)
    assert screen.hz == pytest.approx(60, rel=0.01)


@pytest.mark.parametrize("load", [{"main": 40}, {"compositor": 40}, {"compositor": 22}])
def test_sheds_load_and_is_back_at_full_within_a_second(load):
    screen = Screen()
    screen.play(1)
    assert screen.play(4, **load)[1] < Screen("b0").play(4, **load)[1] / 3
    screen.play(1)
    assert quality(screen.play(0.5)[0]) == 1


def test_gives_quality_back_when_shedding_does_not_help_the_compositor():
    screen = Screen()
    screen.play(2, fixed_compositor=24)
    assert quality(screen.play(3, fixed_compositor=24)[0]) > 0.95


def test_its_trials_under_compositor_load_drop_no_frames():
    screen = Screen()
    screen.play(1, compositor=40)
    levels, missed = screen.play(4, compositor=40)
    assert (missed, f.REDUCE in levels) == (0, True)
