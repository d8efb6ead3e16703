"""What can go wrong while a plan is left alone."""

import json
import signal

import psutil

from harness.measure.launchers.family import kill
from harness.measure.rig import Rig, open_rig
from harness.records.manifest import Settings
from harness.records.store import open_store
from tests.measure.watching import alive, rows, wait_for

PLAN = "part1 --duration 0.7 --reps 1 --workloads constant --allow-busy --out"


def test_a_plan_comes_through_an_interrupt_a_kill_and_a_browser_crash(spawn, tmp_path):
    def once_under_way():
        before = len(rows(tmp_path))
        process = spawn(*PLAN.split(), tmp_path, "--reps", 2, "--json")
        wait_for(lambda: len(rows(tmp_path)) > before)
        return process, psutil.Process(process.pid).children(recursive=True)

    for stop, code in ((signal.SIGTERM, 130), (signal.SIGKILL, -9)):
        process, family = once_under_way()
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == code
        assert len(family) > 2
        wait_for(lambda family=family: not alive(family), 30)

    process, (driver, *_) = once_under_way()
    kill(driver.children(recursive=True))
    health = json.loads(process.communicate()[0])["health"]
    assert (process.returncode, health["failed"], health["failed_attempts"]) == (0, 0, 1)
    good = [str(row["spec"]) for row in rows(tmp_path) if row["status"] == "ok"]
    assert len(good) == len(set(good)) == 6


def test_a_full_disk_in_mid_plan_is_named_and_loses_nothing(spawn, tmp_path):
    process = spawn(*PLAN.split(), tmp_path)
    wait_for(lambda: rows(tmp_path))
    runs, aside, full = (tmp_path / name for name in ("runs.jsonl", "aside", "full"))
    aside.hardlink_to(runs)
    full.symlink_to("/dev/full")
    full.replace(runs)
    error = process.communicate()[1].splitlines()[-1]
    assert (process.returncode, error) == (2, f"Error: {runs}: No space left on device")
    aside.replace(runs)
    with open_store(tmp_path) as store:
        assert len(store.results.runs) == len(rows(tmp_path)) >= 1


def test_what_can_be_checked_is_refused_before_any_run(tempo, tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "nan.json").write_text(json.dumps({"weights": [float("nan")] * 353}))
    (tmp_path / "short.json").write_text(json.dumps({"weights": [0] * 352}))
    for line, cause in {
        "part1 --out file/folder": "file is not a folder",
        "part2 --weights nan.json": "finite",
        "part2 --weights short.json": "353",
    }.items():
        done = tempo(line)
        assert (done.code, cause in done.err) == (2, True)
    assert not list(tmp_path.rglob("runs.jsonl"))


def test_a_browser_that_stays_capped_stops_the_run(tempo, tmp_path, chromium_path, monkeypatch):
    wrapper = tmp_path / "capped"
    wrapper.write_text(
        '#!/bin/sh\nfor a; do shift; case $a in *rate-limit|*-vsync) ;; *) set -- "$@" "$a";;'
        f' esac; done\nexec {chromium_path} "$@"\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("TEMPO_CHROMIUM", str(wrapper))
    # Other tests may be keeping the machine busy, which would be blamed first.
    monkeypatch.setattr(Rig, "disturbance", lambda _: None)
    done = tempo("part1")
    assert (done.code, "frames are not uncapped" in done.err) == (4, True)
    monkeypatch.setenv("TEMPO_CHROMIUM", str(tmp_path / "missing"))
    done = tempo("doctor")
    assert (done.code, "not a program" in done.err) == (4, True)


def test_two_harnesses_do_not_measure_at_once(tempo):
    with open_rig(Settings()):
        done = tempo("part1")
    assert (done.code, "another harness is measuring" in done.err) == (4, True)
