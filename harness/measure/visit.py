"""One run: a fresh page, left alone until it reports back, while the machine is watched."""

import asyncio
import time
from dataclasses import replace

from playwright.async_api import Page

from harness.measure.collector import Collector
from harness.measure.health import WINDOW_S, Watch, disturbance
from harness.measure.job import Failure, Measured, Outcome
from harness.measure.launchers import Launcher
from harness.measure.server import serving
from harness.measure.tracer import record_trace

AFTERMATH_S = 0.2  # watched too, to catch a disturbance that began in the last moments


class Visit:
    def __init__(self, collector: Collector, launcher: Launcher) -> None:
        self.collector = collector
        self.launcher = launcher
        self.heeds_health = not collector.job.settings.allow_busy
        self.watch: Watch | None = None

    async def run(self) -> Outcome:
        collector = self.collector
        async with serving(collector.routes(), self.launcher.port) as collector.origin:
            collector.host.write_probe(collector.origin, stays=self.launcher.port != 0)
            async with self.launcher.opened(collector) as tab:
                if collector.job.trace and tab:
                    outcome = await self._traced(tab)
                else:
                    outcome = await self._watched()
                if isinstance(outcome, Measured) and collector.job.screenshot and tab:
                    outcome = replace(outcome, screenshot=await tab.screenshot(type="jpeg"))
        return outcome

    async def _traced(self, tab: Page) -> Outcome:
        collector = self.collector
        tracing = asyncio.create_task(record_trace(tab, collector.started, collector.ended))
        try:
            outcome = await self._watched()
            if isinstance(outcome, Measured):
                return replace(outcome, trace=await tracing)
            return outcome
        finally:
            tracing.cancel()  # closing the tab ends a trace that has begun

    async def _watched(self) -> Outcome:
        collector = self.collector
        starting = asyncio.create_task(self._watch_from_the_start())
        while not collector.ended.done():
            await asyncio.wait([collector.ended], timeout=WINDOW_S)
            if cause := self._disturbance():
                collector.end(Failure("disturbed", cause))
            elif time.monotonic() > collector.deadline_s:
                collector.end(self._overdue())
        starting.cancel()
        outcome = collector.ended.result()
        if self.watch is None:
            return outcome
        if self.heeds_health:
            await asyncio.sleep(AFTERMATH_S)
        is_final = isinstance(outcome, Failure) and outcome.final
        if not is_final and (cause := self._disturbance()):
            outcome = Failure("disturbed", cause)
        return replace(outcome, health=self.watch.sample())

    async def _watch_from_the_start(self) -> None:
        await self.collector.started.wait()
        self.watch = Watch(self.launcher.processes())

    def _disturbance(self) -> str | None:
        cause = disturbance(self.watch.sample()) if self.watch else None
        return cause if self.heeds_health else None

    def _overdue(self) -> Failure:
        job = self.collector.job
        if not self.collector.arrived.is_set():
            return Failure("failed", "no browser opened the page")
        if job.script and not self.collector.may_start.is_set() and self.collector.loaded.is_set():
            return Failure("failed", f"setup() in {job.script.name} does not end", final=True)
        if not job.suspects:
            return Failure("failed", "the page hangs")
        advice = f"look for an endless loop or wait in {' or '.join(job.suspects)}"
        return Failure("failed", f"the page hangs; {advice}", final=True)
