"""The long checks of docs/reliability.md. Run it through scripts/soak, on an idle machine."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime
from pathlib import Path

import numpy as np
import psutil

from harness import api
from harness.core.frame import DRAW_MS, INTERVAL_MS
from harness.records.results import RUNS

KILLS, APP_KILLS = 50, 3
EXAMPLES = Path(__file__).resolve().parent.parent / "docs" / "examples"
LIGHT_MS = np.linspace(0.5, 2.5, 11)


def start(line: str) -> subprocess.Popen[bytes]:
    words = [sys.executable, "-m", "harness.run", *line.split()]
    with Path("log").open("a") as log:
        return subprocess.Popen(words, stdout=log, stderr=log, start_new_session=True)


def lines(folder: str) -> list[str]:
    path = Path(folder, RUNS)
    return path.read_text().split("\n")[:-1] if path.exists() else []


def require(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}\n{Path('log').read_text()[-3000:]}")


def browsers(since_s: float) -> list[psutil.Process]:
    return [
        process
        for process in psutil.process_iter(["name", "create_time", "status"])
        if process.info["create_time"] > since_s
        and process.info["status"] != psutil.STATUS_ZOMBIE
        and process.info["name"].startswith(("chrom", "node", "MainThread"))
    ]


def interrupt(line: str, rng: random.Random) -> str:
    """Stops the command at a random moment, and gives the signal's name."""
    began_s, process = time.time() - 1, start(line)
    time.sleep(rng.uniform(0.2, 7))
    require(process.poll() is None, "the command outlasts the kills")
    stop = rng.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGKILL])
    rng.choice([os.kill, os.killpg])(process.pid, stop)
    # A shell shows death by SIGINT as 130 too.
    require(process.wait(30) in (130, -stop, -signal.SIGINT), f"{stop.name} ends it as one")
    give_up_s = time.time() + 10
    while browsers(began_s):
        require(time.time() < give_up_s, f"no browser stays behind after {stop.name}")
        time.sleep(0.05)
    return stop.name


def kills() -> None:
    plan, rng = "part1 --duration 0.6 --reps 10 --out kills", random.Random(1)
    ways, kept = Counter[str](), list[str]()
    start("part1 --duration 0.6 --reps 1 --workloads constant --out warm").wait()  # compiles
    for _ in range(KILLS):
        ways[interrupt(plan, rng)] += 1
        require(lines("kills")[: len(kept)] == kept, "finished runs are kept")
        kept = lines("kills")
    require(start(plan).wait() == 0, "the plan finishes")
    rows = [json.loads(line) for line in lines("kills")]
    good = Counter(str(row["spec"]) for row in rows if row["status"] == "ok")
    require(list(good.values()) == [1] * 120, "each run was made once")
    results = api.load("kills")
    require(all(results.frames(run) is not None for run in results.runs), "all have their frames")
    require("Traceback" not in Path("log").read_text(), "no traceback")
    others = Counter(row["status"] for row in rows if row["status"] != "ok")
    print(
        f"kills: {dict(ways)}; {len(kept)} lines by the last; 120 runs, once each; {dict(others)}"
    )


def apps() -> None:
    shutil.copytree(EXAMPLES, "app")
    Path("app/canvas.html").rename("app/index.html")
    start("export forecast --out app/scheduler.mjs").wait()
    rng = random.Random(2)
    for name, line in {
        "compare": "compare --workloads app --duration 1",
        "gate": "gate --workload app --base-workload app --duration 1",
        "profile": "profile app --duration 1.5",
    }.items():
        ways = Counter(interrupt(f"{line} --out {name}", rng) for _ in range(APP_KILLS))
        require(start(f"{line} --out {name}").wait() in (0, 3), f"{name} then finishes")
        require(Path(name, "report.html").exists(), f"{name} writes its report")
        rows = [json.loads(row) for row in lines(name)]
        good = Counter(str(row["spec"]) for row in rows if row["status"] == "ok")
        require(set(good.values()) <= {1}, "each run was made once")
        print(f"apps: {name} finished after {dict(ways)}, with {len(good)} stored runs")
    require("Traceback" not in Path("log").read_text(), "no traceback")


def busy() -> None:
    process = start("part1 --duration 3 --reps 1 --out busy")
    while len(lines("busy")) < 4 and process.poll() is None:
        time.sleep(0.2)
    time.sleep(2)
    spin = "import time\nend = time.time() + 15\nwhile time.time() < end: pass"
    from_s, hogs = time.time(), [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(3)]
    until_s = max(hog.wait() or time.time() for hog in hogs)
    require(process.wait() == 0, "the plan finishes")
    results = api.load("busy")
    starts_s = [datetime.fromisoformat(str(run.started_at)).timestamp() for run in results.runs]
    require(not any(from_s - 3 < s < until_s for s in starts_s), "no kept run overlaps the load")
    require(results.setbacks, "the load is noticed")
    print(f"busy: {len(results.runs)} kept; set aside: {[run.cause for run in results.setbacks]}")


def memory() -> None:
    process = start(
        "part1 --duration 0.15 --reps 667 --workloads light.txt --allow-busy --out many"
    )
    harness, marks = psutil.Process(process.pid), [100, 500, 1000, 1500, 1980]
    seen_mb = []
    while marks and process.poll() is None:
        time.sleep(2)
        if (count := len(lines("many"))) >= marks[0]:
            others_mb = 0.0
            for child in harness.children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    others_mb += child.memory_full_info().uss / 1e6
            own_mb = harness.memory_info().rss / 1e6
            print(f"memory at {count} runs: {own_mb:.0f} MB, and {others_mb:.0f} in the browser")
            seen_mb.append(own_mb)
            del marks[0]
    require(process.wait() == 0 and len(api.load("many").runs) == 2001, "all runs are made")
    require(max(seen_mb) < 1.1 * seen_mb[0], "the harness's memory stays flat")


def long() -> None:
    line = "gate --workload light.txt --scheduler b0 --max-jank 5% --pacing uncapped --max-time 1"
    start(f"{line} --duration 600 --allow-busy --out long").wait()
    results = api.load("long")
    frames = results.seen_frames(results.runs[0])
    assert frames is not None
    # A frame that went missing would put the rest out of step with the recording.
    short_ms = np.resize(LIGHT_MS, len(frames) - 1) - frames[1:, DRAW_MS]
    seconds = frames[:, INTERVAL_MS].sum() / 1000
    require(short_ms.max() < 0.02 and abs(seconds - 600) < 0.1, "every frame is kept")
    print(f"long: {len(frames):,} frames, in step, whose intervals add up to {seconds:.2f} s")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (kills, apps, busy, memory, long)}
    if unknown := set(sys.argv[1:]) - checks.keys():
        sys.exit(f"unknown check {min(unknown)}; there are {', '.join(checks)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        np.savetxt("light.txt", LIGHT_MS, "%.1f")
        for name in sys.argv[1:] or checks:
            checks[name]()
