from dataclasses import replace

import pytest

from harness import api
from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import is_situation
from harness.sim.playback import play
from tests.support import EXAMPLES

SWELL = EXAMPLES / "swell.json"
HALF_RATE = api.Situation(seconds=5, levels=(1, 0.4), gpu=api.Stage(1000 / 30))


def test_a_situations_file_is_scored_by_what_the_viewer_saw(tempo):
    found = tempo("simulate --schedulers unity-like --reps 1 --json --workloads", SWELL).json
    truth = play(find_scheduler("unity-like"), api.load_situation(SWELL)).score()
    [standing] = found["rankings"][0]["standings"]
    for figure in ("loss", "jank", "quality", "changes_per_min"):
        assert standing[figure] == pytest.approx(getattr(truth, figure))
    assert found["cells"][0]["workload"] == str(SWELL)


def test_each_repetition_plays_the_next_of_a_family():
    runs = api.simulate("b0", "family:moving", reps=3, seed=7).runs
    alone = [api.simulate("b0", one, reps=1).runs[0] for one in api.family("moving", 3, seed=7)]
    assert [run.levels for run in runs] == [run.levels for run in alone]
    janks = [run.metrics.jank for run in alone]
    assert [run.metrics.jank for run in runs] == pytest.approx(janks, abs=0.01)


def test_situations_with_one_name_are_kept_apart():
    light = replace(HALF_RATE, gpu=api.Stage(3))
    cells = api.cells(api.simulate("b0", [HALF_RATE, light], reps=1))
    assert [(c.workload, round(c.jank, 2)) for c in cells] == [
        ("situation", 0.5),
        ("situation#2", 0),
    ]


def test_a_rate_and_a_ladder_replace_the_situations_own():
    def lowest(situation, **conditions):
        [cell] = api.cells(api.simulate("always-lowest", situation, reps=1, **conditions))
        return round(cell.jank, 2), round(cell.quality, 2)

    assert lowest(HALF_RATE) == (0, 0.4)
    assert lowest(HALF_RATE, refresh_hz=150) == (0.5, 0.4)
    # A share of 0.7 lies midway between the true costs of 1 and 0.6, so a frame takes 1.6 periods.
    dear = replace(HALF_RATE, gpu=api.Stage(1000 / 30, costs=(1, 0.6)))
    assert lowest(dear, levels=(1, 0.9, 0.7)) == (pytest.approx(0.375, abs=0.011), 0.7)


def test_a_trace_has_the_truth_beside_the_log():
    frames = api.trace("always-lowest", replace(HALF_RATE, apply_after_frames=2))
    assert frames["shown_level"][:4].tolist() == [0, 0, 1, 1]
    assert frames["missed_after"][:10].any()
    assert len(frames["time_ms"]) == len(frames["cost_ms"])


def test_a_situation_is_saved_and_loaded_and_replaces_no_other_file(tmp_path):
    [situation] = api.family("awkward", 1)
    api.save_situation(HALF_RATE, tmp_path / "a.json")
    api.save_situation(situation, tmp_path / "a.json")
    assert api.load_situation(tmp_path / "a.json") == situation
    for mine in ('{"name": "my-app", "version": "1.0.0"}', "[16, 17]"):
        (tmp_path / "package.json").write_text(mine)
        with pytest.raises(api.InputError, match="is not a situation"):
            api.save_situation(situation, tmp_path / "package.json")
        assert (tmp_path / "package.json").read_text() == mine


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"hz": 60,', "Invalid JSON"),
        ('{"hz": 6000}', "hz must be from 10 to 500"),
        ('{"secnds": 5, "gpu": {"work_ms": 20}}', "secnds"),
        ('{"gpu": {"work": 20}}', "gpu.work"),
        ('{"levels": [1, 0.5], "gpu": {"costs": [1]}}', "a number for each level"),
        ('{"main": {"work_ms": [[5, 1], [2, 9]]}}', "in order of time"),
        ('{"main": {"work_ms": "12 ms"}}', "main.work_ms"),
    ],
)
def test_a_bad_situation_is_named_with_its_fault(tempo, tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    done = tempo("simulate --schedulers b0 --workloads bad.json")
    assert (done.code, done.out) == (2, "")
    assert "bad.json" in done.err
    assert message in done.err


@pytest.mark.parametrize("text", ["[16, 17]", '{"traceEvents": [{"args": {"work_ms": 1}}]}'])
def test_a_recording_in_json_is_not_taken_for_a_situation(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    assert not is_situation(str(tmp_path / "a.json"))


@pytest.mark.parametrize(
    "line", ["compare --workloads", "gate --max-jank 5% --workload", "serve --static s --workloads"]
)
def test_the_browser_commands_refuse_a_situation(tempo, line):
    done = tempo(line, SWELL)
    assert (done.code, "cannot run in the browser" in done.err) == (2, True)
