"""One run under Chromium's tracing, to find why its slowest frames were slow."""

import gzip
import json
import math
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import SplitResult, unquote, urlsplit

from playwright.async_api import Error

from harness.errors import MeasurementError
from harness.judge.slowest import SlowFrame, slowest_frames
from harness.judge.sourcemaps import Original, locator
from harness.judge.timeline import Place, Timeline, read_timeline
from harness.measure.host import root_for
from harness.measure.job import Failure, Job
from harness.measure.launchers.driven import Driven
from harness.measure.page import MEASURING, SHARED
from harness.measure.rig import Rig
from harness.measure.server import HOST

FETCH_MS = 5000


@dataclass(frozen=True)
class Traced:
    """`trace` is gzipped JSON, which DevTools' Performance panel opens."""

    frames: list[SlowFrame]
    trace: bytes


def trace_slowest(job: Job, rig: Rig) -> Traced:
    """Both parts are empty in any browser but a driven Chromium."""
    if not (isinstance(rig.launcher, Driven) and rig.settings.engine == "chromium"):
        return Traced([], b"")
    # No figure comes of this run, so other work on the machine does not spoil it.
    outcome = rig.measure(replace(job, trace=True, settings=replace(job.settings, allow_busy=True)))
    if isinstance(outcome, Failure):
        raise MeasurementError(outcome.cause)
    assert outcome.trace
    root = root_for(rig.key)
    ours = tuple(root + name for name in ("probe.js", *SHARED, *MEASURING))
    timeline = read_timeline(json.loads(gzip.decompress(outcome.trace))["traceEvents"], ours)
    if timeline is None:
        return Traced([], outcome.trace)
    locate = locator(partial(_read, job, rig))

    def locate_for_user(place: Place) -> Original:
        found = locate(place)
        file = f"/{found.file}".removeprefix(f"{root}workload/").removeprefix(root)
        return found._replace(file=file.removeprefix("/"))

    frames = slowest_frames(timeline, _end_us(timeline, root), outcome.period_ms, locate_for_user)
    return Traced(frames, outcome.trace)


def _end_us(timeline: Timeline, root: str) -> float:
    """When the probe began to post its logs."""
    sent = (event for event in timeline.events if event["name"] == "ResourceSendRequest")
    return next((e["ts"] for e in sent if f"{root}log/" in e["args"]["data"]["url"]), math.inf)


def _read(job: Job, rig: Rig, url: str) -> bytes | None:
    """A script or a map, from the job's own files or its page's own origin."""
    parts, root = urlsplit(url), root_for(rig.key)
    if job.workload.is_remote and not parts.path.startswith(root):
        page = urlsplit(job.workload.url)
        # The host is the page's as given, however another parser would read this URL.
        own = parts._replace(netloc=page.netloc).geturl()
        return _fetch(own, rig) if _origin(parts) == _origin(page) else None
    if parts.hostname != HOST:
        return None
    path = unquote(parts.path).removeprefix(root)
    return next(filter(None, (target.site.read(path) for target in job.targets)), None)


def _origin(parts: SplitResult) -> tuple[str, str | None, int | None]:
    return parts.scheme, parts.hostname, parts.port or {"http": 80, "https": 443}.get(parts.scheme)


def _fetch(url: str, rig: Rig) -> bytes | None:
    """With the page's cookies, since a script may have logged in. A redirect could lead away."""

    async def fetch() -> bytes | None:
        assert isinstance(rig.launcher, Driven)
        if rig.launcher.context is None:
            return None
        response = await rig.launcher.context.request.get(url, max_redirects=0, timeout=FETCH_MS)
        return await response.body() if response.ok else None

    try:
        return rig.runner.run(fetch())
    except Error:
        return None
