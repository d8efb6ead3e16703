from pathlib import Path

import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Situation
from harness.catalogue.workloads import find_workload
from harness.records.manifest import Manifest, Platform, Settings
from harness.records.runs import Metrics, Run, RunSpec
from harness.records.terms import StudyTerms
from harness.sim.engine import Conditions, Simulation
from harness.sim.playback import play
from harness.stored import question_of

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
OUTSIDE = ROOT.parent / "shared"  # other people's files, which are not ours to commit
needs_outside_files = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="no outside files")


def simulation(scheduler, workload="sawtooth", seed=42, **conditions):
    found = find_scheduler(scheduler) if isinstance(scheduler, str) else scheduler
    load = find_workload(workload) if isinstance(workload, str) else workload
    return Simulation(found, load, Conditions(**conditions), seed)


def played(scheduler, seconds=20, seed=42, **situation):
    situation = Situation(seconds=seconds, **{"warmup_s": 0} | situation)
    return play(find_scheduler(scheduler), situation, seed)


def level_at(playback, time_s):
    return playback.levels[playback.times_ms <= 1000 * time_s][-1]


def steps(*values_and_times):
    """steps(5, 2.0, 30) is a series that jumps from 5 to 30 after 2 s."""
    values, times_s = values_and_times[::2], values_and_times[1::2]
    return tuple((t, value) for i, t in enumerate(times_s) for value in values[i : i + 2])


def made_up_run(scheduler, rep, jank, quality=1.0, workload="w", part="part1", **figures):
    figures = {"switches_per_s": 0.0, "cost_ms": 5.0, "mean_dt_ms": 10.0} | figures
    metrics = Metrics(200, jank, p95_ms=15.0, p99_ms=16.0, quality=quality, **figures)
    return Run(RunSpec(part, workload, scheduler, rep), metrics=metrics)


def made_up_runs(scheduler, janks, **more):
    return [made_up_run(scheduler, rep, jank, **more) for rep, jank in enumerate(janks)]


def manifest(duration_s=60.0, browser="Chromium 1", **more):
    platform = Platform(browser, [], "Linux", "a CPU", 2)
    more = {"terms": StudyTerms({})} | more
    return Manifest(settings=Settings(duration_s), platform=platform, **more)


def summarise(results):
    return question_of(results).verdict(results)
