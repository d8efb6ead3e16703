"""The demo page, as a set of files that any host can serve."""

import asyncio
import json
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from aiohttp import web

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core import network
from harness.core.features import FEATURE_NAMES
from harness.errors import InputError, MeasurementError
from harness.files import PAGE, digest, dump
from harness.measure.host import UNASKED
from harness.measure.page import page_site
from harness.measure.server import ISOLATED, file_response, serving, site_route
from harness.measure.sharing import announce, trimmed
from harness.measure.site import Site
from harness.measure.targets import Target, scheduler_target, workload_target
from harness.records.runs import BASE_SEED
from harness.writing import FileSet

log = logging.getLogger(__name__)

CATALOGUE = "catalogue.json"
BORROWED = ("probe/recorder.js", "runtime/options.js")


def demo_site(
    schedulers: Sequence[Scheduler],
    workloads: Sequence[Workload],
    include: Sequence[Path] = (),
    is_copy: bool = False,
) -> Site:
    """The first scheduler and the first workload are the ones that a visitor starts with.

    A live demo shows a broken module's error on its page, but a copy is refused.
    """
    deciders = [scheduler_target(s, BASE_SEED, f"scheduler{i}") for i, s in enumerate(schedulers)]
    drawers = [workload_target(w, BASE_SEED, f"workload{i}") for i, w in enumerate(workloads)]
    targets = trimmed([*deciders, *drawers], include, strict=is_copy)
    if is_copy:
        announce(targets, "Copying")
    own = [path.relative_to(PAGE).as_posix() for path in (PAGE / "demo").glob("*.[jc]*s")]
    site = page_site("theme.css", *BORROWED, *own, index="demo/index.html")
    for target in targets:
        site |= target.site
    catalogue = {
        "schedulers": [
            _entry(target) | _own_lines(scheduler)
            for target, scheduler in zip(deciders, schedulers, strict=True)
        ],
        "workloads": [
            _entry(target) | {"kind": _kind(workload)}
            for target, workload in zip(drawers, workloads, strict=True)
        ],
        "blocks": _weight_blocks(),
    }
    return site | Site({CATALOGUE: dump(catalogue)})


def _entry(target: Target) -> dict[str, object]:
    entry: dict[str, object] = {"name": target.name, "url": f"./{target.url}"}
    if "/" in target.url:
        entry["folder"] = f"./{target.url.partition('/')[0]}/"
    return entry


def _own_lines(scheduler: Scheduler) -> dict[str, int]:
    """Our code follows a user's in the same module, and its lines are none of their file's."""
    if scheduler.module or not scheduler.path:
        return {}
    return {"lines": len(scheduler.path.read_bytes().splitlines())}


def _kind(workload: Workload) -> str:
    if workload.sized_as:
        return "rendered"
    return "own" if workload.script else "synthetic"


def _weight_blocks() -> list[dict[str, object]]:
    inputs = np.roll(FEATURE_NAMES, network.SHIFT).tolist()
    second = ["layer 2"] + [""] * (network.HIDDEN2 - 1)
    return [
        {"at": network.W1, "columns": network.HIDDEN1, "rows": inputs},
        {"at": network.W2, "columns": network.HIDDEN1, "rows": second},
        {"at": network.W3, "columns": network.HIDDEN2, "rows": ["output"]},
    ]


def write_site(site: Site, folder: Path) -> None:
    files: dict[str, bytes] = {}
    for url, content in site.contents().items():
        if files.setdefault(url.removeprefix("/"), content) != content:
            raise InputError(
                f"the demo has a file of its own at /{url.removeprefix('/')}; rename yours"
            )
        if url.startswith("/"):
            log.info("The animation asks for %s, so host the demo at the root of its site.", url)
    FileSet(folder, "site").write(files)


class LiveDemo:
    """Builds the site again after an edit to the user's files: those `named`, and all they use."""

    def __init__(self, build: Callable[[], Site], named: Sequence[Path]) -> None:
        self.build, self.named = build, named
        self.site = Site()
        self.error: str | None = None
        self._rebuild()

    def _rebuild(self) -> None:
        self.stamps = self._stamps()  # before it, so that an edit during the build is not lost
        self.site = self.build()
        self.stamps = self._stamps() | self.stamps

    def _files(self) -> list[Path]:
        used = [file for file in self.site.files.values() if isinstance(file, Path)]
        return [*self.named, *used]

    def _stamps(self) -> dict[Path, int]:
        """With the files' folders, where one that was missing may appear."""
        paths = {path for file in self._files() for path in (file, file.parent)}
        return {path: _changed_ns(path) for path in paths}

    def catalogue(self) -> bytes:
        if any(_changed_ns(path) != stamp for path, stamp in self.stamps.items()):
            try:
                self._rebuild()
                self.error = None
            except (InputError, MeasurementError) as error:
                self.error = str(error)
        version = digest(repr([(file, self.stamps[file]) for file in self._files()]).encode())
        entries = json.loads(self.site.read(CATALOGUE) or b"")
        return dump(entries | {"version": version, "error": self.error})


def _changed_ns(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0


async def serve_forever(demo: LiveDemo, port: int, on_ready: Callable[[str], None]) -> None:
    one_build_at_a_time = asyncio.Lock()

    def note(url: str, is_found: bool) -> None:
        if not (is_found or url.rpartition("/")[2].startswith(UNASKED)):
            log.info("Not serving %r. If the animation needs it, start again with --include.", url)

    async def get_catalogue(request: web.Request) -> web.Response:
        async with one_build_at_a_time:
            body = await asyncio.to_thread(demo.catalogue)
        return file_response(request, CATALOGUE, body, ISOLATED)

    async def get_file(request: web.Request) -> web.StreamResponse:
        return await site_route(demo.site, note).handler(request)

    routes = [web.get(f"/{CATALOGUE}", get_catalogue), web.get("/{url:.*}", get_file)]
    async with serving(routes, port) as origin:
        on_ready(f"{origin}/")
        await asyncio.Event().wait()
