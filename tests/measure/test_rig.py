import gc
import json
import weakref

import pytest

from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.workloads import find_workload
from harness.core import frame as f
from harness.errors import MeasurementError
from harness.judge.metrics import misses
from harness.measure import visit
from harness.measure.attempts import attempts
from harness.measure.job import make_job
from harness.measure.rig import open_rig
from harness.records.runs import Settings
from tests.measure.watching import alive, busy_machine, wait_for

BUSY = "const end = performance.now() + 25; while (performance.now() < end);"


@pytest.fixture(scope="module")
def rig():
    with open_rig("vsync") as rig:
        yield rig


def job(scheduler, workload, size=1.0, duration_s=1.0, sense_all=False, **settings):
    settings = Settings(duration_s, "vsync", **({"allow_busy": True} | settings))
    found = find_scheduler(str(scheduler)), find_workload(str(workload))
    return make_job(*found, 42, settings, size, sense_all=sense_all)


def measure(rig, *arguments, **options):
    return rig.measure(job(*arguments, **options))


def test_missed_vsyncs_are_the_dropped_frames_of_chromiums_trace(rig, tmp_path):
    script = tmp_path / "heavy.js"
    script.write_text(
        f"export function draw(level, {{ index }}) {{ if (index % 20 < 9) {{ {BUSY} }} }}"
    )
    rig.platform()
    browser = rig.context.browser
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline.frame"]
    rig.runner.run(browser.start_tracing(categories=categories))
    outcome = measure(rig, "b0", script, duration_s=2)
    events = json.loads(rig.runner.run(browser.stop_tracing()))["traceEvents"]

    callbacks = sorted((e["ts"], e["pid"]) for e in events if e["name"] == "FireAnimationFrame")
    frames = outcome.frames[10:]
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
    assert misses(frames[1:], outcome.period_ms).sum() == pytest.approx(dropped, abs=3)


@pytest.mark.parametrize("name", ["particles", "list", "layers"])
def test_rendered_workloads_run_and_feed_the_page_signals(rig, name):
    frames = measure(rig, "predictor", name, size=0.5, duration_s=1.5).frames
    assert frames[:, f.COST_MS].mean() > frames[:, f.DRAW_MS].mean() > 0
    assert frames[:, f.HEAP_GROWTH_BYTES].any()
    assert (frames[5:, f.MUTATIONS].mean() > 1) == (name != "particles")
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
    assert not measure(rig, *own).frames[:, f.INPUT_EVENTS].any()
    frames = measure(rig, *own, sense_all=True).frames
    assert frames[1:5, f.LEVEL].tolist() == [2, 0, 2, 0]
    assert frames[5, [f.ANNOUNCED_MS, f.INPUT_EVENTS, f.ANIMATIONS]].tolist() == [4, 1, 1]


@pytest.mark.parametrize(
    ("role", "code", "cause"),
    [
        ("scheduler", "export function decide() {\n throw Error('boom') }", "boom (at bad.js:2)"),
        ("scheduler", "export function decide() { return 'full' }", 'returned "full"'),
        ("scheduler", "export const other = 1", "must declare"),
        ("workload", "export function draw( {", "SyntaxError"),
        ("workload", "import './gone.js'", "not found: gone.js"),
        ("workload", "export function draw() { for (;;); }", "hangs"),
    ],
)
def test_a_broken_module_fails_with_file_and_cause(rig, tmp_path, monkeypatch, role, code, cause):
    if cause == "hangs":
        monkeypatch.setattr(visit, "GRACE_S", 1.5)
    (tmp_path / "bad.js").write_text(code)
    pair = {"scheduler": "b0", "workload": "constant"} | {role: tmp_path / "bad.js"}
    outcome = measure(rig, **pair, duration_s=0.2)
    assert (outcome.status, outcome.final) == ("failed", True)
    assert "bad.js" in outcome.cause
    assert cause in outcome.cause


def test_a_finished_runs_frames_are_let_go(rig):
    frames = weakref.ref(measure(rig, "b0", "constant").frames)
    measure(rig, "b0", "constant", duration_s=0.1)
    gc.collect()
    assert frames() is None


def test_a_run_with_too_few_frames_is_a_failure(rig):
    assert "only" in measure(rig, "b0", "constant", duration_s=0.2).cause


def test_other_work_sets_a_run_aside_and_then_gets_a_refusal(rig, monkeypatch):
    monkeypatch.setattr("harness.measure.rig.PATIENCE_S", 0.0)
    rig.platform()
    with busy_machine():
        tries = attempts(rig, job("b0", "constant", duration_s=10, allow_busy=False))
        outcome = next(tries).outcome
        with pytest.raises(MeasurementError, match="too busy"):
            next(tries)
    assert (outcome.status, outcome.frames) == ("disturbed", None)
    assert "other processes" in outcome.cause


def test_a_frozen_browser_is_replaced(rig, monkeypatch):
    rig.platform()
    frozen = rig.processes()[1:]
    for process in frozen:
        process.suspend()
    with monkeypatch.context() as patch:
        patch.setattr("harness.measure.rig.GRACE_S", 0.5)
        patch.setattr("harness.measure.rig.STOP_S", 0.5)
        tries = attempts(rig, job("b0", "constant"))
        assert "no answer" in next(tries).outcome.cause
    assert next(tries).outcome.status == "ok"
    wait_for(lambda: not alive(frozen))
