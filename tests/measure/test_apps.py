"""Apps as they ship: built folders, HTML files and URLs."""

import http.server
import os
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from harness.catalogue.modules import scheduler_module
from harness.catalogue.schedulers import find_scheduler
from harness.core import frame as f
from harness.measure.job import Measured
from harness.measure.rig import unlocked_rig
from tests.measure.watching import BUSY, ON_VSYNC, job, measure
from tests.support import EXAMPLES

PACKAGES = Path(sys.prefix, "js", "node_modules")  # scripts/test installs them
PAGE = """<!doctype html><body style="margin: 0">
<canvas style="width: 200px; height: 100px"></canvas>
<script type="module">const canvas = document.querySelector("canvas");
[canvas.width, canvas.height] = [100, 100]; %s</script>"""
LOOP = "requestAnimationFrame(function step(time) { %s; requestAnimationFrame(step); });"


def write_app(folder, code, name="index.html"):
    (folder / "scheduler.mjs").write_text(scheduler_module(find_scheduler("forecast")))
    (folder / name).write_text(PAGE % code)
    return folder


@pytest.fixture
def served(tmp_path):
    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/private" and "in=1" not in self.headers.get("Cookie", ""):
                self.send_response(302)
                self.send_header("Location", "/login.html")
                self.end_headers()
            else:
                self.path = self.path.replace("/private", "/")
                super().do_GET()

        def log_message(self, *_):
            pass

    handler = partial(Handler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("recipe", ["three-app.js", "fiber-app.jsx", "pixi-app.js"])
def test_one_build_of_a_recipe_serves_any_arm(rig, tmp_path, recipe):
    write_app(tmp_path, "")
    shutil.copy(EXAMPLES / recipe, tmp_path)
    bundle = [PACKAGES / ".bin" / "esbuild", recipe, "--bundle", "--jsx=automatic", "--minify"]
    environment = os.environ | {"NODE_PATH": str(PACKAGES)}
    subprocess.run([*bundle, "--outfile=dist/app.js"], cwd=tmp_path, env=environment, check=True)
    page = '<!doctype html><body style="margin: 0"><script src="/app.js"></script>'
    (tmp_path / "dist" / "index.html").write_text(page)
    outcome = measure(rig, "always-lowest", tmp_path / "dist", duration_s=0.6)
    assert outcome.metrics(ON_VSYNC).quality == pytest.approx(0.25)
    assert (outcome.page.fewest_pixels, outcome.page.console_errors) == (400 * 300, ())
    assert set(*outcome.fetched.values()) == {"/", "/app.js"}


def test_the_canvas_recipe_as_it_is_runs_its_own_scheduler(rig, tmp_path):
    site = shutil.copytree(EXAMPLES, tmp_path / "site")
    (site / "scheduler.mjs").write_text(scheduler_module(find_scheduler("always-reduce")))
    outcome = measure(rig, None, site / "canvas.html", duration_s=0.6)
    assert outcome.page.quality_from == "levels"
    assert outcome.metrics(ON_VSYNC).quality == pytest.approx(0.7)


def test_a_page_that_never_heard_of_us_is_scored_once_it_has_loaded(rig, tmp_path):
    loading = "const until = performance.now() + 700; while (performance.now() < until);"
    write_app(tmp_path, loading + LOOP % f"if (location.search === '?busy') {{ {BUSY} }}")
    metrics = measure(rig, None, f"{tmp_path}?busy").metrics(ON_VSYNC)
    assert metrics.quality == 0.5
    assert metrics.jank > 0.3
    assert max(metrics.warmup_stall_ms, metrics.longest_stall_ms) < 700


def test_rest_is_not_jank_and_a_script_can_make_a_page_draw(rig, tmp_path):
    write_app(tmp_path, "onpointerdown = () => requestAnimationFrame(() => {});")
    (tmp_path / "tap.py").write_text(
        "async def run(page):\n    while True:\n        await page.mouse.click(9, 9)\n"
        "        await page.wait_for_timeout(100)\n"
    )
    outcome = measure(rig, None, tmp_path, script=str(tmp_path / "tap.py"), warmup_ms=1)
    assert outcome.page.resting > 0.3
    assert len(outcome.logs.seen) < 30


def test_a_url_gets_the_arm_after_a_script_has_logged_in(rig, served, tmp_path):
    code = 'import { createScheduler } from "/scheduler.mjs"; const s = createScheduler();'
    write_app(tmp_path, code + LOOP % "s.next(time)")
    (tmp_path / "login.html").write_text(
        "<button onclick=\"document.cookie = 'in=1'; location = '/private'\">Log in</button>"
    )
    assert "redirects to" in measure(rig, "b0", f"{served}/private").cause
    script = tmp_path / "login.py"
    script.write_text(
        "async def setup(page):\n    await page.click('button')\n"
        "    await page.wait_for_selector('canvas')\n"
        + (EXAMPLES / "drag.py").read_text().replace("setup", "unused")
    )
    outcome = measure(
        rig, "always-degrade", f"{served}/private", script=str(script), duration_s=0.6
    )
    assert (outcome.logs.seen[1:, f.LEVEL] == f.DEGRADE).all()


def test_what_cannot_be_measured_is_named(rig, served, tmp_path):
    write_app(tmp_path, LOOP % "")
    write_app(tmp_path, 'fetch("gone.bin");' + LOOP % "", "missing.html")
    (tmp_path / "bad.py").write_text("async def run(page):\n    1 / 0\n")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{unheard.getsockname()[1]}/"
        for failing, cause in [
            (job(None, dead), "ERR_CONNECTION_REFUSED"),
            (job(None, f"{served}/missing.html"), "gone.bin answers 404"),
            (job(None, tmp_path, script=str(tmp_path / "bad.py")), "bad.py:2: ZeroDivisionError"),
            (job("b0", tmp_path), "never calls our scheduler"),
        ]:
            outcome = rig.measure(failing)
            assert (outcome.final, cause in outcome.cause) == (True, True)


def test_a_device_sets_the_viewport_and_the_pixel_ratio(tmp_path):
    write_app(tmp_path, "canvas.width = innerWidth * devicePixelRatio;" + LOOP % "")
    with unlocked_rig(replace(ON_VSYNC, device="pixel 7", dpr=2)) as rig:
        html = tmp_path / "index.html"
        html.write_text(html.read_text() + '<meta name="viewport" content="width=device-width">')
        assert measure(rig, None, tmp_path, duration_s=0.1).page.most_pixels == 412 * 2 * 100


def test_manual_measures_whatever_opens_its_link_run_after_run(
    tmp_path, chromium_path, monkeypatch
):
    opened = []

    async def open_link(url):
        flags = ["--headless", "--no-sandbox", "--disable-background-networking"]
        command = [
            chromium_path,
            *flags,
            f"--user-data-dir={tmp_path}",
            "--remote-debugging-port=0",
            url,
        ]
        opened.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    try:
        with unlocked_rig(replace(ON_VSYNC, engine="manual")) as rig:
            monkeypatch.setattr(rig.launcher, "open", open_link)
            assert "Chrome" in rig.platform().browser
            outcomes = [measure(rig, name, "constant", duration_s=0.1) for name in ("b0", "b1")]
    finally:
        opened[0].terminate()
        opened[0].wait()
    assert (len(opened), *map(type, outcomes)) == (1, Measured, Measured)


@pytest.mark.parametrize(
    ("engine", "program"), [("firefox", "firefox-esr"), ("webkit", "WebKitWebDriver")]
)
def test_other_engines_count_missed_frames(tmp_path, engine, program):
    if not shutil.which(program):
        pytest.skip(f"{engine} is not installed")
    write_app(tmp_path, LOOP % BUSY)
    with unlocked_rig(replace(ON_VSYNC, engine=engine)) as rig:
        outcome = measure(rig, None, tmp_path)
    metrics = outcome.metrics(ON_VSYNC)
    # Beside other tests, even the empty frames that give the period may be slow.
    unfilled = max(0, 1 - outcome.period_ms / metrics.mean_dt_ms)
    assert metrics.jank == pytest.approx(unfilled, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("--workload . --browser firefox", 4, "no firefox found"),
        ("--workload . --device 'Pixle'", 2, "Pixel"),
        ("--workload . --viewport big", 2, "1280x720"),
        ("--workload . --script index.html", 2, "SyntaxError"),
        ("--workload burst --scheduler as-is", 2, "is for apps"),
        ("--workload empty", 2, "has no index.html"),
    ],
)
def test_bad_conditions_are_named(tempo, tmp_path, monkeypatch, arguments, code, message):
    write_app(tmp_path, "")
    (tmp_path / "empty").mkdir()
    if "firefox" in arguments:
        monkeypatch.setenv("PATH", "")
        monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    done = tempo(f"gate --max-jank 5% {arguments}")
    assert (done.code, message in done.err) == (code, True)
