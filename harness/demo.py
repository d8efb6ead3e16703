"""The demo page, as a set of files that any host can serve."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core import network
from harness.core.features import FEATURE_NAMES
from harness.errors import InputError
from harness.files import PAGE, dump
from harness.measure.host import UNASKED
from harness.measure.page import page_site
from harness.measure.server import serving, site_route
from harness.measure.sharing import announce, trimmed
from harness.measure.site import Site
from harness.measure.targets import Target, scheduler_target, workload_target
from harness.records.runs import BASE_SEED
from harness.writing import FileSet

log = logging.getLogger(__name__)

CATALOGUE = "catalogue.json"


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
    site = page_site("theme.css", "probe/recorder.js", *own, index="demo/index.html")
    for target in targets:
        site |= target.site
    catalogue = {
        "schedulers": [_entry(target) for target in deciders],
        "workloads": [
            _entry(target) | {"kind": _kind(workload)}
            for target, workload in zip(drawers, workloads, strict=True)
        ],
        "blocks": _weight_blocks(),
    }
    return site | Site({CATALOGUE: dump(catalogue)})


def _entry(target: Target) -> dict[str, str]:
    return {"name": target.name, "url": f"./{target.url}"}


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


async def serve_forever(site: Site, port: int, on_ready: Callable[[str], None]) -> None:
    def note(url: str, is_found: bool) -> None:
        if not (is_found or url.rpartition("/")[2].startswith(UNASKED)):
            log.info("Not serving %r. If the animation needs it, start again with --include.", url)

    async with serving([site_route(site, note)], port) as origin:
        on_ready(f"{origin}/")
        await asyncio.Event().wait()
