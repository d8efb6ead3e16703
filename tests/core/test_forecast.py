"""The frame-exact rule, which forecast follows where changes are seamless."""

import numpy as np
import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import Workload
from harness.core import frame as f
from harness.core.forecasting.savings import OVERHEAD
from harness.sim.replay import replay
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
    run, burst = (simulation("forecast", w, frames=6000, **costs) for w in ("ramps", "burst"))
    run.world.briefing.choices[:] = burst.world.briefing.choices[:] = f.MULTIPLIERS
    assert run.metrics().jank < 0.01
    share, overhead = run.state.exact.savings.weights[[f.REDUCE, OVERHEAD]]
    learned_ms = overhead * 17.67 + share * (20 - overhead * 17.67)
    assert learned_ms == pytest.approx(2 + reduce * 18, rel=0.1)
    assert burst.metrics().jank < 0.015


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
    frames = simulation("forecast", "constant", frames=100).frames()
    frames[60, f.ANNOUNCED_MS] = 40
    decisions, _ = replay(find_scheduler("forecast"), 42, frames)
    assert (np.flatnonzero(decisions).tolist(), decisions[60]) == ([60], f.DEGRADE)


@pytest.mark.parametrize("workload", ["sawtooth", "burst", "scroll"])
def test_a_load_with_no_noise_does_not_make_it_reckless(workload):
    assert simulation("forecast", workload, frames=6000, overhead_ms=0.3).metrics().jank <= 0.001


def test_a_finer_ladder_keeps_more_quality():
    fine = tuple(np.linspace(1, 0.35, 8).tolist())
    three, eight = (
        simulation("forecast", "steps", levels=v, **NOISY).metrics() for v in (None, fine)
    )
    assert eight.quality > three.quality + 0.03
    assert eight.jank < 0.01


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
