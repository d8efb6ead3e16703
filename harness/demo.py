"""The demo page, as a set of files that any host can serve."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core import network
from harness.core.features import FEATURE_NAMES
from harness.errors import InputError
from harness.files import PAGE, dump, write_atomically
from harness.measure.server import Site, serving
from harness.measure.sites import page_site, scheduler_files, workload_files
from harness.records.runs import BASE_SEED

CATALOGUE = "catalogue.json"


def demo_site(schedulers: Sequence[Scheduler], workloads: Sequence[Workload]) -> Site:
    """The first scheduler and the first workload are the ones that a visitor starts with."""
    own = [path.relative_to(PAGE).as_posix() for path in (PAGE / "demo").glob("*.[jc]*s")]
    site = page_site("demo/index.html", "theme.css", *own)
    deciders, drawers = [], []
    for index, scheduler in enumerate(schedulers):
        module = scheduler_files(scheduler, BASE_SEED, f"scheduler{index}")
        deciders.append({"name": scheduler.name, "url": module.url})
        site |= module.site
    for index, workload in enumerate(workloads):
        module = workload_files(workload, BASE_SEED, f"workload{index}")
        kind = "rendered" if workload.sized_as else "own" if workload.script else "synthetic"
        drawers.append({"name": workload.name, "url": module.url, "kind": kind})
        site |= module.site
    inputs = np.roll(FEATURE_NAMES, network.SHIFT).tolist()
    blocks = [
        {"at": network.W1, "columns": network.HIDDEN1, "rows": inputs},
        {"at": network.W2, "columns": network.HIDDEN1, "rows": ["layer 2"] + [""] * 7},
        {"at": network.W3, "columns": network.HIDDEN2, "rows": ["output"]},
    ]
    site.files[CATALOGUE] = dump({"schedulers": deciders, "workloads": drawers, "blocks": blocks})
    return site


def write_site(site: Site, folder: Path) -> None:
    if (folder / "index.html").exists() and not (folder / CATALOGUE).exists():
        raise InputError(f"{folder} holds another site; choose an empty folder")
    for url, content in site.files.items():
        write_atomically(folder / url, content)


async def serve_forever(site: Site, port: int, announce: Callable[[str], None]) -> None:
    async with serving(site, port) as url:
        announce(url)
        await asyncio.Event().wait()
