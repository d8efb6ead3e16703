from types import SimpleNamespace

import psutil
import pytest

from harness.measure import cores
from harness.measure.health import disturbance
from harness.records.runs import Health

CGROUPS = {
    "version 2": {"cpu.max": "200000 100000", "cpu.stat": "usage_usec 7000000\nuser_usec 1"},
    "version 1": {
        "cpu/cpu.cfs_quota_us": "200000",
        "cpu/cpu.cfs_period_us": "100000",
        "cpuacct/cpuacct.usage": "7000000000",
    },
}


@pytest.fixture
def idle_s(monkeypatch, tmp_path):
    """A host with 64 cores, which like macOS is only to be asked about each core."""
    idle_s = [0.0] * 64
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.setattr(cores.time, "monotonic", lambda: 10.0)
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: list(range(64)), raising=False)
    monkeypatch.setattr(
        psutil, "cpu_times", lambda percpu: [SimpleNamespace(idle=s) for s in idle_s]
    )
    return idle_s


@pytest.mark.parametrize("version", CGROUPS)
def test_a_containers_quota_is_its_cores_and_its_own_work_is_what_counts(idle_s, tmp_path, version):
    one_busy_core = Health(1, 1, 0, 0, 0)
    assert (cores.count(), disturbance(one_busy_core)) == (64, None)
    for name, text in CGROUPS[version].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert (cores.count(), cores.usage().busy_s) == (2, 7)
    assert "other processes" in disturbance(one_busy_core)


def test_only_the_cores_that_we_may_run_on_count(idle_s, monkeypatch, tmp_path):
    (tmp_path / "cpu.max").write_text("max 100000")
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: [4, 5])
    idle_s[4:6] = 10, 7
    assert (cores.count(), cores.usage().busy_s) == (2, 3)
