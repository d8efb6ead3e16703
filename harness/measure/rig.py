"""This machine's browser: launched once, replaced when it fails, and never left behind."""

import asyncio
import contextlib
import gc
import os
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TypeVar

import filelock
import psutil
from playwright.async_api import BrowserContext, Error, Page, Playwright, async_playwright

from harness.errors import MeasurementError
from harness.measure.chromium import FLAGS, describe_platform, find_chromium
from harness.measure.health import FEWEST_WINDOWS, WINDOW_S, Watch, disturbance
from harness.measure.job import Job, Outcome
from harness.measure.visit import GRACE_S, Visit
from harness.records.runs import Pacing, Platform

T = TypeVar("T")
STOP_S = 3.0
SETTLE_S = 3.0
PATIENCE_S = 60.0
# Not TMPDIR, which differs between the users and the jobs of one machine.
LOCK = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir(), "tempo-harness.lock")


class Rig:
    def __init__(self, pacing: Pacing, runner: asyncio.Runner) -> None:
        self.pacing = pacing
        self.runner = runner
        self.playwright: Playwright | None = None
        self.context: BrowserContext | None = None
        self.drivers: set[psutil.Process] = set()

    def platform(self) -> Platform:
        browser = self.runner.run(self._launched()).browser
        assert browser
        return describe_platform(browser.version, self.pacing)

    def measure(self, job: Job) -> Outcome:
        async def visit(page: Page) -> Outcome:
            return await Visit(job, self.processes).run(page)

        gc.collect(1)  # the last run's server and page are cycles, and hold on to its frames
        try:
            outcome = self.in_fresh_page(visit, job.settings.duration_s + 3 * GRACE_S)
        except (Error, TimeoutError) as error:
            outcome = Outcome("failed", f"the browser failed: {_gist(error) or 'no answer'}")
        if outcome.status == "failed":
            self.stop()
        # Other work can slow empty frames as much as a cap does.
        if outcome.source == "pacing" and (cause := self.disturbance()):
            return Outcome("disturbed", cause)
        return outcome

    def in_fresh_page(self, use: Callable[[Page], Awaitable[T]], limit_s: float) -> T:
        async def run() -> T:
            context = await self._launched()
            page = await asyncio.wait_for(context.new_page(), GRACE_S)
            result = await asyncio.wait_for(use(page), limit_s)
            try:
                await asyncio.wait_for(page.close(), STOP_S)
            except (Error, TimeoutError):
                await self._stop()
            return result

        return self.runner.run(run())

    def wait_until_quiet(self) -> None:
        give_up_s = time.monotonic() + PATIENCE_S
        while cause := self.disturbance():
            if time.monotonic() > give_up_s:
                raise busy_machine(cause)

    def disturbance(self) -> str | None:
        watch = Watch(self.processes())
        for _ in range(FEWEST_WINDOWS):
            time.sleep(WINDOW_S)
            if cause := disturbance(watch.sample()):
                return cause
        return None

    def processes(self) -> list[psutil.Process]:
        found = []
        for driver in self.drivers:
            with contextlib.suppress(psutil.Error):
                found += [driver, *driver.children(recursive=True)]
        return found

    def stop(self) -> None:
        self.runner.run(self._stop())

    async def _launched(self) -> BrowserContext:
        if self.context is None:
            earlier = set(psutil.Process().children())
            self.playwright = await async_playwright().start()
            self.drivers = set(psutil.Process().children()) - earlier
            program = find_chromium(self.playwright.chromium.executable_path)
            try:
                browser = await self.playwright.chromium.launch(
                    executable_path=program,
                    args=FLAGS[self.pacing],
                    handle_sigint=False,
                    timeout=GRACE_S * 3000,
                )
                self.context = await browser.new_context(viewport={"width": 64, "height": 64})
                # A new window costs most of a CPU second, so this tab holds one open for all runs.
                await self.context.new_page()
            except Error as error:
                raise MeasurementError(f"{program} does not start: {_gist(error)}") from None
            await self._settle()
        return self.context

    async def _settle(self) -> None:
        """Wait for the browser to finish starting up."""
        watch, used_s = Watch(self.processes()), 0.0
        for _ in range(int(SETTLE_S / 0.2)):
            before_s, used_s = used_s, sum(watch.own_s.values())
            if used_s - before_s < 0.03:
                return
            await asyncio.sleep(0.2)
            watch.sample()

    async def _stop(self) -> None:
        processes = self.processes()
        playwright, self.playwright, self.context = self.playwright, None, None
        stopping = [asyncio.ensure_future(playwright.stop())] if playwright else []
        if stopping:
            await asyncio.wait(stopping, timeout=STOP_S)
        for process in reversed(processes):
            with contextlib.suppress(psutil.Error):
                process.kill()
        await asyncio.gather(*stopping, return_exceptions=True)


def _gist(error: Exception) -> str:
    return str(error).partition("\n")[0]


def busy_machine(cause: str) -> MeasurementError:
    return MeasurementError(
        f"the machine stays too busy to measure on: {cause}. Stop the other work and run the same "
        "command again, or accept the noise with --allow-busy"
    )


@contextlib.contextmanager
def open_rig(pacing: Pacing, wait_s: float = 0.0) -> Iterator[Rig]:
    try:
        lock = filelock.FileLock(LOCK, mode=0o666).acquire(timeout=wait_s)
    except filelock.Timeout:
        raise MeasurementError(
            "another harness is measuring on this machine, and two would spoil each other's runs"
        ) from None
    with lock, asyncio.Runner() as runner:
        # A call that an interrupt or a crash cut short would otherwise be logged with a traceback.
        runner.get_loop().set_exception_handler(lambda *_: None)
        rig = Rig(pacing, runner)
        try:
            yield rig
        finally:
            rig.stop()
