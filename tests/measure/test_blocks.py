"""`compare` and `gate`, with the simulator standing in for the browser."""

import contextlib

import pytest

from harness.measure import machines
from harness.measure.job import Outcome
from tests.support import manifest, simulation


class SimulatedRig:
    def __init__(self):
        self.made, self.script = [], {}

    def platform(self):
        return manifest().platform

    def wait_until_quiet(self):
        pass

    def measure(self, job):
        scheduler, workload = (job.names[role].partition("#")[0] for role in job.names)
        self.made.append(scheduler)
        if planned := self.script.pop(len(self.made), None):
            return planned()
        run = simulation(
            scheduler, workload, len(self.made), frames=400, overhead_ms=0.4, noise_ms=0.2
        )
        return Outcome("ok", frames=run.frames())


@pytest.fixture
def rig(monkeypatch):
    rig = SimulatedRig()
    monkeypatch.setattr(machines, "open_rig", lambda _: contextlib.nullcontext(rig))
    return rig


def interrupt():
    raise KeyboardInterrupt


def test_compare_stops_when_decided_and_resumes_without_repeats(tempo, rig):
    line = "compare --schedulers b0,b1 --workloads sawtooth --pacing uncapped --json"
    rig.script = {3: lambda: Outcome("disturbed", "noise"), 5: interrupt}
    assert tempo(line).code == 130
    report = tempo(line).json
    assert report["verdict"].startswith("Ship b1")
    assert (report["comparisons"][0]["outcome"], report["health"]["disturbed"]) == ("worse", 1)
    assert len(rig.made) == report["health"]["good"] + 2 <= 14
    assert len({tuple(rig.made[i : i + 2]) for i in range(6, len(rig.made) - 1, 2)}) > 1
    assert tempo(line).json == report
    assert len(rig.made) == report["health"]["good"] + 2


def test_a_machine_that_stays_busy_gets_a_refusal(tempo, rig):
    rig.script = dict.fromkeys(range(99), lambda: Outcome("disturbed", "other processes"))
    done = tempo("compare --schedulers b0,b1 --workloads sawtooth")
    assert (done.code, done.out, "too busy" in done.err) == (4, "", True)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("--base-workload w.txt --workload w.txt", 0),
        ("--base-workload w.txt --workload w.txt:scale=1.6", 1),
        ("--workload w.txt --max-jank 9% --min-quality 0.6", 0),
    ],
)
def test_the_gate_passes_the_same_and_fails_the_slower(tempo, rig, tmp_path, arguments, code):
    (tmp_path / "w.txt").write_text("\n".join(str(i / 4) for i in range(60)))
    done = tempo(f"gate --scheduler b1 --pacing uncapped --summary s.md {arguments}")
    assert done.code == code
    assert ("gate passes", "gate fails")[code] in (tmp_path / "s.md").read_text()
