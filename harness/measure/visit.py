"""One run: a fresh page on a fresh origin, left alone until it reports back."""

import asyncio
import secrets
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import psutil
from aiohttp import web
from playwright.async_api import Page

from harness.core.frame import SIGNALS
from harness.measure.health import WINDOW_S, Watch, disturbance
from harness.measure.job import Job, Outcome
from harness.measure.server import serving
from harness.records.runs import WARMUP_FRAMES

GRACE_S = 20.0
AFTERMATH_S = 0.2  # watched too, to catch a disturbance that began in the last moments
FEWEST_FRAMES = WARMUP_FRAMES + 10
RENDERED_VIEWPORT = 800, 600


class Visit:
    def __init__(self, job: Job, processes: Callable[[], list[psutil.Process]]) -> None:
        self.job = job
        self.processes = processes
        self.ended: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self.watch: Watch | None = None
        self.period_ms: float | None = None
        self.deadline_s = time.monotonic() + GRACE_S
        self.not_found: list[str] = []

    async def run(self, page: Page) -> Outcome:
        root = f"/{secrets.token_urlsafe(12)}/"  # only our page may post results
        routes = [
            web.post(f"{root}started", self._started),
            web.post(f"{root}frames", self._frames),
            web.post(f"{root}failed", self._failed),
        ]
        page.on("crash", lambda _: self._end(Outcome("failed", "the page crashed")))
        page.on("close", lambda _: self._end(Outcome("failed", "the browser closed")))
        if self.job.rendered:
            width, height = RENDERED_VIEWPORT
            await page.set_viewport_size({"width": width, "height": height})
        if (rate := self.job.settings.throttle) > 1:
            devtools = await page.context.new_cdp_session(page)
            await devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})
        async with serving(self.job.site, 0, root, routes, self.not_found) as url:
            await page.goto(url, wait_until="commit")
            while not self.ended.done():
                await asyncio.wait([self.ended], timeout=WINDOW_S)
                self._check()
        outcome = self.ended.result()
        if self.watch is None:
            return outcome
        await asyncio.sleep(AFTERMATH_S * (not self.job.settings.allow_busy))
        cause = self._disturbance()
        if cause and not outcome.final:
            outcome = Outcome("disturbed", cause)
        return replace(outcome, health=self.watch.sample(), period_ms=self.period_ms)

    def _disturbance(self) -> str | None:
        cause = disturbance(self.watch.sample()) if self.watch else None
        return None if self.job.settings.allow_busy else cause

    def _check(self) -> None:
        if cause := self._disturbance():
            self._end(Outcome("disturbed", cause))
        elif time.monotonic() > self.deadline_s:
            suspects = " or ".join(self.job.user_files)
            advice = suspects and f"; look for an endless loop or wait in {suspects}"
            self._end(Outcome("failed", f"the page hangs{advice}", final=bool(suspects)))

    def _end(self, outcome: Outcome) -> None:
        if not self.ended.done():
            self.ended.set_result(outcome)

    async def _started(self, request: web.Request) -> web.Response:
        if self.job.settings.pacing == "vsync":
            self.period_ms = float(request.query["period_ms"])
        self.watch = Watch(self.processes())
        self.deadline_s = time.monotonic() + self.job.settings.duration_s + GRACE_S
        return web.Response()

    async def _frames(self, request: web.Request) -> web.Response:
        frames = np.frombuffer(await request.read()).reshape(-1, SIGNALS)
        if len(frames) < FEWEST_FRAMES:
            cause = (
                f"only {len(frames)} frames ran, and a run needs {FEWEST_FRAMES}; "
                "give it a longer --duration"
            )
            self._end(Outcome("failed", cause))
        else:
            self._end(Outcome("ok", frames=frames))
        return web.Response()

    async def _failed(self, request: web.Request) -> web.Response:
        cause, source = await request.text(), request.query["source"]
        if culprit := self.job.names.get(source):
            cause = f"{culprit}: {cause}"
        if self.not_found:
            cause += f" (not found: {', '.join(self.not_found)})"
        self._end(Outcome("failed", cause, final=True, source=source))
        return web.Response()
