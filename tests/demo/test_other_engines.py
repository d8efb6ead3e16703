import asyncio
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from aiohttp import web

from harness.catalogue.schedulers import find_schedulers
from harness.catalogue.workloads import RENDERED, find_workloads
from harness.demo import demo_site
from harness.measure.launchers.choice import launcher_for
from harness.measure.launchers.staying import Spawned
from harness.measure.server import serving, site_route
from harness.records.manifest import Settings
from tests.demo.visiting import THROWER

BROKEN = {
    "typo.js": "\nexport function draw() { let x = ; }",
    "late.js": "export async function draw() {\nawait 0;\nthrow Error('late'); }",
}


async def try_out(engine, site):
    launcher, seen = await launcher_for(Settings(pacing="vsync", engine=engine)), asyncio.Queue()
    if not isinstance(launcher, Spawned):
        pytest.skip(f"Playwright's {engine} takes the place of the system's")

    async def hear(request):
        seen.put_nowait(json.loads(await request.text()))
        return web.Response()

    site.files["tryout.js"] = Path(__file__).with_name("tryout.js")
    site.files["index.html"] += b'<script type="module" src="tryout.js"></script>'
    async with serving([web.post("/seen", hear), site_route(site)]) as origin:
        try:
            await launcher.open(f"{origin}/?scheduler=forecast&turn=0.2&load=0.25")
            return await asyncio.wait_for(seen.get(), 60)
        finally:
            await launcher.stop()


@pytest.mark.parametrize(
    ("engine", "program"), [("firefox", "firefox-esr"), ("webkit", "WebKitWebDriver")]
)
def test_the_demo_runs_ranks_and_names_errors(tmp_path, monkeypatch, engine, program):
    if not shutil.which(program):
        pytest.skip(f"{engine} is not installed")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("harness.demo.trimmed", lambda targets, *_, **__: targets)  # no rehearsal
    monkeypatch.setattr("harness.measure.launchers.staying.SETTLE_S", 0)  # nothing is timed
    for name, code in (BROKEN | {"mine.js": THROWER}).items():
        Path(name).write_text(code)
    schedulers = find_schedulers("forecast,mine.js,predictor")
    site = demo_site(schedulers, find_workloads([*RENDERED, "sawtooth", *BROKEN]))
    with ThreadPoolExecutor() as threads:  # Playwright has this thread's event loop
        seen = threads.submit(asyncio.run, try_out(engine, site)).result()
    assert {seen[name] for name in ("particles", "list", "layers", "sawtooth")} == {"runs"}
    assert ("runs" if seen["hasWebgl"] else "gives no WebGL") in seen["webgl"]
    assert seen["typo.js"].endswith("(at typo.js:2)")
    assert seen["late.js"] == "Error: late (at late.js:3)"
    assert seen["ranking"].startswith("Finished: 2 ranked, 1 failed.")
    assert seen["failure"] == "Failed: Error: boom (at mine.js:3)"
