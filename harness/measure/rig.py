"""This machine's browser: launched once, replaced when it fails, and never left behind."""

import asyncio
import contextlib
import gc
import math
import os
import platform
import re
import secrets
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TypeVar

import filelock
from playwright.async_api import Error, Page

from harness.errors import InputError, MeasurementError
from harness.measure import cores
from harness.measure.collector import GRACE_S, Collector
from harness.measure.health import FEWEST_WINDOWS, WINDOW_S, Watch, disturbance
from harness.measure.job import Failure, Job, Outcome
from harness.measure.launchers.choice import launcher_for
from harness.measure.launchers.driven import Driven, gist
from harness.measure.launchers.steering import SETUP_S
from harness.measure.targets import Target
from harness.measure.visit import Visit
from harness.records.manifest import Platform, Settings

T = TypeVar("T")
PATIENCE_S = 60.0
# Not TMPDIR, which differs between the users and the jobs of one machine.
LOCK = Path("/tmp" if os.access("/tmp", os.W_OK) else tempfile.gettempdir(), "tempo-harness.lock")


class Rig:
    def __init__(self, settings: Settings, runner: asyncio.Runner) -> None:
        self.settings = settings
        self.runner = runner
        self.launcher = runner.run(launcher_for(settings))
        self.key = secrets.token_hex(8)

    def platform(self) -> Platform:
        self.runner.run(self.launcher.start())
        # The study's runs draw nothing, and have no GPU process to ask.
        told = self._described() if self.settings.pacing == "vsync" else {}
        is_driven = isinstance(self.launcher, Driven)
        if self.settings.engine == "webkit" and not (is_driven or self.settings.headed):
            told["renderer"] = "software, under Xvfb"  # WebKit calls every renderer "Apple GPU"
        return Platform(
            browser=self.launcher.version or told["userAgent"],
            flags=self.launcher.flags,
            system=f"{platform.system()} {platform.machine()}",
            cpu=_cpu_model(),
            cores=math.ceil(cores.count()),
            renderer=told.get("renderer"),
            screen=None if is_driven else told["screen"],
        )

    def measure(self, job: Job) -> Outcome:
        if job.workload.is_remote and not isinstance(self.launcher, Driven):
            raise InputError(
                f"a URL does not work with --browser {self.settings.engine} here; "
                "give the built folder, or use chromium"
            )
        gc.collect(1)  # the last run's server and page are cycles, and hold on to its frames
        outcome, _ = self._visit(job)
        if isinstance(outcome, Failure) and outcome.status == "failed":
            if outcome.source is None:  # it did not come from the page, so the browser is suspect
                self.stop()
            # Other work can slow empty frames as much as a cap does.
            if outcome.source == "pacing" and (cause := self.disturbance()):
                return Failure("disturbed", cause)
        return outcome

    def _described(self) -> dict[str, str]:
        nothing = Job(Target("workload", "", "", ""), None, self.settings, 0, rendered=False)
        outcome, told = self._visit(nothing, describing=True)
        if not told and isinstance(outcome, Failure):
            raise MeasurementError(outcome.cause)
        return told

    def _visit(self, job: Job, describing: bool = False) -> tuple[Outcome, dict[str, str]]:
        async def visit() -> tuple[Outcome, dict[str, str]]:
            await self.launcher.start()
            collector = Collector(job, self.key, self.launcher.patience_s, describing)
            limit_s = self.launcher.patience_s + SETUP_S + job.settings.duration_s + 4 * GRACE_S
            outcome = await asyncio.wait_for(Visit(collector, self.launcher).run(), limit_s)
            return outcome, collector.browser

        try:
            return self.runner.run(visit())
        except (Error, TimeoutError) as error:
            return Failure("failed", f"the browser failed: {gist(error) or 'no answer'}"), {}

    def in_fresh_page(self, use: Callable[[Page], Awaitable[T]], limit_s: float) -> T:
        async def run() -> T:
            assert isinstance(self.launcher, Driven)
            async with self.launcher.tab() as page:
                return await asyncio.wait_for(use(page), limit_s)

        return self.runner.run(run())

    def wait_until_quiet(self) -> None:
        give_up_s = time.monotonic() + PATIENCE_S
        while cause := self.disturbance():
            if time.monotonic() > give_up_s:
                raise busy_machine(cause)

    def disturbance(self) -> str | None:
        watch = Watch(self.launcher.processes())
        for _ in range(FEWEST_WINDOWS):
            time.sleep(WINDOW_S)
            if cause := disturbance(watch.sample()):
                return cause
        return None

    def stop(self) -> None:
        self.runner.run(self.launcher.stop())


def _cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*: (.*)", info.read_text() if info.exists() else "", re.M)
    return found[1] if found else platform.processor()


def busy_machine(cause: str) -> MeasurementError:
    return MeasurementError(
        f"the machine stays too busy to measure on: {cause}. Stop the other work and run the same "
        "command again, or accept the noise with --allow-busy"
    )


@contextlib.contextmanager
def unlocked_rig(settings: Settings) -> Iterator[Rig]:
    """For work in a browser that measures nothing."""
    with asyncio.Runner() as runner:
        # A call that an interrupt or a crash cut short would otherwise be logged with a traceback.
        runner.get_loop().set_exception_handler(lambda *_: None)
        rig = Rig(settings, runner)
        try:
            yield rig
        finally:
            rig.stop()


@contextlib.contextmanager
def open_rig(settings: Settings, wait_s: float = 0.0) -> Iterator[Rig]:
    try:
        lock = filelock.FileLock(LOCK, mode=0o666).acquire(timeout=wait_s)
    except filelock.Timeout:
        raise MeasurementError(
            "another harness is measuring on this machine, and two would spoil each other's runs"
        ) from None
    with lock, unlocked_rig(settings) as rig:
        yield rig
