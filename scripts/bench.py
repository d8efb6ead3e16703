"""The figures of docs/performance.md. Run it through scripts/bench, on an idle machine."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.async_api import Page

from harness.catalogue.schedulers import find_schedulers
from harness.catalogue.workloads import find_workloads
from harness.compiler.javascript import literal, translate
from harness.compiler.link import link
from harness.core.network import initial_parameters, new_network
from harness.core.rng import seeded
from harness.demo import demo_site
from harness.judge.metrics import Tally
from harness.measure.rig import open_rig
from harness.measure.server import serving, site_route
from harness.measure.speed import decision_us
from harness.records.frames import Logs
from harness.records.manifest import Manifest, Platform, Settings
from harness.records.results import read_folder
from harness.records.runs import Run, seed_for
from harness.records.store import open_store
from harness.records.terms import Plan, StudyTerms
from harness.study import STUDY_WORKLOADS
from harness.study.experiments.imitation import b1_targets, b1_trajectory, imitate, simulation
from harness.study.plans import study_specs
from harness.study.training import run_epochs, sample_rows

REPEATS = 9
EXAMPLES = Path(__file__).resolve().parent.parent / "docs" / "examples"
# A child's peak memory starts at its parent's, so a small process has to start the command.
LAUNCHER = """import resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True)
assert done.returncode in (0, 1, 3), done.stderr  # a gate may have any verdict
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def spread(measure: Callable[[], float], form: str, repeats: int = REPEATS) -> str:
    low, median, high = np.percentile([measure() for _ in range(repeats)], [0, 50, 100])
    return f"{median:{form}} ({low:{form}} to {high:{form}})"


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def core() -> None:
    x, frames = b1_trajectory(), 200_000
    samples = 100 * len(x)
    with open_rig(Settings()) as rig:
        for scheduler in find_schedulers("predictor,forecast,b1"):
            log = simulation(scheduler, frames=6000, overhead_ms=0.3, noise_ms=0.1).frames()
            native = spread(
                lambda s=scheduler: frames / seconds(simulation(s, frames=frames).metrics), ",.0f"
            )
            in_page = spread(lambda s=scheduler, log=log: decision_us(rig, s, log), ".1f", 5)
            print(
                f"{scheduler.name}: {native} frames/s simulated; {in_page} µs a frame in Chromium"
            )

        net = new_network(initial_parameters(seeded(42)), 5e-3, 5.0)
        data = net, sample_rows(x, b1_targets(x)), np.arange(len(x), dtype=float), seeded(42)
        script = f"""() => {{ {translate(link({"train": run_epochs}), ["train"])}
            const data = [{", ".join(map(literal, data))}];
            train(...data, 20, 16);
            const began = performance.now();
            train(...data, 100, 16);
            return (performance.now() - began) / 1000; }}"""
        imitate(x, 42)
        native = spread(lambda: samples / seconds(lambda: imitate(x, 42)) / 1e6, ".1f")
        in_page = spread(
            lambda: samples / rig.in_fresh_page(lambda page: page.evaluate(script), 60) / 1e6,
            ".1f",
            3,
        )
        print(f"distillation: {native} million samples/s; {in_page} in Chromium")


def command(line: str, repeats: int = 3) -> None:
    """The whole process, with a warm cache."""
    words = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "harness.run", *line.split()]
    runs = [subprocess.check_output(words).split() for _ in range(repeats + (repeats > 1))]
    times = iter(runs[-repeats:])
    elapsed = spread(lambda: float(next(times)[0]), ".2f", repeats)
    print(f"tempo {line}: {elapsed} s, {int(runs[-1][1]) / 1000:.0f} MB")


def simulated_study(folder: str, reps: int) -> None:
    """Both parts, with 60 s of simulated frames a run."""
    plan = Plan(list(STUDY_WORKLOADS), reps)
    with open_store(Path(folder)) as store:
        platform = Platform("simulated", [], "", "", 2)
        terms = StudyTerms({"part1": plan, "part2": plan})
        store.declare(Manifest(settings=Settings(), platform=platform, terms=terms))
        for spec in study_specs("part1", plan) + study_specs("part2", plan):
            conditions = {"frames": 8000, "overhead_ms": 0.4, "noise_ms": 0.1}
            run = simulation(spec.scheduler, spec.workload, seed_for(spec.rep), **conditions)
            frames = run.frames().round(3)
            store.add(Run(spec, metrics=Tally(None).add(frames).metrics()), Logs(frames, frames))


def commands() -> None:
    """Each that has a size, at its usual one and at ten times that."""
    for line in ("--help", "list", "export forecast", "export predictor", "serve --static site"):
        command(line)
    for line in ("simulate", "simulate --reps 100"):
        command(line)
    command("experiments four --no-plots", REPEATS)
    for line in ("experiments --seeds 10", "experiments", "leaderboard", "leaderboard --reps 50"):
        command(line, 1)
    for reps in (20, 200):
        command(f"simulate --schedulers forecast --workloads family:moving --reps {reps}")
    for frames in (3600, 36_000_000):
        command(f"simulate --schedulers b1 --workloads walk --reps 1 --frames {frames}", 1)
    for folder, reps in (("runs208", 10), ("runs2008", 100)):
        simulated_study(folder, reps)
        for name in ("report", "drift", "pretrain"):
            command(f"{name} {folder}", 1)
        print(f"  report.html: {Path(folder, 'report.html').stat().st_size / 1e6:.1f} MB")


def browser() -> None:
    """Runs are short, so that the harness's own share shows."""
    quick = "--duration 0.4 --allow-busy --workloads constant"
    for reps in (2, 20):
        for name in ("part1", "part2"):
            measuring(f"{name} {quick} --reps {reps}", f"study{reps}")
    for count in (2, 20):
        rules = ",".join(f"b1:alpha={(n + 1) / count}" for n in range(count))
        line = f"compare {quick} --pacing uncapped --max-time 1 --schedulers {rules}"
        measuring(line, f"compare{count}")
    for duration_s in (4, 40):
        line = f"gate --workload sawtooth --max-jank 2% --max-time 1 --duration {duration_s}"
        measuring(line, f"gate{duration_s}")
    command("doctor", 1)


def apps() -> None:
    """The canvas recipe as an app, with short visits and ten times longer ones."""
    shutil.copytree(EXAMPLES, "app")
    Path("app/canvas.html").rename("app/index.html")
    command("export forecast --out app/scheduler.mjs", 1)
    command("profile app --duration 1 --out warm", 1)
    for duration_s in (4, 40):
        command(f"profile app --duration {duration_s} --out profile{duration_s}", 1)
        if Path(model := f"profile{duration_s}/model.json").exists():
            command(f"simulate --workloads {model}", 1)
    measuring("compare --workloads app", "compared")
    measuring("gate --workload app --base-workload app", "gated")


def measuring(line: str, folder: str) -> None:
    before = len(read_folder(Path(folder)).runs) if Path(folder).exists() else 0
    command(f"{line} --out {folder}", 1)
    added_s = [run.harness_s or 0 for run in read_folder(Path(folder)).runs[before:]]
    print(f"  {len(added_s)} runs, to each of which the harness added {np.median(added_s):.2f} s")


def inputs() -> None:
    filler = {"name": "FunctionCall", "cat": "devtools", "args": {"data": {"url": "x" * 90}}}
    for megabytes in (50, 500):
        with Path(f"{megabytes}MB.json").open("w") as file:
            file.write('{"traceEvents": [{}')
            while (ts := file.tell()) < megabytes * 1e6:
                at = {"pid": 1, "tid": 1, "ts": ts}
                events = [{"name": "RunTask", "dur": 500}, {"name": "BeginMainThreadFrame"}]
                file.write("," + json.dumps([e | at for e in events + [filler] * 8])[1:-1])
            file.write("]}")
        command(f"simulate --schedulers b1 --reps 1 --workloads {megabytes}MB.json", 1)
    for rows in (100_000, 1_000_000):
        lines = "".join(f"game.exe,7,{i},{5 + i % 97 / 7:.3f}\n" for i in range(rows))
        Path(f"{rows}.csv").write_text(f"Application,ProcessID,Frame,MsBetweenPresents\n{lines}")
        command(f"simulate --schedulers b1 --reps 1 --workloads {rows}.csv", 1)


def demo() -> None:
    """Most frames update no chart, so the mean cost above the median frame's is the charts'."""
    site = demo_site(find_schedulers("predictor"), find_workloads("constant,particles"))
    site.files["workload0.mjs"] = site.files["workload1/particles.js"] = (
        b"export function draw() {}"
    )

    async def watch(page: Page) -> str:
        async with serving([site_route(site)]) as url:
            await page.set_viewport_size({"width": 1440, "height": 1100})
            await page.goto(url)
            await page.wait_for_timeout(15_000)
            async with page.expect_download() as download:
                await page.click("#frames")
            return (await (await download.value).path()).read_text()

    with open_rig(Settings(pacing="vsync")) as rig:
        costs = np.loadtxt(rig.in_fresh_page(watch, 60).splitlines()[61:], delimiter=",")[:, 0]
    print(f"demo, no animation: {costs.mean():.2f} ms a frame, median {np.median(costs):.2f}")


if __name__ == "__main__":
    sections = {part.__name__: part for part in (core, commands, browser, apps, inputs, demo)}
    if unknown := set(sys.argv[1:]) - sections.keys():
        sys.exit(f"unknown section {min(unknown)}; there are {', '.join(sections)}")
    print("A figure is a median, with the range of its repeats.")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or sections:
            sections[name]()
