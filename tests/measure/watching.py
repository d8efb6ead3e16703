"""Watching a harness from outside its process."""

import contextlib
import json
import os
import subprocess
import sys
import time

import psutil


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


@contextlib.contextmanager
def busy_machine():
    spin = [sys.executable, "-c", "import time\nt = time.time()\nwhile time.time() < t + 60: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(os.cpu_count() + 1)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
