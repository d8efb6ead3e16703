import asyncio
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from harness.catalogue.schedulers import find_schedulers
from harness.catalogue.workloads import RENDERED, find_workloads
from harness.demo import demo_site
from harness.measure.launchers.choice import launcher_for
from harness.measure.server import serving, site_route
from harness.records.manifest import Settings
from tests.demo.visiting import THROWER

PROGRAMS = {"firefox": "firefox-esr", "webkit": "WebKitWebDriver"}
BROKEN = {
    "typo.js": "\nexport function draw() { let x = ; }",
    "late.js": "export async function draw() {\nawait 0;\nthrow Error('late'); }",
}


async def try_out(engine, site):
    launcher = await launcher_for(Settings(pacing="vsync", engine=engine, viewport=(500, 600)))
    seen = asyncio.Queue()

    async def hear(request):
        seen.put_nowait(json.loads(await request.text()))
        return web.Response()

    async with serving([web.post("/seen", hear), site_route(site)]) as origin:
        try:
            await launcher.open(f"{origin}/?scheduler=forecast&turn=0.2&load=0.25")
            return await asyncio.wait_for(seen.get(), 60)
        finally:
            await launcher.stop()


@pytest.fixture(scope="module")
def tryouts(tmp_path_factory):
    """Those of the system's browsers that are installed, side by side."""
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as threads:
        patch.chdir(tmp_path_factory.mktemp("engines"))
        patch.setattr("harness.demo.trimmed", lambda targets, *_, **__: targets)  # no rehearsal
        patch.setattr("harness.measure.launchers.staying.SETTLE_S", 0)  # nothing is timed
        patch.setattr(
            "harness.measure.launchers.choice._playwright_has", AsyncMock(return_value=False)
        )
        for name, code in (BROKEN | {"mine.js": THROWER}).items():
            Path(name).write_text(code)
        schedulers = find_schedulers("forecast,mine.js,predictor")
        site = demo_site(schedulers, find_workloads([*RENDERED, *BROKEN]))
        site.files["tryout.js"] = Path(__file__).with_name("tryout.js")
        site.files["index.html"] += b'<script type="module" src="tryout.js"></script>'
        yield {
            engine: threads.submit(asyncio.run, try_out(engine, site))
            for engine, program in PROGRAMS.items()
            if shutil.which(program)
        }


@pytest.mark.parametrize("engine", PROGRAMS)
def test_the_demo_runs_ranks_and_names_errors(tryouts, engine):
    if engine not in tryouts:
        pytest.skip(f"{engine} is not installed")
    seen = tryouts[engine].result()
    assert {seen[name] for name in ("particles", "list", "layers")} == {"runs"}
    assert ("runs" if seen["hasWebgl"] else "gives no WebGL") in seen["webgl"]
    assert seen["typo.js"].endswith("(at typo.js:2)")
    assert seen["late.js"] == "Error: late (at late.js:3)"
    assert seen["ranking"].startswith("Finished: 2 ranked, 1 failed.")
    assert seen["failure"] == "Failed: Error: boom (at mine.js:3)"
