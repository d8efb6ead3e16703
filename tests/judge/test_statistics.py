import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import api
from harness.core import frame as f
from harness.core.score import step_on_grid
from harness.judge.intervals import difference_interval
from harness.judge.metrics import Tally, confusion
from harness.judge.statistics import cohens_d, mann_whitney
from harness.records.results import Results
from harness.records.runs import RunSpec, Setback
from harness.study.drift import drift_gate
from tests.support import made_up_runs, simulation, summarise

samples = st.lists(st.integers(0, 8), min_size=4, max_size=12).map(lambda v: np.array(v) / 100)


@given(samples, samples)
def test_u_counts_pairs_and_swapping_sides_mirrors_everything(a, b):
    wins = sum((x > y) + (x == y) / 2 for x in a for y in b)
    u, p = mann_whitney(a, b)
    assert u == min(wins, len(a) * len(b) - wins)
    assert 0 < p <= 1
    assert mann_whitney(b, a) == pytest.approx((u, p))
    assert cohens_d(a, b) == pytest.approx(-cohens_d(b, a))
    low, high = difference_interval(a, b)
    assert low <= a.mean() - b.mean() <= high


def test_d_without_spread_is_infinite_or_zero():
    assert cohens_d(np.full(5, 0.1), np.full(7, 0.2)) == -math.inf
    assert cohens_d(np.full(5, 0.1), np.full(7, 0.1)) == 0


def test_the_difference_interval_covers_the_truth_on_four_runs():
    rng = np.random.default_rng(0)
    found = [difference_interval(rng.normal(1, 2, 4), rng.normal(0, 1, 4)) for _ in range(400)]
    assert 0.92 < np.mean([low < 1 < high for low, high in found]) < 0.99


@given(st.lists(st.integers(0, 500), max_size=5))
def test_metrics_do_not_depend_on_how_frames_are_split(cuts):
    frames = simulation("b1", "walk", frames=500).frames()
    tally, kept = Tally(None), frames[30:, f.INTERVAL_MS]
    for part in np.split(frames, sorted(cuts)):
        tally.add(part)
    metrics = tally.metrics()
    assert metrics.jank == np.mean(kept > 17.67)
    assert metrics.p95_ms == pytest.approx(np.quantile(kept, 0.95, method="inverted_cdf"), abs=1e-3)
    assert metrics.longest_stall_ms == pytest.approx(kept.max(), abs=1e-3)
    switches = np.count_nonzero(np.diff(frames[30:, f.LEVEL]))
    assert metrics.switches_per_s == pytest.approx(1000 * switches / kept.sum())


def test_a_shadow_decision_is_scored_against_the_next_frame():
    decisions, missed = np.zeros(50), np.zeros(50)
    decisions[[39, 45]], missed[[40, 45]] = f.REDUCE, 1
    counts = confusion(decisions, missed)
    assert (counts.tp, counts.fp, counts.fn, counts.tn) == (1, 1, 1, 17)


@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        ([0.024, 0.016], "PASS"),
        ([0.026, 0.02], "WARNING"),
        ([0.026, 0.014], "STOP"),
        ([0.045, 0.02], "STOP"),
    ],
)
def test_the_drift_gate(later, verdict):
    runs = made_up_runs("b1", [0.02] * 5) + made_up_runs("b1", later, part="part2")
    runs += made_up_runs("pretrained-frozen", [0.1] * 5, part="part2")
    assert drift_gate(runs).verdict == verdict
    assert bool(summarise(Results(runs)).comparisons) == (verdict != "STOP")
    [comparison] = api.compare(Results(runs), "b1", "pretrained-frozen")
    assert comparison.verdict.startswith("No verdict: the drift") == (verdict == "STOP")


def study(count):
    spread = np.arange(count) / 1000
    return made_up_runs("b1", 0.01 + spread, quality=0.9) + made_up_runs("predictor", 0.05 + spread)


def test_the_verdict_names_the_winner_with_its_cost_in_quality():
    [comparison] = summarise(Results(study(10))).comparisons
    assert comparison.verdict == (
        "b1 beats predictor: 4.00 points less jank, at 10.0 points less quality."
    )


def test_too_few_runs_give_no_interval_and_no_verdict():
    summary = summarise(Results(study(3)))
    assert summary.verdict.startswith("No verdict")
    assert {cell.jank_ci for cell in summary.cells} == {summary.comparisons[0].p} == {None}


def test_only_failures_that_were_never_made_good_withhold_the_verdict():
    def failures(reps):
        return [Setback(RunSpec("part1", "w", "b1", rep), "failed") for rep in reps]

    assert summarise(Results(study(10), failures([0, 1, 2]))).comparisons[0].winner == "b1"
    assert "2 of 22 runs failed" in summarise(Results(study(10), failures([10, 11]))).verdict


def test_a_replay_mismatch_withholds_every_verdict():
    first, *others = study(10)
    results = Results([replace(first, replay_mismatches=1), *others])
    assert "came out differently" in summarise(results).verdict
    assert api.compare(results, "b1", "predictor")[0].winner is None


def intervals(*milliseconds):
    frames = np.zeros((len(milliseconds), f.SIGNALS))
    frames[:, f.INTERVAL_MS] = frames[:, f.STEP_MS] = milliseconds
    return frames


def test_warm_up_ends_after_half_a_second_and_its_stall_is_kept():
    frames = intervals(0, *[100] * 28, *[20] * 60)
    metrics = Tally(20).add(frames[:3]).add(frames[3:]).metrics()
    assert (metrics.frames, metrics.missed, metrics.warmup_stall_ms) == (83, 23 * 4, 100)
    assert Tally(20, warmup_limit_ms=math.inf).add(frames).metrics().jank == 0


@pytest.mark.parametrize(
    ("period_ms", "seamless", "flicker"), [(10, False, 0.3), (10, True, 0), (None, False, 0)]
)
def test_only_a_visible_change_of_level_is_flicker(period_ms, seamless, flicker):
    frames = intervals(*[10] * 40)
    frames[[33, 34, 39], f.LEVEL] = 1
    assert Tally(period_ms, seamless=seamless).add(frames).metrics().flicker == flicker


@pytest.mark.parametrize(
    ("steps_ms", "jank"),
    [
        pytest.param([16.7, 16.6, 33.4], 0.25, id="Chromium"),
        pytest.param([17, 16, 17, 33], 0.2, id="a 1 ms clock"),
        pytest.param([14, 19, 16, 18, 16], 0, id="WebKit, idle"),
        pytest.param([20, 21, 19], 1 / 6, id="WebKit, 20 ms of work"),
    ],
)
def test_missed_vsyncs_are_counted_under_any_timestamps(steps_ms, jank):
    lateness = np.zeros(1)
    on_grid = [step_on_grid(lateness, ms, 1000 / 60) for ms in steps_ms * 200]
    assert Tally(1000 / 60).add(intervals(*on_grid)).metrics().jank == pytest.approx(jank, abs=0.01)
