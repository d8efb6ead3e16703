"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import subprocess
import sys
from shutil import copy

import psutil
import pytest

from tests.measure.watching import rows, wait_for
from tests.support import EXAMPLES

# Dask's watch on itself costs more than the work that it gets here.
QUIET = {
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    shared = ["--scheduler-file", "at.json", "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, *shared]
        environment = os.environ | QUIET
        return subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0"), *(dask("worker", "--no-nanny") for _ in "ab")]
    from distributed import Client

    with Client(scheduler_file=str(folder / "at.json")) as client:
        client.wait_for_workers(2, timeout=60)
        yield client.scheduler.address, processes[1:]
    for process in processes:
        process.kill()
        process.wait()


def test_a_lost_workers_block_runs_again_on_the_other(cluster, spawn, tmp_path):
    address, workers = cluster
    (tmp_path / "mine.js").write_text("export const { draw } = await import(`./${'in'}ner.js`);")
    (tmp_path / "inner.js").write_text("export function draw() {}")
    plan = "part1 --duration 0.7 --reps 2 --workloads mine.js --allow-busy --json --out ."
    process = spawn(*plan.split(), "--cluster", address, cwd=tmp_path)

    def measuring():
        return [worker for worker in workers if psutil.Process(worker.pid).children()]

    wait_for(lambda: rows(tmp_path))
    wait_for(measuring)
    [busy] = measuring()
    busy.kill()
    out, err = process.communicate()
    assert (process.returncode, "Lost the worker" in err) == (0, True)
    assert "Sending inner.js\nSending mine.js" in err
    assert [cell["n"] for cell in json.loads(out)["cells"]] == [2, 2, 2]
    reps = [row["spec"]["rep"] for row in rows(tmp_path) if row["host"]]
    assert reps in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])


def test_a_simulation_with_a_users_files_equals_the_local_one(cluster, tempo, tmp_path):
    """It comes last, when one worker is left: each would compile the user's file for itself."""
    copy(EXAMPLES / "peak.py", tmp_path)
    (tmp_path / "w.txt").write_text("5\n12\n25\n")
    line = "simulate --schedulers peak.py,b1 --workloads w.txt,walk --reps 3 --json"
    assert tempo(line).json == tempo(line, "--cluster", cluster[0]).json
