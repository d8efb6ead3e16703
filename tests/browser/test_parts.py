import json
import signal
import time

import psutil
import pytest

from harness import api
from harness.browser.rig import open_rig

TINY = "--duration 1 --reps 1 --workloads sawtooth --allow-busy"
PLAN = "part1 --duration 0.7 --reps 1 --workloads constant --allow-busy --out"


def rows(folder):
    path = folder / "runs.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def wait_for(condition, seconds=90):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_both_parts_from_an_empty_folder_to_a_report(tempo, tmp_path):
    first = tempo(f"part1 {TINY} --quick --json")
    folder = tmp_path / "results" / "quick"
    assert first.code == 0
    b0, b1, _ = first.json["cells"]
    assert (b0["quality"], b0["published_jank"]) == (1, 0.1169)
    assert b0["jank"] > 0.03
    assert b1["quality"] < 1
    assert "not the full protocol" in first.json["notes"][0]

    second = tempo(f"part2 {TINY} --quick")
    assert "Pretrained on" in second.err
    assert "Drift gate" in second.out
    assert "Part 2 (b)" in (folder / "report.md").read_text()
    results = api.load(folder)
    assert [run.replay_mismatches for run in results.runs] == [0] * 6
    steps = {run.spec.scheduler: run.sgd_steps for run in results.runs}
    online = next(run for run in results.runs if run.spec.scheduler == "pretrained-online")
    assert (steps["pretrained-online"], steps["pretrained-frozen"]) == (
        len(results.frames(online)),
        0,
    )

    assert tempo("pretrain --quick").code == 0
    assert (folder / "pretrained.json").read_text() == (folder / "weights.json").read_text()
    refused = tempo(f"part1 {TINY} --quick --duration 2")
    assert (refused.code, "duration_s was 1.0, now 2.0" in refused.err) == (2, True)
    assert len(rows(folder)) == 6


def test_part2_alone_in_idle_cadence_says_what_it_cannot_compare(tempo):
    report = tempo(f"part2 {TINY} --cadence idle --out o --json").json
    assert report["manifest"]["weights"] == "the package"
    assert "There is no Part 1" in report["notes"][-1]
    assert report["health"]["replay_mismatches"] == 0
    [online] = [run for run in api.load("o").runs if run.spec.scheduler == "pretrained-online"]
    assert online.sgd_steps < online.metrics.frames + 30


def test_interrupts_and_kills_lose_no_run_and_leave_no_browser(spawn, tempo, tmp_path):
    for stop, code in ((signal.SIGTERM, 130), (signal.SIGKILL, -9)):
        before = len(rows(tmp_path))
        process = spawn(*PLAN.split(), tmp_path)
        wait_for(lambda before=before: len(rows(tmp_path)) > before)
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == code
        assert len(family) > 2
        wait_for(lambda family=family: not alive(family), 30)
    assert tempo(PLAN, tmp_path).code == 0
    good = [row["spec"]["scheduler"] for row in rows(tmp_path) if row["status"] == "ok"]
    assert sorted(good) == ["b0", "b1", "predictor"]


def test_a_crashed_browser_is_replaced_and_the_failure_kept(spawn, tmp_path):
    process = spawn(*PLAN.split(), tmp_path, "--json")
    wait_for(lambda: rows(tmp_path))
    [driver] = psutil.Process(process.pid).children()
    driver.children()[0].kill()
    health = json.loads(process.communicate()[0])["health"]
    assert (process.returncode, health["good"], health["failed"]) == (0, 3, 0)
    assert health["failed_attempts"] == 1


def test_a_browser_that_stays_capped_stops_the_run(tempo, tmp_path, chromium_path, monkeypatch):
    wrapper = tmp_path / "capped"
    wrapper.write_text(
        '#!/bin/sh\nfor a; do shift; case $a in *rate-limit|*-vsync) ;; *) set -- "$@" "$a";;'
        f' esac; done\nexec {chromium_path} "$@"\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("TEMPO_CHROMIUM", str(wrapper))
    done = tempo("part1")
    assert (done.code, "frames are not uncapped" in done.err) == (4, True)
    monkeypatch.setenv("TEMPO_CHROMIUM", str(tmp_path / "missing"))
    done = tempo("doctor")
    assert (done.code, "not a program" in done.err) == (4, True)


def test_two_harnesses_do_not_measure_at_once(tempo):
    with open_rig("uncapped"):
        done = tempo("part1")
    assert (done.code, "another harness is measuring" in done.err) == (4, True)


def test_doctor_measures_part_0(tempo):
    done = tempo("doctor --duration 1 --json")
    assert done.code == (0 if done.json["passed"] else 1)
    assert done.json["checks"][-1]["passed"]
    assert done.json["decide_us"] == pytest.approx(500, abs=499)
