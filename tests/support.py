from pathlib import Path

import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.records.runs import Manifest, Metrics, Platform, Run, RunSpec, Settings
from harness.sim.engine import Conditions, Simulation

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
OUTSIDE = ROOT.parent / "shared"  # other people's files, which are not ours to commit
needs_outside_files = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="no outside files")


def simulation(scheduler, workload="sawtooth", seed=42, **conditions):
    found = find_scheduler(scheduler) if isinstance(scheduler, str) else scheduler
    load = find_workload(workload) if isinstance(workload, str) else workload
    return Simulation(found, load, Conditions(**conditions), seed)


def made_up_run(scheduler, rep, jank, quality=1.0, workload="w", part="part1"):
    metrics = Metrics(200, jank, 10.0, 15.0, 16.0, quality)
    return Run(RunSpec(part, workload, scheduler, rep), metrics=metrics)


def made_up_runs(scheduler, janks, **more):
    return [made_up_run(scheduler, rep, jank, **more) for rep, jank in enumerate(janks)]


def manifest(duration_s=60.0, browser="Chromium 1", **more):
    return Manifest(Settings(duration_s), Platform(browser, [], "Linux", "a CPU", 2), **more)
