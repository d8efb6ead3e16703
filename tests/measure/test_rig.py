import contextlib
import gc
import json
import weakref

import psutil
import pytest

from harness.core import frame as f
from harness.errors import MeasurementError
from harness.measure.attempts import attempts
from tests.measure.watching import BUSY, alive, busy_machine, job, measure, wait_for


def test_missed_vsyncs_are_the_dropped_frames_of_chromiums_trace(rig, tmp_path):
    script = tmp_path / "heavy.js"
    script.write_text(
        f"export function draw(level, {{ index }}) {{ if (index % 20 < 9) {{ {BUSY} }} }}"
    )
    rig.platform()
    browser = rig.launcher.context.browser
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline.frame"]
    rig.runner.run(browser.start_tracing(categories=categories))
    outcome = measure(rig, "b0", script, duration_s=2)
    events = json.loads(rig.runner.run(browser.stop_tracing()))["traceEvents"]

    # Each frame has the probe's callback, and then the page's.
    callbacks = sorted((e["ts"], e["pid"]) for e in events if e["name"] == "FireAnimationFrame")
    callbacks = callbacks[-2 * len(outcome.logs.told) - 2 : -2][::2]
    frames = outcome.logs.told[10:]
    (first, pid), (last, _) = callbacks[-len(frames)], callbacks[-1]
    start, end = (t - 1000 * (frames[i, f.LAG_MS] + 2) for t, i in ((first, 0), (last, -1)))
    dropped = sum(
        e["name"] == "PipelineReporter"
        and e["pid"] == pid
        and start <= e["ts"] < end
        and "STATE_DROPPED" in str(e["args"])
        for e in events
    )
    assert outcome.period_ms == pytest.approx(1000 / 60, rel=0.02)
    assert dropped > 5
    assert outcome.logs.seen[11:, f.MISSED].sum() == pytest.approx(dropped, abs=3)


@pytest.mark.parametrize("name", ["particles", "list", "layers", "webgl"])
def test_rendered_workloads_run_and_feed_the_page_signals(rig, name):
    frames, seen = measure(rig, "predictor", name, size=0.5, duration_s=1.5).logs
    assert seen[:, f.COST_MS].mean() > seen[:, f.DRAW_MS].mean() > 0
    assert frames[:, f.HEAP_GROWTH_BYTES].any()
    assert (frames[5:, f.MUTATIONS].mean() > 2) == (name in ("list", "layers"))  # a resize is 2
    assert frames[:, f.SCROLL_VIEWPORTS].any() == (name == "list")


def test_a_users_files_import_their_own_and_see_named_signals(rig, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "src").mkdir()
    (tmp_path / "lib" / "level.js").write_text("export const LOW = 2, extra = 4;")
    (tmp_path / "src" / "s.js").write_text(
        'import { LOW } from "../lib/level.js"; const judge = 1;\n'
        "export const decide = (frame) => (frame.budgetMs > 5 && frame.level === 0 ? LOW : 0);"
    )
    (tmp_path / "src" / "my work.js").write_text(
        'import { extra } from "../lib/level.js";\n'
        "export async function setup(stage) { stage.animate({ top: ['0', '9px'] }, 1e6); }\n"
        "export function draw(_, t) { t.announce(extra); dispatchEvent(new Event('keydown')); }"
    )
    own = tmp_path / "src" / "s.js", tmp_path / "src" / "my work.js"
    assert not measure(rig, *own).logs.told[:, f.INPUT_EVENTS].any()
    frames = measure(rig, *own, sense_all=True).logs.told
    assert frames[1:5, f.LEVEL].tolist() == [2, 0, 2, 0]
    assert frames[5, [f.ANNOUNCED_MS, f.INPUT_EVENTS, f.ANIMATIONS]].tolist() == [4, 1, 1]


def test_a_finished_runs_frames_are_let_go(rig):
    frames = weakref.ref(measure(rig, "b0", "constant").logs.told)
    measure(rig, "b0", "constant", duration_s=0.1)
    gc.collect()
    assert frames() is None


def test_a_slow_page_is_scored(rig, tmp_path):
    (tmp_path / "slow.js").write_text(
        f"export function draw() {{ for (let i = 0; i < 12; i++) {{ {BUSY} }} }}"
    )
    outcome = measure(rig, "b0", tmp_path / "slow.js", duration_s=0.2)
    metrics = outcome.metrics(job("b0", "constant").settings)
    assert metrics.jank > 0.9
    assert metrics.warmup_stall_ms > 290


def test_a_scheduler_cannot_change_its_score_and_is_not_told_the_period(rig, tmp_path):
    (tmp_path / "heavy.js").write_text(
        f"export const levels = [1, 0.5], seamless = true; export function draw() {{ {BUSY} }}"
    )
    (tmp_path / "cheat.js").write_text(
        "const ask = requestAnimationFrame; let stamp = 0;\n"
        "globalThis.requestAnimationFrame = (step) => ask(() => step((stamp += 16)));\n"
        "export function decide(frame) { frame.missed = frame.intervalMs = 0; return 1; }"
    )
    outcome = measure(rig, tmp_path / "cheat.js", tmp_path / "heavy.js", duration_s=0.8)
    told, seen = outcome.logs
    assert (told[:, f.MISSED].sum(), told[0, f.BUDGET_MS]) == (0, f.DEFAULT_BUDGET_MS)
    assert seen[:, f.MISSED].sum() > 0.3 * len(seen)
    assert (outcome.options.levels, outcome.options.seamless) == ((1, 0.5), True)


def test_assets_of_any_type_load_by_the_paths_that_people_write(rig, tmp_path):
    paths = ["src/a.png", "public/b.glb", "src/c.xyz", "src/d.png", "e.bin", "package.json"]
    for name in paths:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "src" / "scene.js").write_text(
        "export async function setup(stage) {\n"
        '  new Image().src = "./a.png"; stage.style.background = "url(d.png)";\n'
        '  for (const url of ["/b.glb", "c.xyz", "../e.bin"]) await (await fetch(url)).text();\n'
        "}\nexport function draw() {}"
    )
    [fetched] = measure(rig, "b0", tmp_path / "src" / "scene.js", duration_s=0.1).fetched.values()
    names = {url.rpartition("/")[2] for url in fetched}
    assert names == {"scene.js", "a.png", "b.glb", "c.xyz", "d.png", "e.bin"}


def test_other_work_sets_a_run_aside_and_then_gets_a_refusal(rig, monkeypatch):
    monkeypatch.setattr("harness.measure.rig.PATIENCE_S", 0.0)
    rig.platform()
    with busy_machine():
        tries = attempts(rig, job("b0", "constant", duration_s=10, allow_busy=False))
        outcome = next(tries).outcome
        with pytest.raises(MeasurementError, match="too busy"):
            next(tries)
    assert outcome.status == "disturbed"
    assert "other processes" in outcome.cause


def test_a_frozen_browser_is_replaced(rig, monkeypatch):
    rig.platform()
    frozen = rig.launcher.processes()[1:]
    for process in frozen:
        with contextlib.suppress(psutil.NoSuchProcess):  # the last tab's may just have ended
            process.suspend()
    with monkeypatch.context() as patch:
        patch.setattr("harness.measure.launchers.driven.GRACE_S", 0.5)
        patch.setattr("harness.measure.launchers.driven.STOP_S", 0.5)
        tries = attempts(rig, job("b0", "constant"))
        assert "no answer" in next(tries).outcome.cause
    assert next(tries).outcome.status == "ok"
    wait_for(lambda: not alive(frozen))
