"""The fit, on frames that the simulator made from a situation that the test knows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.situations import Events, Situation, Stage
from harness.core.schedulers import tour
from harness.sim.fit.changes import LONGEST_DELAY, fit_changes
from harness.sim.fit.check import check
from harness.sim.fit.frames import Frames
from harness.sim.fit.levels import levels_of, unsheddable_ms
from harness.sim.fit.model import fit_situation
from harness.sim.playback import play

TOUR = Scheduler("tour", tour)
SWELL = tuple((t / 10, 1 + 0.4 * np.sin(t / 6)) for t in range(81))


def swelling(mean_ms):
    return tuple((time_s, mean_ms * load) for time_s, load in SWELL)


def app(**more):
    return Situation(seconds=8, warmup_s=0.5, noise=0.04, **more)


def visit(scheduler, situation, seed):
    return Frames.of(play(scheduler, situation, seed).frames, 1000 / situation.hz)


def fitted(truth, seed=0):
    tours = [visit(TOUR, truth, seed + rep) for rep in (1, 2)]
    full = visit(find_scheduler("fixed"), truth, seed)
    return fit_situation("fitted", truth.options, full, tours, fit_changes(tours))


def levels(situation):
    return levels_of(situation, [0] * len(situation.levels))


@settings(max_examples=20)
@given(
    count=st.integers(2, 6),
    work_ms=st.floats(6, 25),
    fixed_ms=st.floats(0, 5),
    bend=st.floats(0.6, 1.5),
    change_ms=st.sampled_from([0, 6, 15, 30]),
    delay=st.integers(0, LONGEST_DELAY),
    moves=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_it_finds_the_costs_and_the_delay(
    count, work_ms, fixed_ms, bend, change_ms, delay, moves, seed
):
    shares = np.linspace(1, 0.25, count)
    work = swelling(work_ms) if moves else work_ms
    main = Stage(work, fixed_ms, tuple(shares**bend), change_ms)
    truth = app(levels=tuple(shares), main=main, apply_after_frames=delay)
    found = fitted(truth, seed)
    assert found.apply_after_frames == delay
    assert found.main.change_ms == pytest.approx(change_ms, rel=0.2, abs=1)
    for level, true in zip(levels(found), levels(truth), strict=True):
        assert level.cost_ms == pytest.approx(true.cost_ms, rel=0.1)


def test_the_cost_that_no_level_sheds():
    assert unsheddable_ms(levels(fitted(app(main=Stage(10, 4))))) == pytest.approx(4, abs=0.3)
    idle_levels = fitted(app(main=Stage(0, 9)))
    assert unsheddable_ms(levels(idle_levels)) == pytest.approx(9, abs=0.3)


def test_a_change_that_saves_nothing_shows_its_delay_by_its_cost():
    tours = [visit(TOUR, app(main=Stage(0, 5, change_ms=8), apply_after_frames=2), 1)]
    assert fit_changes(tours).delay == 2
    assert fit_changes([visit(TOUR, app(main=Stage(0, 5)), 1)]).delay is None


def test_a_first_use_is_told_from_the_cost_of_every_change():
    found = fitted(app(main=Stage(8, change_ms=5), first_use_ms=60))
    assert (found.first_use_ms, found.main.change_ms) == pytest.approx((60, 5), rel=0.2)


@pytest.mark.parametrize("waits", [False, True])
def test_a_gpu_is_seen_by_the_frames_that_it_holds_back(waits):
    truth = app(main=Stage(0, 2), gpu=Stage(swelling(24), costs=(1, 0.85, 0.35), waits=waits))
    found = fitted(truth)
    assert found.gpu.waits == waits
    assert found.gpu.costs[1] == pytest.approx(0.85, abs=0.05)
    for name in ("b0", "always-reduce", "always-degrade"):
        janks = [play(find_scheduler(name), one).score().jank for one in (found, truth)]
        assert janks[0] == pytest.approx(janks[1], abs=0.02)


def test_stalls_are_no_part_of_the_load():
    found = fitted(app(main=Stage(6), stalls=Events((30, 30), every=25)))
    assert found.stalls.chance == pytest.approx(1 / 25, rel=0.25)
    assert max(level.peak_ms for level in levels(found)) < 7
    assert found.gpu == Stage()


def test_the_check_passes_the_same_app_and_fails_one_that_has_changed():
    truth = app(main=Stage(swelling(16), 2, change_ms=10), apply_after_frames=1)
    found = fitted(truth)
    assert all(one.holds for one in check(found, visit(TOUR, truth, 9)))
    for other in (truth.slowed(1.5), replace(truth, gpu=Stage(0, 25))):
        assert not all(one.holds for one in check(found, visit(TOUR, other, 9)))
