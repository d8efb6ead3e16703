"""Making jobs for a rig, and watching a harness from outside its process."""

import contextlib
import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import psutil

from harness.catalogue.apps import find_subjects
from harness.catalogue.schedulers import find_scheduler
from harness.core.score import WARMUP_MS
from harness.measure.job import make_job
from harness.records.manifest import Settings

BUSY = "const end = performance.now() + 25; while (performance.now() < end);"
ON_VSYNC = Settings(1.0, "vsync", allow_busy=True, warmup_ms=WARMUP_MS)


def job(scheduler, workload, size=1.0, sense_all=False, **settings):
    found = scheduler and find_scheduler(str(scheduler)), *find_subjects([str(workload)])
    made = make_job(*found, 42, replace(ON_VSYNC, **settings))
    return replace(made, size=size, sense_all=sense_all)


def measure(rig, *arguments, **options):
    return rig.measure(job(*arguments, **options))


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
