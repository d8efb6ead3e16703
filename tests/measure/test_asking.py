"""`compare` and `gate`, with the simulator standing in for the browser."""

import contextlib
import re

import numpy as np
import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import Workload
from harness.measure import machines
from harness.measure.job import Failure, Measured
from harness.records.frames import Logs
from harness.records.runs import PageFacts
from harness.report import plots
from tests.support import manifest, simulation


class SimulatedRig:
    def __init__(self):
        self.made, self.script, self.sizes = [], {}, []

    def platform(self):
        return manifest().platform

    def wait_until_quiet(self):
        pass

    def measure(self, job):
        name, workload = (target.name.partition("#")[0] for target in (job.scheduler, job.workload))
        scheduler = find_scheduler(name)
        if name == "fixed":
            [code] = job.scheduler.generated.values()
            scheduler = scheduler.with_options(level=int(re.search(rb"level: (\d+)", code)[1]))
        self.made.append(name)
        if planned := self.script.pop(len(self.made), None):
            return planned()
        if workload == "particles":
            self.sizes.append(job.size)
            workload = Workload(workload, recording_ms=np.array([2.0 * job.size]))
        hz = 60 if job.settings.pacing == "vsync" else None
        noise = {"overhead_ms": 0.4, "noise_ms": 0.2}
        run = simulation(scheduler, workload, job.seed, frames=400, refresh_hz=hz, **noise)
        frames, conditions = run.frames(), run.conditions
        return Measured(
            Logs(frames, frames), conditions.period_ms, conditions.options, PageFacts(), {}
        )


@pytest.fixture
def rig(monkeypatch):
    rig = SimulatedRig()
    monkeypatch.setattr(machines, "open_rig", lambda _: contextlib.nullcontext(rig))
    monkeypatch.setattr(
        plots, "svg", lambda *_: plots.Drawing("", "")
    )  # slow, and tested elsewhere
    return rig


def interrupt():
    raise KeyboardInterrupt


def test_compare_stops_when_decided_and_resumes_without_repeats(tempo, rig):
    line = "compare --schedulers b0,b1 --workloads sawtooth --pacing uncapped --json"
    rig.script = {3: lambda: Failure("disturbed", "noise"), 5: interrupt}
    assert tempo(line).code == 130
    report = tempo(line).json
    assert report["ship"] == {"sawtooth": "b1"}
    assert (report["comparisons"][0]["outcome"], report["health"]["disturbed"]) == ("worse", 1)
    assert len(rig.made) == report["health"]["good"] + 2 <= 14
    assert len({tuple(rig.made[i : i + 2]) for i in range(6, len(rig.made) - 1, 2)}) > 1
    again = tempo(line)
    assert (again.json, "answer this already" in again.err) == (report, True)
    assert len(rig.made) == report["health"]["good"] + 2


def test_on_vsync_a_workload_is_sized_and_its_best_fixed_level_found_once(tempo, rig):
    line = "compare --schedulers b0,best-fixed --json"
    report = tempo(line).json
    assert 2 * report["manifest"]["sizes"]["particles"] + 0.4 == pytest.approx(
        1.6 * 1000 / 60, rel=0.03
    )
    assert report["ship"] == {"particles": "best-fixed"}
    assert [cell["quality"] for cell in report["cells"]] == pytest.approx([1, 0.35])
    assert report["notes"][0].startswith("best-fixed on particles is level 2.")
    made = len(rig.made)
    assert (tempo(line).json, len(rig.made)) == (report, made)


def test_a_machine_that_stays_busy_gets_a_refusal(tempo, rig):
    rig.script = dict.fromkeys(range(99), lambda: Failure("disturbed", "other processes"))
    done = tempo("compare --schedulers b0,b1 --workloads sawtooth")
    assert (done.code, done.out, "too busy" in done.err) == (4, "", True)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--base-workload w.txt --workload w.txt", 0),
        ("--base-workload w.txt:scale=0.3 --workload w.txt:scale=0.9", 1),
        ("--workload w.txt --max-jank 9% --min-quality 0.6", 0),
        ("--workload w.txt:scale=1.6 --max-switches 30", 1),
    ],
)
def test_the_gate_passes_the_same_and_fails_the_slower(tempo, rig, tmp_path, arguments, code):
    (tmp_path / "w.txt").write_text("\n".join(str(i % 60 / 4) for i in range(120)))
    done = tempo(f"gate --scheduler b1-cost --summary s.md {arguments}")
    assert done.code == code
    assert ("gate passes", "gate fails")[code] in (tmp_path / "s.md").read_text()


def test_an_interrupted_gate_goes_on_and_a_finished_one_is_measured_anew(tempo, rig):
    line = "gate --workload constant --scheduler b0 --max-jank 5% --json"
    rig.script = {4: interrupt}
    assert tempo(line).code == 130
    assert (tempo(line).json["cells"][0]["n"], len(rig.made)) == (5, 6)
    assert (tempo(line).json["cells"][0]["n"], len(rig.made)) == (5, 11)
    assert (tempo(line, "--max-jank", "9%").code, len(rig.made)) == (0, 16)
