import tracemalloc

import numpy as np
import pytest

from harness import api
from harness.sim import engine
from tests.support import EXAMPLES, simulation


def test_results_do_not_depend_on_the_number_of_cores(tempo):
    line = "simulate --schedulers Predictor,b1 --workloads walk --reps 4 --overhead 1 --noise 0.3"
    one, three = (tempo(f"{line} --json --jobs {jobs}").json for jobs in (1, 3))
    assert one == three
    assert {"workload", "scheduler", "n", "jank", "quality", "mean_dt_ms"} <= one["cells"][0].keys()
    assert {"workload", "a", "b", "u", "p", "d"} <= one["comparisons"][0].keys()


def test_reference_rows_level_costs_and_budget():
    results = api.simulate("always-reduce,oracle", "constant", reps=1, reduce=0.5, budget_ms=3)
    assert [(c.quality, c.mean_dt_ms, c.jank) for c in api.cells(results)] == [(0.5, 2.5, 0)] * 2


def test_a_ladder_and_seamless_changes(tempo):
    line = "simulate --schedulers always-lowest,b1-cost --workloads sawtooth --hz 60 --reps 1"
    seen, unseen = (
        tempo(f"{line} --levels 1,0.8,0.6,0.2 --json {flag}").json for flag in ("", "--seamless")
    )
    assert seen["cells"][0]["quality"] == pytest.approx(0.2)
    [b1_seen], [b1_unseen] = (
        [one for one in found["rankings"][0]["standings"] if one["scheduler"] == "b1-cost"]
        for found in (seen, unseen)
    )
    assert b1_unseen["loss"] == pytest.approx(b1_unseen["jank"] - 0.1 * b1_unseen["quality"])
    assert b1_seen["changes_per_min"] > 0
    changes_per_vsync = b1_seen["changes_per_min"] / 3600
    assert b1_seen["loss"] - b1_unseen["loss"] == pytest.approx(changes_per_vsync, rel=0.01)


def test_the_report_opens_with_a_verdict_and_plots_each_scheduler_by_name(tempo, tmp_path):
    line = "simulate --schedulers b0,b1,oracle --workloads sawtooth --reps 4 --out out --json"
    assert tempo(line).json["verdict"].startswith("sawtooth: b1 leads b0 by ")
    page = (tmp_path / "out" / "report.html").read_text()
    assert '<p class="verdict">sawtooth: b1 leads b0' in page
    plot = page[page.index("<svg") : page.index("</svg>")]
    assert all(f">{name}</text>" in plot for name in ("b0", "b1", "oracle"))


def test_overhead_has_the_mean_and_spread_asked_for():
    frames = api.trace("b0", "constant", frames=20_000, overhead_ms=0.4, noise_ms=0.2)
    overhead = frames["interval_ms"][1:] - 5
    assert (overhead.mean(), overhead.std()) == pytest.approx((0.4, 0.2), rel=0.05)


@pytest.mark.parametrize("hz", [30, 60, 120, 144])
def test_on_vsync_jank_is_the_share_of_vsyncs_missed(hz):
    def run(periods):
        return simulation("b0", "constant", refresh_hz=hz, overhead_ms=periods * 1000 / hz - 5)

    assert run(0.9).metrics().jank == 0
    assert run(0.9).metrics().mean_dt_ms == pytest.approx(1000 / hz)
    assert run(1.25).metrics().jank == pytest.approx(0.2, abs=0.001)


def test_seeded_workloads_repeat_and_differ_by_seed():
    first, again, other = (api.trace("b0", "ramps", seed)["draw_ms"] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_memory_does_not_grow_with_the_frames():
    def peak(frames):
        run = simulation("b1", "walk", frames=frames)
        tracemalloc.start()
        run.metrics()
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(3_000_000) < 1.5 * peak(300_000)


def test_the_api_compares():
    [comparison] = api.compare(
        api.simulate(["b0", "predictor"], "sawtooth", reps=5), "B0", "predictor"
    )
    assert (comparison.winner, comparison.u) == ("predictor", 0)
    with pytest.raises(api.InputError, match="no runs of b7"):
        api.compare(api.simulate("b0", "burst", reps=1), "b0", "b7")


def test_a_users_scheduler_and_recording(tempo, tmp_path):
    (tmp_path / "mine.txt").write_text("2\n" * 50 + "10\n" * 50)
    line = "simulate --workloads mine.txt --scale 2 --reps 1 --json"
    b0, own = tempo(line, "--schedulers", f"b0,{EXAMPLES}/peak.py").json["cells"]
    assert (round(b0["jank"], 1), round(own["jank"], 2)) == (0.5, 0.01)


def test_a_users_idle_function_gets_the_spare_time(tempo, tmp_path):
    source = (EXAMPLES / "peak.py").read_text()
    idle = "\n\ndef idle(state: State) -> None:\n    state.peak_ms[0] = 99\n"
    (tmp_path / "s.py").write_text(source + idle)
    done = tempo("simulate --schedulers s.py --workloads constant --reps 1 --json")
    assert done.json["cells"][0]["quality"] == pytest.approx(0.35)


def test_an_edit_that_leaves_decide_alone_is_not_served_from_the_cache(tempo, tmp_path):
    source, qualities = (EXAMPLES / "peak.py").read_text(), []
    for headroom in ("0.9", "0.01"):
        (tmp_path / "s.py").write_text(source.replace("float = 0.9", f"float = {headroom}"))
        done = tempo("simulate --schedulers s.py --workloads constant --reps 1 --json")
        qualities.append(done.json["cells"][0]["quality"])
    assert qualities == pytest.approx([1, 0.35])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 7", "returned 7"),
        ("return int(frame[99])", "out of bounds"),
        ("return int(1 / frame[0])", "division by zero"),
        ("return int(frame[frame[0]])", "does not compile"),
        ("return (", "could not be loaded"),
    ],
)
def test_a_broken_scheduler_fails_with_file_and_cause(tempo, tmp_path, body, message):
    source = (EXAMPLES / "peak.py").read_text().partition("    full_ms =")[0]
    (tmp_path / "bad.py").write_text(f"{source}    {body}\n")
    done = tempo("simulate --schedulers bad.py --workloads burst")
    assert done.code == 2
    assert "bad.py" in done.err
    assert message in done.err


def test_a_scheduler_that_stalls_is_given_up_on(tempo, tmp_path, monkeypatch):
    source = (EXAMPLES / "peak.py").read_text().partition("    full_ms =")[0]
    loop = "for i in range(2_000_000):\n        state.peak_ms[0] = state.peak_ms[0] * 0.5 + 1"
    (tmp_path / "slow.py").write_text(f"{source}    {loop}\n    return 0\n")
    monkeypatch.setattr(engine, "HANG_S", 0.0)
    done = tempo("simulate --schedulers slow.py --workloads burst --reps 1 --frames 400")
    assert (done.code, "slow.py hangs" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate --schedulers b9", "unknown scheduler 'b9'"),
        ("simulate --schedulers b1:speed=1", "no option 'speed'"),
        ("simulate --schedulers b1:alpha=nan", "must be a number"),
        ("simulate --workloads nothing.csv", "not a file"),
        ("simulate --workloads particles", "only in the browser"),
        ("simulate --frames 10", "warm-up"),
        ("simulate --overhead nan", "overhead"),
        ("simulate --reduce 0.2", "level costs"),
        ("simulate --levels 1,half", "--levels takes shares"),
        ("simulate --levels 0.5,1", "shares that fall"),
        ("simulate --levels 1,0.5 --reduce 0.6", "not both"),
        ("simulate --workloads family:calm", "there are steady, moving, awkward"),
        ("simulate --workloads family:moving --reps 2001", "can have 2000 situations"),
        ("simulate --workloads family:moving --overhead 1", "takes only the levels"),
        ("simulate --workloads family:moving --pacing vsync", "drop --pacing"),
        ("simulate --workloads family:moving --scale 2", "is for recordings"),
        ("leaderboard --workloads ramps --tune", "needs a family"),
        ("gate --workload family:moving --max-jank 5%", "cannot run in the browser"),
        ("export oracle", "only in the simulator"),
        ("report nowhere", "does not exist"),
        ("report .", "not a result folder"),
        ("experiments four --weights w.json", "would be ignored"),
        ("experiments nope", "unknown experiment"),
        ("gate --workload burst", "--max-jank"),
        ("gate --workload burst --max-jank 1", "as 0.02 or as 2%"),
        ("compare --schedulers b0", "at least two"),
        ("compare --workloads burst --throttle 4", "cannot slow burst"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause(tempo, line, message):
    done = tempo(line)
    assert (done.code, done.out) == (2, "")
    assert message in done.err
