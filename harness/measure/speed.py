"""Times an exported scheduler inside Chromium, away from any drawing."""

from playwright.async_api import Page

from harness.catalogue.schedulers import Scheduler
from harness.core.frame import Array
from harness.measure.page import page_site
from harness.measure.rig import Rig
from harness.measure.server import serving, site_route
from harness.measure.site import Site
from harness.measure.targets import scheduler_target
from harness.records.runs import BASE_SEED

LIMIT_S = 120.0


def decision_us(rig: Rig, scheduler: Scheduler, frames: Array) -> float:
    """The cost of `next()`, its clock reads included, when it is fed these frames in a loop."""
    module = scheduler_target(scheduler, BASE_SEED)
    site = page_site("probe/speed.js", index="probe/blank.html") | module.site
    site |= Site({"frames.bin": frames.tobytes()})

    async def run(page: Page) -> float:
        async with serving([site_route(site)]) as url:
            await page.goto(url)
            call = "async (url) => (await import('./probe/speed.js')).decisionMicroseconds(url)"
            return float(await page.evaluate(call, module.url))

    return rig.in_fresh_page(run, LIMIT_S)
