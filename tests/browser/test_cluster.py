"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
from shutil import copy

import psutil
import pytest

from tests.browser.watching import rows, wait_for
from tests.support import EXAMPLES


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    shared = ["--scheduler-file", "at.json", "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, *shared]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0"), *(dask("worker", "--no-nanny") for _ in "ab")]
    from distributed import Client

    with Client(scheduler_file=str(folder / "at.json")) as client:
        client.wait_for_workers(2, timeout=60)
        yield client.scheduler.address, processes[1:]
    for process in processes:
        process.kill()
        process.wait()


def test_a_simulation_with_a_users_files_equals_the_local_one(cluster, tempo, tmp_path):
    copy(EXAMPLES / "peak.py", tmp_path)
    (tmp_path / "w.txt").write_text("5\n12\n25\n")
    line = "simulate --schedulers peak.py,b1 --workloads w.txt,walk --reps 3 --json"
    assert tempo(line, "--cluster", cluster[0]).json == tempo(line).json


def test_a_users_modules_are_compared_on_the_workers(cluster, tempo, tmp_path):
    for name in ("backoff.js", "ripples.js"):
        copy(EXAMPLES / name, tmp_path)
    line = "compare --schedulers backoff.js,b0 --workloads ripples.js --duration 2 --max-time 1"
    done = tempo(f"{line} --allow-busy --out o --json --cluster {cluster[0]}")
    assert (done.code, [cell["n"] for cell in done.json["cells"]]) == (0, [1, 1])
    assert {row["host"] for row in rows(tmp_path / "o")} == {socket.gethostname()}


def test_a_lost_workers_block_runs_again_on_the_other(cluster, spawn, tmp_path):
    address, workers = cluster
    plan = "part1 --duration 0.7 --reps 2 --workloads constant --allow-busy --json"
    process = spawn(*plan.split(), "--out", tmp_path, "--cluster", address)

    def measuring():
        return [worker for worker in workers if psutil.Process(worker.pid).children()]

    wait_for(lambda: rows(tmp_path))
    wait_for(measuring)
    [busy] = measuring()
    busy.kill()
    out, err = process.communicate()
    assert (process.returncode, "Lost the worker" in err) == (0, True)
    assert [cell["n"] for cell in json.loads(out)["cells"]] == [2, 2, 2]
    reps = [row["spec"]["rep"] for row in rows(tmp_path) if row["host"]]
    assert reps in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
