import numpy as np
import pytest

from harness.catalogue.situations import Stage
from harness.core.frame import DEGRADE, FULL, REDUCE
from tests.support import level_at, played, simulation, steps

LIGHT = Stage(3, 0.3)


def test_b1_reduces_an_idle_60_hz_page_and_its_cost_reading_twin_does_not():
    assert played("b1", 1, main=LIGHT).levels[-1] == REDUCE
    assert not played("b1-cost", 1, main=LIGHT).levels.any()


def test_drei_moves_a_tenth_every_ten_windows():
    levels = played("drei-like", 10, main=LIGHT).levels
    assert levels[0] == REDUCE
    assert np.argmax(levels == FULL) / 60 == pytest.approx(3 * 10 * 0.27, abs=0.4)
    assert played("drei-like", 10, main=Stage(3, 40)).levels[-1] == DEGRADE


def test_model_viewer_steps_down_above_26_ms_and_up_below_18():
    run = played("model-viewer-like", 5, main=Stage(steps(24, 2, 30, 4, 3)))
    assert [level_at(run, time_s) for time_s in (1.9, 3.9, 4.9)] == [FULL, REDUCE, FULL]


def test_unity_falls_at_once_and_climbs_slowly():
    run = played("unity-like", 28, main=Stage(steps(40, 0.2, 3)), noise=0.02)
    assert [level_at(run, time_s) for time_s in (0.2, 2.2, 27)] == [DEGRADE, DEGRADE, FULL]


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
