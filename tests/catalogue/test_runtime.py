"""The exported module as an app meets it: its options, and the places where it must load."""

import json
import subprocess

import numpy as np
import pytest
from playwright._impl._driver import compute_driver_executable

from harness.catalogue.modules import scheduler_module
from harness.catalogue.schedulers import find_scheduler
from harness.core import frame as f
from harness.core.ladder import Options
from harness.sim.replay import replay
from tests.support import EXAMPLES, simulation

FIVE = [1, 0.75, 0.56, 0.39, 0.25]
# play() makes frames of the given costs on a 60 Hz clock, and returns what next() answered.
PRELUDE = """
delete globalThis.navigator;
const { createScheduler } = await import("./scheduler.mjs");
let now = 0;
const tasks = [];
globalThis.performance = { now: () => now };
globalThis.scheduler = { postTask: (task) => tasks.push(task) };
const log = [];
const play = (scheduler, costs) => costs.map((ms) => {
  const vsync = Math.floor(now / 16.667 + 1e-6) * 16.667;
  const level = scheduler.next(vsync);
  log.push([...scheduler.frame]);
  now += ms * scheduler.quality;
  for (const task of tasks.splice(0)) task();
  now = Math.max(now, vsync + 16.667);
  return level;
});
"""
SCRIBBLER = """from typing import NamedTuple
from harness.core.frame import Array
class State(NamedTuple):
    unused: int
def start(seed): return State(0)
def decide(state: State, frame: Array) -> int:
    for slot in range(len(frame)):
        frame[slot] = 1
    return 0
"""


@pytest.fixture
def node(tmp_path):
    """Runs the body of an async function beside a scheduler's export, in Playwright's Node."""

    def run(scheduler, body):
        (tmp_path / "scheduler.mjs").write_text(scheduler_module(find_scheduler(str(scheduler))))
        main = f"{PRELUDE}console.log(JSON.stringify(await (async () => {{ {body} }})()));"
        (tmp_path / "main.mjs").write_text(main)
        command = [compute_driver_executable()[0], tmp_path / "main.mjs"]
        return json.loads(subprocess.check_output(command, timeout=60))

    return run


def test_a_scheduler_that_writes_to_its_frame_changes_nothing(node, tmp_path):
    (tmp_path / "s.py").write_text(SCRIBBLER)
    body = "play(createScheduler(), [40, 40, 3, 40]); return log"
    assert node(tmp_path / "s.py", body) == node("b0", body)
    own, b0 = (simulation(s, "burst", frames=200).frames() for s in (str(tmp_path / "s.py"), "b0"))
    assert np.array_equal(own, b0)


def test_it_loads_in_a_worker(page):
    script = """async (code) => {
      const url = (text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
      const worker = new Worker(url(code + "postMessage(createScheduler().next(0));"), {
        type: "module",
      });
      return new Promise((done) => (worker.onmessage = worker.onerror = (e) => done(e.data)));
    }"""
    page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    page.goto("http://127.0.0.1:8000/")
    assert page.evaluate(script, scheduler_module(find_scheduler("predictor"))) in (0, 1, 2)


@pytest.mark.parametrize(("cost_ms", "steps"), [(3, 10), (16, 0)])
def test_without_idle_callbacks_it_learns_in_the_spare_time(node, cost_ms, steps):
    body = f"""globalThis.setTimeout = (task) => tasks.push(task);
      const scheduler = createScheduler({{ levels: [1, 0.99] }});
      play(scheduler, Array(10).fill({cost_ms}));
      return scheduler.state.learner.counts[1];"""
    assert node("predictor:when_idle=true", body) == steps


def test_options_are_resolved_and_read_only(node):
    body = """const { options } = createScheduler();
      return [options, createScheduler({ vsync: false, targetFps: 30 }).options,
        Object.isFrozen(options) && Object.isFrozen(options.levels)];"""
    usual, uncapped, frozen = node("b0", body)
    assert usual == {"levels": [1, 0.7, 0.35], "seamless": False, "targetFps": None, "vsync": True}
    assert uncapped == usual | {"seamless": True, "targetFps": 30, "vsync": False}
    assert frozen


def test_bad_options_are_refused_by_name(node):
    bad = [{"levels": v} for v in ([1], [0.5, 1], [1, 1], [2, 1], [1, 0], ["1", 0.5], 3)]
    bad += [{"levels": [1 - n / 20 for n in range(17)]}, {"targetFps": 0}, {"targetFps": "60"}]
    bad += [{"seamless": "yes"}, {"onChange": 1}, {"budgetMs": -1}, {"targetFPS": 60}]
    body = f"""return {json.dumps(bad)}.map((options) => {{
      try {{ createScheduler(options); }} catch (error) {{ return error.message; }} }});"""
    for [name], message in zip(bad, node("b0", body), strict=True):
        assert name in message


def test_a_target_rate_becomes_the_budget(node):
    body = "play(createScheduler({ targetFps: 25 }), [30, 30, 30]); return log.at(-1)"
    frame = node("b0", body)
    assert (frame[f.BUDGET_MS], frame[f.MISSED]) == (40, 0)


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("always-reduce", [1, 1, 1]),
        ("b0:level=2", [1, 2, 3]),
        ("fixed:level=2", [1, 2, 2]),
        ("always-lowest", [1, 2, 4]),
    ],
)
def test_fixed_levels_on_ladders_of_two_three_and_five(node, name, levels):
    body = f"""return [[1, 0.2], [1, 0.9, 0.8], {FIVE}].map(
      (levels) => createScheduler({{ levels }}).next(0));"""
    assert node(name, body) == levels


def test_a_script_for_three_levels_walks_a_longer_ladder_and_changes_are_reported(node):
    body = f"""const changes = [];
      const onChange = (...change) => changes.push(change);
      const scheduler = createScheduler({{ levels: {FIVE}, onChange }});
      play(scheduler, [...Array(5).fill(90), ...Array(150).fill(1)]);
      return changes;"""
    assert node(EXAMPLES / "backoff.js", body) == [
        [1, "overload"],
        [3, "overload"],
        [1, "headroom"],
        [0, "headroom"],
    ]


def test_a_resting_page_is_told_to_redraw_at_full_and_then_goes_on_as_before(node):
    body = """const changes = [], timers = [];
      globalThis.setTimeout = globalThis.requestAnimationFrame = (task) => timers.push(task);
      const scheduler = createScheduler({ onChange: (...change) => changes.push(change) });
      const pause = () => { now += 2000; while (timers.length) timers.shift()(); };
      play(scheduler, Array(60).fill(19));
      pause();
      const redrawn = play(scheduler, [19]);
      pause();
      return [redrawn, play(scheduler, Array(5).fill(19)), changes];"""
    redrawn, resumed, changes = node("forecast", body)
    assert (redrawn, resumed[-1]) == ([0], 1)
    assert changes == [[1, "overload"], [0, "rest"], [1, "overload"]]


def test_forecast_says_when_shedding_gained_nothing(node):
    body = """const reasons = [];
      const scheduler = createScheduler({ onChange: (_, reason) => reasons.push(reason) });
      for (let i = 0; i < 90; i++) { play(scheduler, [2]); now += 16.667; }
      return reasons;"""
    assert node("forecast", body) == ["overload", "no-gain"]


def test_a_script_can_read_the_ladder(node, tmp_path):
    (tmp_path / "s.js").write_text(
        "export const anyLadder = true;\n"
        "export function decide({ levels }) { return levels.indexOf(0.25); }"
    )
    assert node(tmp_path / "s.js", f"return createScheduler({{ levels: {FIVE} }}).next(0)") == 4


@pytest.mark.parametrize("name", ["b1-cost", "forecast"])
def test_a_log_on_a_ladder_replays(node, name):
    costs = np.repeat([5, 22, 50, 5], 150).tolist()
    frames = np.array(node(name, f"play(createScheduler({{levels: {FIVE}}}), {costs}); return log"))
    options = Options(tuple(FIVE), seamless=False, vsync=True)
    decisions, _ = replay(find_scheduler(name), 42, frames, options)
    assert np.array_equal(decisions[:-1], frames[1:, f.LEVEL])
    assert decisions.max() >= 3
