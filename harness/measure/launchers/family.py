"""A browser's processes: found, waited for and ended."""

import asyncio
import contextlib
from collections.abc import Iterable

import psutil

SETTLE_STEP_S = 0.2
SETTLED_CORES = 0.15


def family(parents: Iterable[psutil.Process]) -> list[psutil.Process]:
    found = []
    for parent in parents:
        with contextlib.suppress(psutil.Error):
            found += [parent, *parent.children(recursive=True)]
    return found


async def settle(parents: Iterable[psutil.Process], limit_s: float) -> None:
    """Wait for a browser to finish starting up."""
    used_s = 0.0
    for _ in range(int(limit_s / SETTLE_STEP_S)):
        before_s, used_s = used_s, 0.0
        for process in family(parents):
            with contextlib.suppress(psutil.Error):
                used_s += sum(process.cpu_times()[:2])
        if used_s - before_s < SETTLED_CORES * SETTLE_STEP_S:
            return
        await asyncio.sleep(SETTLE_STEP_S)


def kill(processes: list[psutil.Process]) -> None:
    for process in reversed(processes):
        with contextlib.suppress(psutil.Error):
            process.kill()
