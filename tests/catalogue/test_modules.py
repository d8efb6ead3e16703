import gzip
import json
from shutil import copytree

import numpy as np
import pytest

from harness.catalogue.built_in import BUILT_IN, ORACLE
from harness.catalogue.modules import scheduler_module
from harness.catalogue.schedulers import find_scheduler
from harness.core import frame as f
from harness.core.ladder import Options, brief, new_briefing, takes_any_ladder
from tests.support import EXAMPLES, simulation

REPLAY = """async ([code, frames]) => {
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  let row;
  const sense = (frame) => frame.set(row);
  const scheduler = (await import(url)).createScheduler({ vsync: false, sense });
  return JSON.parse(frames).map((frame, i) => ((row = frame), scheduler.next(i)));
}"""


@pytest.fixture(scope="module")
def replayer(window):
    return window.new_page()


@pytest.mark.parametrize("name", [*(n for n in BUILT_IN if n != ORACLE), str(EXAMPLES / "peak.py")])
def test_cpython_numba_and_chromium_decide_alike(replayer, name):
    scheduler = find_scheduler(name)
    frames = simulation(scheduler, "ramps", 7, frames=1200, overhead_ms=0.4, noise_ms=0.2).frames()
    compiled = frames[1:, f.LEVEL].tolist()
    as_text = json.dumps(frames[:-1].tolist())  # Playwright is slow to pass so many numbers
    in_page = replayer.evaluate(REPLAY, [scheduler_module(scheduler, 7), as_text])
    state = scheduler.start(7)
    checked = 1199 if name == "predictor" else 150  # CPython needs 10 ms for an SGD step
    briefing = new_briefing(Options(), takes_any_ladder(scheduler.module))
    interpreted = []
    for frame in frames[:checked]:
        brief(briefing, frame)
        interpreted.append(scheduler.module.decide(state, briefing.told))
    assert in_page == compiled
    assert interpreted == compiled[:checked]
    never_moved = "b0", "always", "fixed", "drei", "model-viewer"  # by this load
    assert len(np.unique(compiled)) > 1 or name.startswith(never_moved)


@pytest.mark.parametrize("own", ["app.mjs", "app.d.ts"])
def test_export_replaces_only_its_own_files(tempo, tmp_path, own):
    assert [tempo(f"export {name} --out app.mjs").code for name in ("b0", "b1")] == [0, 0]
    (tmp_path / own).write_text("mine")
    done = tempo("export b1 --out app.mjs")
    assert (done.code, own in done.err, (tmp_path / own).read_text()) == (2, True, "mine")


def test_the_exported_forecast_is_small_and_runs_the_canvas_example(tempo, page, tmp_path):
    site = copytree(EXAMPLES, tmp_path / "site")
    assert tempo("export Forecast --out site/scheduler.mjs").code == 0
    code = (site / "scheduler.mjs").read_text()
    assert code.startswith(scheduler_module(find_scheduler("forecast")))
    assert len(gzip.compress(code.encode())) < 7000
    assert "createScheduler" in (site / "scheduler.d.ts").read_text()

    page.route("**/*", lambda route: route.fulfill(path=site / route.request.url.split("/")[-1]))
    page.goto("http://127.0.0.1:8000/canvas.html")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 6})
    page.wait_for_function("document.querySelector('#level').value.match(/reduce|degrade/)")
