"""Receives what the probe reports of one run, over HTTP."""

import asyncio
import time
from typing import Any

import numpy as np
from aiohttp import web

from harness.core.frame import LEVEL, SIGNALS, Array
from harness.core.ladder import Options
from harness.measure.host import ANY_ORIGIN, ENTRANCE, Host
from harness.measure.job import Failure, Job, Measured, Outcome
from harness.records.frames import Logs
from harness.records.runs import PageFacts

GRACE_S = 20.0
PIXEL_STEPS = 100  # as in page/probe/graphics.js


class Collector:
    """The page arrives at the entrance, loads, starts and finishes. Each step has a deadline."""

    def __init__(self, job: Job, key: str, patience_s: float, describing: bool = False) -> None:
        self.job = job
        self.describing = describing
        self.host = Host(job, key, self._missing)
        self.origin = ""
        self.ended: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self.arrived, self.loaded, self.started, self.returned = (asyncio.Event() for _ in range(4))
        self.may_start = asyncio.Event()
        if job.script is None:
            self.may_start.set()
        self.deadline_s = time.monotonic() + patience_s
        self.browser: dict[str, str] = {}
        self.period_ms: float | None = None
        self.logs: dict[str, Array] = {}

    @property
    def entrance(self) -> str:
        return self.origin + self.host.root + ENTRANCE

    def routes(self) -> list[web.RouteDef]:
        steps = {
            "arrived": self._arrived,
            "entered": self._entered,
            "loaded": self._loaded,
            "started": self._started,
            "left": self._left,
            "failed": self._failed,
            "log/{name}": self._log,
            "finished": self._finished,
        }
        posts = [web.post(self.host.root + path, step) for path, step in steps.items()]
        return [*posts, web.get("/{url:.*}", self.host.get)]

    def allow(self, seconds: float) -> None:
        self.deadline_s = time.monotonic() + seconds

    def end(self, outcome: Outcome) -> None:
        if not self.ended.done():
            self.ended.set_result(outcome)

    def fail(self, source: str, cause: str) -> None:
        """For a fault of the page's own, which another try would only repeat."""
        names = [target.name for target in self.job.targets if target.role == source]
        self.end(Failure("failed", ": ".join([*names, cause]), final=True, source=source))

    def _missing(self, role: str, url: str) -> None:
        self.fail(role, f"it asks for {url}, which is not found (dot files are never served)")

    async def _arrived(self, request: web.Request) -> web.Response:
        if self.ended.done():
            self.returned.set()
            raise web.HTTPConflict
        self.arrived.set()
        self.allow(GRACE_S)
        vsync = self.job.settings.pacing == "vsync"
        return _reply({"vsync": vsync, "describing": self.describing})

    async def _entered(self, request: web.Request) -> web.Response:
        found = await request.json()
        if self.describing:
            self.browser = found
            self.end(Failure("failed", "the browser was only asked to describe itself"))
            return _reply(None)
        if self.job.settings.pacing == "vsync":
            self.period_ms = float(found["periodMs"])
        return _reply(self.host.page_url)

    async def _loaded(self, request: web.Request) -> web.Response:
        self.loaded.set()
        await self.may_start.wait()
        self.allow(GRACE_S)
        return _reply({"periodMs": self.period_ms})

    async def _started(self, request: web.Request) -> web.Response:
        self.started.set()
        self.allow(self.job.settings.duration_s + GRACE_S)
        return _reply(None)

    async def _left(self, request: web.Request) -> web.Response:
        if self.may_start.is_set():
            self.fail("workload", await request.text())
        return _reply(None)

    async def _failed(self, request: web.Request) -> web.Response:
        self.fail(request.query["source"], await request.text())
        return _reply(None)

    async def _log(self, request: web.Request) -> web.Response:
        rows = np.frombuffer(await request.read()).reshape(-1, SIGNALS)
        self.logs[request.match_info["name"]] = rows
        return _reply(None)

    async def _finished(self, request: web.Request) -> web.Response:
        if not self.started.is_set():
            raise web.HTTPConflict  # the page of an earlier run, in a browser that stays open
        found = await request.json()
        page = PageFacts(
            tuple(found["consoleErrors"]),
            found["fewestPixels"],
            found["mostPixels"],
            found["resting"],
            found["qualityFrom"],
            self.job.workload.is_app,
        )
        logs = Logs(self.logs["told"], self.logs["seen"])
        if given := found["options"]:
            levels = tuple(given["levels"])
            options = Options(levels, given["seamless"], given["targetFps"], given["vsync"])
        else:
            logs, options = _pixels_as_levels(logs)
        self.end(Measured(logs, self.period_ms, options, page, self.host.fetched))
        return _reply(None)


def _pixels_as_levels(logs: Logs) -> tuple[Logs, Options]:
    """With no scheduler, the probe logs as the level how many steps of pixels the canvas lacks."""
    seen = logs.seen.copy()
    lacking, seen[:, LEVEL] = np.unique(seen[:, LEVEL], return_inverse=True)
    levels = tuple(((PIXEL_STEPS - lacking) / PIXEL_STEPS).tolist())
    return logs._replace(seen=seen), Options(levels, seamless=False)


def _reply(value: Any) -> web.Response:
    return web.json_response(value, headers=ANY_ORIGIN)
