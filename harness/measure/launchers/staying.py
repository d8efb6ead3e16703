"""Browsers that we cannot drive. Each opens the entrance once, and goes back there between runs."""

import asyncio
import contextlib
import logging
import os
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path

import psutil

from harness.measure.collector import Collector
from harness.measure.launchers.family import family, kill, settle
from harness.measure.server import HOST

log = logging.getLogger(__name__)

RETURN_S = 5.0
START_S = 60.0
SETTLE_S = 20.0
HUMAN_S = 600.0

Command = Callable[[str, Path], list[str]]  # from a URL and an empty folder for its profile


class Manual:
    """Whatever opens the link is measured."""

    patience_s = HUMAN_S
    version: str | None = None

    def __init__(self) -> None:
        with socket.create_server((HOST, 0)) as free:
            self.port: int = free.getsockname()[1]
        self.flags: list[str] = []
        self.is_open = False

    async def start(self) -> None:
        """There is nothing to open until a collector listens."""

    async def open(self, url: str) -> None:
        log.info(
            "Open this in the browser to measure, and keep it in front:\n\n  %s\n\nFor an Android "
            "phone, first: adb reverse tcp:%d tcp:%d",
            url,
            self.port,
            self.port,
        )

    @contextlib.asynccontextmanager
    async def opened(self, collector: Collector) -> AsyncIterator[None]:
        is_new, self.is_open = not self.is_open, True
        if is_new:
            await self.open(collector.entrance)
        yield
        # The entrance must have loaded again before this server goes.
        try:
            await asyncio.wait_for(collector.returned.wait(), RETURN_S)
        except TimeoutError:
            await self.stop()

    async def stop(self) -> None:
        self.is_open = False

    def processes(self) -> list[psutil.Process]:
        return []


class Spawned(Manual):
    """A browser of the system's, started on the link with a profile of its own."""

    patience_s = START_S

    def __init__(self, command: Command) -> None:
        super().__init__()
        self.command = command
        self.cleanup = contextlib.ExitStack()
        self.parents: list[psutil.Process] = []

    async def open(self, url: str) -> None:
        profile = self.cleanup.enter_context(
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        )
        process = self.cleanup.enter_context(
            subprocess.Popen(
                self.command(url, Path(profile)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"XDG_CACHE_HOME": profile, "XDG_DATA_HOME": profile},
            )
        )
        self.parents = [psutil.Process(process.pid)]
        await settle(self.parents, SETTLE_S)

    async def stop(self) -> None:
        await super().stop()
        kill(self.processes())
        self.parents = []
        self.cleanup.close()

    def processes(self) -> list[psutil.Process]:
        return family(self.parents)
