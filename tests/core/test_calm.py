"""The calm rule, which forecast follows on a display, and the period that it is given."""

import numpy as np
import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Events, Stage
from harness.core import frame as f
from harness.core.forecasting.changes import DELAY, TOLL
from harness.core.ladder import Options
from harness.sim.families import FIREFOX, WEBKIT, family
from harness.sim.oracle import best_that_fits
from harness.sim.playback import play
from harness.sim.replay import replay
from tests.support import level_at, played, steps

LIGHT = Stage(3, 0.5)
SIX = (1, 0.77, 0.56, 0.39, 0.25, 0.14)


def run(seconds=30, **situation):
    return played("forecast", seconds, **{"main": LIGHT, "noise": 0.03, "warmup_s": 2} | situation)


def change_times_s(playback):
    return playback.times_ms[1:][np.diff(playback.levels) != 0] / 1000


def test_steady_situations_are_smooth_calm_and_rich():
    for situation in family("steady", 40, seed=100):
        score = play(find_scheduler("forecast"), situation).score()
        assert score.jank <= 0.02, situation.name
        assert score.changes_per_min <= 30, situation.name
        assert score.quality >= situation.levels[best_that_fits(situation)] - 0.05, situation.name


def test_no_level_is_flashed_under_moving_loads():
    scores = [play(find_scheduler("forecast"), s).score() for s in family("moving", 40, seed=100)]
    assert max(score.blips_per_min for score in scores) == 0
    assert np.mean([score.jank for score in scores]) < 0.01


@pytest.mark.parametrize("stage", ["main", "gpu"])
def test_drops_fast_and_comes_back(stage):
    playback = run(20, levels=SIX, **{stage: Stage(steps(5, 3, 36, 5, 5), 0.5)})
    assert [level_at(playback, time_s) for time_s in (2.9, 3.4, 19)] == [0, 3, 0]


def test_waits_ever_longer_after_a_failed_climb():
    climbs_s = change_times_s(run(60, gpu=Stage(21)))[1::2]
    waits_s = np.diff(climbs_s)
    assert 2 <= len(waits_s) <= 4
    assert waits_s[1] > 1.5 * waits_s[0]


@pytest.mark.parametrize(
    "situation",
    [
        {"clock": WEBKIT},
        {"clock": WEBKIT, "hz": 120},
        {"clock": FIREFOX, "hz": 240, "main": Stage(1.5)},
        {"pauses": Events((300, 5000), every=20)},
        {"stalls": Events((50, 200), every=100)},
        {"hz": 144, "target_fps": 60, "main": Stage(11)},
    ],
)
def test_never_sheds_on_a_page_that_keeps_up(situation):
    assert not run(**situation).levels.any()


@pytest.mark.parametrize(
    "situation",
    [
        {"hz": 30, "main": Stage(22)},
        {"hz": 144, "cap_fps": 60},
        {"cap_fps": 45},
        {"gpu": Stage(0, 24)},
        {"main": Stage(0, 20)},
        {"tasks": Events((40, 50), chance=0.05)},
    ],
)
def test_undoes_shedding_that_does_not_help(situation):
    score = run(60, **situation).score()
    assert score.quality > 0.93
    assert score.changes_per_min < 15


@pytest.mark.parametrize(
    "situation",
    [
        {"gpu": Stage(30, waits=True), "in_flight": 1},
        {"hz": 144, "gpu": Stage(18), "main": Stage(1)},
        {"hz": 120, "main": Stage(20), "clock": FIREFOX},
        {"main": Stage(20), "clock": WEBKIT},
        {"gpu": Stage(24), "seamless": True},
        {"gpu": Stage(300), "levels": (1, 0.3, 0.04), "warmup_s": 10},
    ],
)
def test_sheds_what_hides_as_a_slower_display(situation):
    assert run(60, **situation).score().jank < 0.05


@pytest.mark.parametrize("late", [0, 4])
def test_learns_what_a_change_costs_and_how_late_it_applies(late):
    main = Stage(steps(8, 3, 20), change_ms=35)
    learned = run(main=main, cycle_s=7, apply_after_frames=late).state.calm.changes.now
    assert learned[DELAY] in (late + 1, late + 2)
    assert learned[TOLL] == pytest.approx(35 / 16.67, abs=0.5)


def test_single_frames_are_drawn_at_full():
    frames = run(3, main=Stage(40)).frames[:60]
    frames[50:, f.STEP_MS] = frames[50:, f.INTERVAL_MS] = 700
    options = Options(seamless=False, vsync=True)
    decisions, _ = replay(find_scheduler("forecast"), 42, frames, options)
    assert decisions[[49, 50, 53]].tolist() == [f.DEGRADE, f.DEGRADE, f.FULL]


@pytest.mark.parametrize(("before", "after"), [(60, 144), (144, 60), (60, 30), (30, 120)])
def test_the_budget_follows_a_change_of_refresh_rate(before, after):
    playback = played("b0", 6, main=LIGHT, hz=steps(before, 3, after), clock=FIREFOX)
    budgets_ms = np.interp([2900, 5900], playback.times_ms, playback.frames[:, f.BUDGET_MS])
    assert 1000 / budgets_ms == pytest.approx([before, after], rel=0.02)


@pytest.mark.parametrize("work_ms", [1, 20, 30])
def test_missed_vsyncs_are_counted_under_webkits_timestamps(work_ms):
    playback = played("b0", 10, main=Stage(work_ms), clock=WEBKIT)
    assert playback.frames[:, f.MISSED].sum() == pytest.approx(playback.missed.sum(), rel=0.1)
