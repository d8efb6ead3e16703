"""A browser under Playwright's control, with a new tab for each run."""

import asyncio
import contextlib
import difflib
import logging
import os
from collections.abc import AsyncIterator
from typing import Any

import psutil
from playwright.async_api import Browser, BrowserContext, Error, Page, Playwright, async_playwright

from harness.errors import InputError, MeasurementError
from harness.measure.collector import GRACE_S, Collector
from harness.measure.job import Failure
from harness.measure.launchers.chromium import FLAGS, find_chromium
from harness.measure.launchers.family import family, kill, settle
from harness.measure.launchers.steering import follow_script, watch_requests
from harness.records.manifest import Settings

log = logging.getLogger(__name__)

STOP_S = 3.0
SETTLE_S = 3.0
DEFAULT_VIEWPORT = 800, 600
BLANK_VIEWPORT = 64, 64  # where nothing is drawn, a small one has the least overhead


class Driven:
    port = 0
    patience_s = GRACE_S

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.flags = FLAGS[settings.pacing] if settings.engine == "chromium" else []
        self.version: str | None = None
        self.playwright: Playwright | None = None
        self.context: BrowserContext | None = None
        self.drivers: set[psutil.Process] = set()
        self.viewport = settings.viewport or DEFAULT_VIEWPORT

    def processes(self) -> list[psutil.Process]:
        return family(self.drivers)

    async def start(self) -> None:
        if self.context:
            return
        earlier = set(psutil.Process().children())
        self.playwright = await async_playwright().start()
        self.drivers = set(psutil.Process().children()) - earlier
        options = self._context_options(self.playwright)
        try:
            browser = await self._launch(self.playwright)
            self.context = await browser.new_context(**options)
            # A new window costs most of a CPU second, so this tab holds one open for all runs.
            await self.context.new_page()
        except Error as error:
            raise MeasurementError(
                f"{self.settings.engine} does not start: {gist(error)}"
            ) from None
        self.version = f"{self.settings.engine.capitalize()} {browser.version}"
        await settle(self.drivers, SETTLE_S)

    def _context_options(self, playwright: Playwright) -> dict[str, Any]:
        settings, devices = self.settings, playwright.devices
        options: dict[str, Any] = {}
        if settings.device:
            names = {name.lower(): name for name in devices}
            if settings.device.lower() not in names:
                near = difflib.get_close_matches(settings.device, devices, cutoff=0.3)
                raise InputError(
                    f"unknown device '{settings.device}'; the nearest: {', '.join(near)}"
                )
            options = dict(devices[names[settings.device.lower()]])
            del options["default_browser_type"]
            self.viewport = settings.viewport or (
                options["viewport"]["width"],
                options["viewport"]["height"],
            )
        if settings.dpr:
            options["device_scale_factor"] = settings.dpr
        # A policy that allows only the app's own origin would cut the probe off.
        return options | {"viewport": _size(BLANK_VIEWPORT), "bypass_csp": True}

    async def _launch(self, playwright: Playwright) -> Browser:
        options: dict[str, Any] = {
            "headless": not self.settings.headed,
            "handle_sigint": False,
            "timeout": GRACE_S * 3000,
        }
        if self.settings.engine != "chromium":
            return await playwright[self.settings.engine].launch(**options)
        options["executable_path"] = find_chromium(playwright.chromium.executable_path)
        options["args"] = self.flags
        if not (hasattr(os, "geteuid") and os.geteuid() == 0):  # it has no sandbox for root
            try:
                return await playwright.chromium.launch(chromium_sandbox=True, **options)
            except Error as error:
                if "sandbox" not in str(error).lower():
                    raise
                log.info("This system gives Chromium no sandbox, so it runs without one.")
        return await playwright.chromium.launch(**options)

    @contextlib.asynccontextmanager
    async def tab(self, viewport: tuple[int, int] | None = None) -> AsyncIterator[Page]:
        await self.start()
        assert self.context
        page = await asyncio.wait_for(self.context.new_page(), GRACE_S)
        if viewport:
            await page.set_viewport_size(_size(viewport))
        yield page
        try:
            await asyncio.wait_for(page.close(), STOP_S)
        except (Error, TimeoutError):
            await self.stop()

    @contextlib.asynccontextmanager
    async def opened(self, collector: Collector) -> AsyncIterator[Page]:
        job = collector.job
        async with self.tab(self.viewport if job.rendered else None) as page:
            page.on("crash", lambda _: collector.end(Failure("failed", "the page crashed")))
            page.on("close", lambda _: collector.end(Failure("failed", "the browser closed")))
            if job.workload.is_remote:
                # The name tells the probe's code from the page's in a trace.
                name = f"//# sourceURL={collector.origin}{collector.host.root}probe.js\n"
                await page.add_init_script(collector.host.probe + name)
                watch_requests(page, collector)
            if job.settings.throttle > 1:
                devtools = await page.context.new_cdp_session(page)
                await devtools.send(
                    "Emulation.setCPUThrottlingRate", {"rate": job.settings.throttle}
                )
            await page.goto(collector.entrance, wait_until="commit")
            steering = asyncio.create_task(follow_script(page, collector))
            try:
                yield page
            finally:
                steering.cancel()

    async def stop(self) -> None:
        processes = self.processes()
        playwright, self.playwright, self.context = self.playwright, None, None
        stopping = [asyncio.ensure_future(playwright.stop())] if playwright else []
        if stopping:
            await asyncio.wait(stopping, timeout=STOP_S)
        kill(processes)
        await asyncio.gather(*stopping, return_exceptions=True)


def _size(viewport: tuple[int, int]) -> Any:
    return {"width": viewport[0], "height": viewport[1]}


def gist(error: Exception) -> str:
    return str(error).partition("\n")[0]
