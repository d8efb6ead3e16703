import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from playwright._impl._driver import compute_driver_executable

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Clock, Events, Situation, Stage, read_situation
from harness.core import frame as f
from harness.core.curve import new_curve, value_at
from harness.errors import InputError
from harness.sim.families import FAMILIES, WEBKIT, family
from harness.sim.oracle import best_fixed, best_that_fits, play_fixed, play_oracle
from harness.sim.playback import play
from tests.support import OUTSIDE, needs_outside_files, played, simulation, steps


@pytest.mark.parametrize(
    ("situation", "jank"),
    [
        ({"main": Stage(15), "gpu": Stage(15)}, 0),
        ({"main": Stage(15), "gpu": Stage(15), "in_flight": 1}, 1 - 16.67 / 30),
        ({"main": Stage(10, 10)}, 1 - 16.67 / 20),
        ({"main": Stage(20, waits=True)}, 0.5),
        ({"gpu": Stage(25)}, 1 - 16.67 / 25),
        ({"main": Stage(10), "hz": 144}, 1 - 6.94 / 10),
        ({"main": Stage(10), "hz": 144, "target_fps": 60}, 0),
        ({"main": Stage(22), "cap_fps": 30}, 0),
        ({"main": Stage(3), "pauses": Events((500, 900), every=10)}, 0),
        ({"main": Stage(3), "tasks": Events((40, 40), every=9)}, 0.1),
        ({"main": Stage(3), "stalls": Events((40, 40), every=9)}, 0.1),
        ({"main": Stage(steps(3, 1, 33.33)), "cycle_s": 2}, 0.25),
    ],
)
def test_jank_at_full_is_what_the_arithmetic_gives(situation, jank):
    assert played("b0", **situation).score().jank == pytest.approx(jank, abs=0.01)


def test_the_page_cannot_time_the_gpu():
    frames = played("b0", main=Stage(2), gpu=Stage(30)).frames[5:]
    assert frames[:, f.COST_MS] == pytest.approx(2)
    assert frames[:, f.INTERVAL_MS].mean() == pytest.approx(30, rel=0.01)


def test_a_change_is_applied_late_and_paid_for_at_the_levels_true_cost():
    main = Stage(10, 1, costs=(1, 0.9, 0.8), change_ms=30)
    run = played("always-degrade", 1, main=main, apply_after_frames=2, first_use_ms=5)
    assert run.levels[:4].tolist() == [0, 0, 2, 2]
    assert run.frames[1:5, f.COST_MS] == pytest.approx([11, 11, 44, 9])
    assert (run.score().missed, run.score().changes_per_min) == (1, 60)


def test_a_cap_keeps_its_rate_on_a_display_that_it_does_not_divide():
    assert played("b0", 10, hz=144, cap_fps=60).score().frames == pytest.approx(600, abs=2)


def test_webkits_timestamps_are_whole_and_uneven_on_an_idle_page():
    run = played("b0", main=Stage(1), clock=WEBKIT)
    assert set(range(14, 20)) <= set(run.frames[2:, f.STEP_MS]) <= set(range(13, 21))
    assert run.score().missed == 0


def test_without_post_task_other_tasks_count_as_cost():
    def cost(post_task):
        tasks = Events((5, 5), every=1)
        return played("b0", 1, main=Stage(2), tasks=tasks, clock=Clock(post_task=post_task))

    assert [cost(has).frames[-1, f.COST_MS] for has in (True, False)] == pytest.approx([2, 7])


def test_no_scheduler_is_told_the_period():
    for frames in (
        played("b0", 2, hz=144).frames,
        simulation("b0", "constant", refresh_hz=144).frames(),
    ):
        assert frames[[0, -1], f.BUDGET_MS] == pytest.approx([f.DEFAULT_BUDGET_MS, 1000 / 144])


def test_a_curve_is_level_outside_its_points_and_can_go_back():
    curve = new_curve([(1, 10), (3, 20), (3, 5)])
    assert [value_at(curve, ms) for ms in (0, 2000, 3000, 9000, 1500)] == [10, 15, 5, 5, 12.5]


def test_the_oracle_follows_a_load_only_while_changes_are_worth_it():
    slow = Situation(main=Stage(steps(8, 10, 30, 20, 8), change_ms=30), warmup_s=0)
    score = play_oracle(slow).score()
    assert score.changes_per_min == 4
    assert score.quality == pytest.approx((1 + 0.35 + 1) / 3, abs=0.01)
    assert score.loss < best_fixed(slow)[1].loss
    fast = replace(slow, main=Stage(steps(8, 0.3, 30), change_ms=60), cycle_s=0.6)
    assert play_oracle(fast).score().quality < 0.37
    assert best_fixed(fast)[0] == 2


def test_the_best_level_that_fits_has_a_tenth_to_spare():
    fits = [best_that_fits(Situation(gpu=Stage(ms))) for ms in (14.5, 16, 22, 50)]
    assert fits == [0, 1, 2, None]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_is_seeded_and_survives_a_file(name, tmp_path):
    situations = family(name, 20, seed=1)
    assert situations[:5] == family(name, 5, seed=1) != family(name, 5, seed=2)
    for situation in situations:
        (tmp_path / "s.json").write_bytes(situation.to_json())
        assert read_situation(tmp_path / "s.json") == situation
    first, again = (play(find_scheduler("b1"), situations[1]).frames for _ in range(2))
    assert np.array_equal(first, again)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"hz": 5}', "hz must be from 10 to 500"),
        ('{"noise": NaN}', "noise must be"),
        ('{"gpu": {"work": 1}}', "gpu.work"),
        ('{"main": {"work_ms": [[2, 1], [1, 1]]}}', "main.work_ms needs points"),
        ('{"main": {"costs": [1, 0.5]}}', "a number for each level"),
        ('{"levels": [0.5, 1]}', "levels must be"),
        ("{", "Invalid JSON"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_field(tmp_path, text, message):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(InputError, match=f"s.json.*{message}"):
        read_situation(tmp_path / "s.json")


@needs_outside_files
def test_agrees_with_an_outside_model_at_fixed_levels():
    script = f"""
      import {{ DEFAULTS, play, score }} from "{(OUTSIDE / "display/display.mjs").as_uri()}";
      import {{ SCENARIOS }} from "{(OUTSIDE / "display/scenarios.mjs").as_uri()}";
      const scenes = Object.values(SCENARIOS).map(([, scene]) => ({{ ...DEFAULTS, ...scene }}));
      const plain = scenes.filter((s) => Object.values(s).every((v) => typeof v !== "function"));
      const jank = (s, level) => score(play(() => ({{ next: () => level }}), s), s).missed / 100;
      console.log(JSON.stringify(plain.map((s) => [s, [0, 1, 2].map((n) => jank(s, n))])));"""
    node = [compute_driver_executable()[0], "--input-type=module", "--eval", script]
    scenes = json.loads(subprocess.check_output(node, cwd=OUTSIDE / "display"))
    assert len(scenes) > 40
    for s, janks in scenes:
        situation = Situation(
            seconds=s["seconds"],
            levels=s["options"].get("levels", f.MULTIPLIERS),
            target_fps=s["wantFps"],
            hz=s["hz"],
            main=Stage(s["mainMs"], s["fixedMainMs"], s["shares"], 0, s["afterMain"] == "vsync"),
            gpu=Stage(s["gpuMs"], s["fixedGpuMs"], s["shares"], 0, s["afterGpu"] == "vsync"),
            noise=s["noise"],
            in_flight=s["inFlight"],
            cap_fps=s["capFps"],
            clock=Clock(start_jitter_ms=s["startJitterMs"]),
        )
        own = [play_fixed(situation, level).score().jank for level in range(3)]
        assert own == pytest.approx(janks, abs=0.02), s
