import numpy as np
import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Stage
from harness.core.frame import DEGRADE, FULL, REDUCE
from harness.errors import InputError
from tests.support import level_at, played, simulation, steps

LIGHT = Stage(3, 0.3)
FIVE = 1, 0.75, 0.56, 0.39, 0.25
SIXTEEN = tuple(np.linspace(1, 0.25, 16))


def test_b1_reduces_an_idle_60_hz_page_and_its_cost_reading_twin_does_not():
    assert played("b1", 1, main=LIGHT).levels[-1] == REDUCE
    assert not played("b1-cost", 1, main=LIGHT).levels.any()


def test_drei_moves_a_tenth_every_ten_windows():
    levels = played("drei-like", 10, main=LIGHT).levels
    assert levels[0] == REDUCE
    assert np.argmax(levels == FULL) / 60 == pytest.approx(3 * 10 * 0.27, abs=0.4)
    assert played("drei-like", 10, main=Stage(3, 40)).levels[-1] == DEGRADE


def test_drei_takes_a_starting_level_bounds_and_a_limit_of_flips():
    at_50_fps = {"main": Stage(19.7, 0.3), "levels": FIVE}
    assert not played("drei-like:factor=1", 10, **at_50_fps).levels.any()
    strict = "drei-like:factor=1:lower=57:upper=62:iterations=3:by_level=true"
    assert set(played(strict, 10, **at_50_fps).levels) == {0, 1}
    assert np.count_nonzero(np.diff(played(strict + ":flipflops=2", 10, **at_50_fps).levels)) == 3


def test_model_viewer_steps_down_above_60_ms_and_up_below_40():
    run = played("model-viewer-like", 9, main=Stage(steps(55, 3, 70, 6, 30)), levels=FIVE)
    assert [level_at(run, time_s) for time_s in (2.9, 5.9, 8.9)] == [0, 1, 0]


@pytest.mark.parametrize(
    "name",
    [
        "drei-like:factor=1:lower=58:upper=99:by_level=true",
        "model-viewer-like:slow_ms=18:fast_ms=1",
    ],
)
def test_relative_bounds_follow_a_fast_display(name):
    at_110_fps = {"main": Stage(9), "hz": 144}
    assert played(name, 8, **at_110_fps).levels[-1] == FULL
    assert played(name + ":relative=true", 8, **at_110_fps).levels[-1] == REDUCE


def test_unity_falls_at_once_and_climbs_slowly():
    run = played("unity-like", 28, main=Stage(steps(40, 0.2, 3)), noise=0.02)
    assert [level_at(run, time_s) for time_s in (0.2, 2.2, 27)] == [DEGRADE, DEGRADE, FULL]


def test_unity_does_not_take_the_cost_of_its_own_change_for_load():
    app = {"main": Stage(18, change_ms=25), "apply_after_frames": 2, "levels": SIXTEEN}
    assert played("unity-like", noise=0.01, **app).score().quality > 0.82
    assert played("unity-like:settle=0", noise=0.01, **app).score().quality < 0.5


def test_unreal_keeps_a_tenth_spare_and_waits_8_frames_between_changes():
    assert played("unreal-like", 2, main=Stage(14.9), levels=FIVE).levels[-1] == 0
    assert played("unreal-like", 2, main=Stage(15.1), levels=FIVE).levels[-1] == 1
    levels = played("unreal-like", 4, main=Stage(steps(50, 1, 10)), levels=SIXTEEN).levels
    assert np.diff(np.flatnonzero(np.diff(levels))).min() == 8


def test_unreal_drops_at_once_after_two_late_frames():
    run = played("unreal-like:wait=1000", 2, main=Stage(steps(5, 1, 35)), levels=FIVE)
    assert run.levels[run.times_ms > 1001][:3].tolist() == [0, 0, 3]


@pytest.mark.parametrize("name", ["unity-like", "unreal-like"])
def test_the_engines_rules_see_a_gpu_that_holds_frames_back(name):
    own, b0 = (played(n, gpu=Stage(30), levels=FIVE).score() for n in (name, "b0"))
    assert own.jank < 0.6 * b0.jank


@pytest.mark.parametrize(
    "name",
    [
        "drei-like:iterations=0",
        "drei-like:factor=2",
        "drei-like:lower=70",
        "model-viewer-like:fast_ms=70",
        "unity-like:aim=0",
        "unreal-like:headroom=1",
    ],
)
def test_senseless_options_are_refused(name):
    with pytest.raises(InputError, match="must be"):
        find_scheduler(name).start(1)


@pytest.mark.parametrize("workload", ["sawtooth", "burst", "scroll"])
def test_predictor_aware_halves_b1s_jank(workload):
    own, b1, oracle = (
        simulation(name, workload, frames=6000, overhead_ms=0.4).metrics()
        for name in ("predictor-aware", "b1", "oracle")
    )
    assert own.jank <= b1.jank / 2
    assert own.quality > oracle.quality - 0.04


@pytest.mark.parametrize("name", ["pretrained-frozen", "pretrained-online", "dagger"])
def test_pretrained_networks_decide_alike_on_2_and_16_cores(name):
    small, large = (simulation(name, cores=cores).metrics() for cores in (2, 16))
    assert small == large
    assert 0.8 < small.quality < 1
