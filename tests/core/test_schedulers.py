import numpy as np
import pytest

from harness.core.frame import DEGRADE, FULL, REDUCE
from tests.core.screen import Screen
from tests.support import simulation


def test_b1_reduces_an_idle_60_hz_page_and_its_cost_reading_twin_does_not():
    assert Screen("b1").play(1)[0][-1] == REDUCE
    assert not Screen("b1-cost").play(1)[0].any()


def test_drei_moves_a_tenth_every_ten_windows():
    levels, _ = Screen("drei-like").play(10)
    assert levels[0] == REDUCE
    assert np.argmax(levels == FULL) / 60 == pytest.approx(3 * 10 * 0.27, abs=0.4)
    assert Screen("drei-like").play(10, fixed=40)[0][-1] == DEGRADE


def test_model_viewer_steps_down_above_26_ms_and_up_below_18():
    screen = Screen("model-viewer-like")
    assert not screen.play(2, main=24)[0].any()
    assert screen.play(2, main=30)[0][-1] == REDUCE
    assert screen.play(1)[0][-1] == FULL


def test_unity_falls_at_once_and_climbs_slowly():
    screen = Screen("unity-like")
    assert screen.play(0.2, main=40)[0][-1] == DEGRADE
    assert screen.play(2)[0][-1] == DEGRADE
    assert screen.play(25)[0][-1] == FULL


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
