"""Where runs are made: on this machine, or on the machines of a Dask cluster."""

import contextlib
import logging
import socket
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from harness.errors import MeasurementError
from harness.measure.attempts import Attempt, attempts
from harness.measure.job import Job
from harness.measure.rig import Rig, open_rig
from harness.measure.sharing import announce, trimmed
from harness.measure.site import Site
from harness.measure.targets import Target
from harness.records.manifest import Platform, Settings
from harness.records.runs import RunSpec
from harness.sim.cluster import connected

log = logging.getLogger(__name__)

T = TypeVar("T")
POLL_S = 1.0
MOST_LOSSES = 3
LOCK_WAIT_S = 30.0  # a lost worker's browser may take a moment to go


class ThisMachine:
    count = 1

    def __init__(self, rig: Rig) -> None:
        self.rig = rig

    def platform(self) -> Platform:
        return self.rig.platform()

    def share(self, targets: Sequence[Target]) -> None:
        """This machine has the files already."""

    def packed(self, job: Job) -> Job:
        return job

    def with_rig(self, use: Callable[[Rig], T]) -> T:
        return use(self.rig)

    def measure(
        self, specs: Sequence[RunSpec], missing: set[RunSpec], job_for: Callable[[RunSpec], Job]
    ) -> Iterator[tuple[RunSpec, Attempt]]:
        for spec in specs:
            if spec in missing:
                yield from ((spec, attempt) for attempt in attempts(self.rig, job_for(spec)))


class Cluster:
    """Gives each machine one task at a time, however many workers it has."""

    def __init__(self, client: Any, settings: Settings, include: Sequence[Path]) -> None:
        self.client = client
        self.settings = settings
        self.include = include
        self.copies: dict[str, Site] = {}  # by label
        self.hosts: dict[str, str] = client.run(socket.gethostname)  # by worker
        self.count = len(set(self.hosts.values()))

    def platform(self) -> Platform:
        """Machines may differ, since a block stays on one. Their browsers may not."""
        found = [result for _, result in self._spread([Rig.platform] * self.count)]
        if len(builds := {platform.browser for platform in found}) > 1:
            raise MeasurementError(f"the machines have different browsers: {', '.join(builds)}")
        return replace(found[0], system="a cluster", cpu="any CPU", cores=0)

    def share(self, targets: Sequence[Target]) -> None:
        needed = trimmed(targets, self.include, self.settings.duration_s)
        announce(needed, "Sending")
        self.copies = {target.label: Site(dict(target.disk.contents())) for target in needed}

    def packed(self, job: Job) -> Job:
        """With copies of the user's files in place of this machine's folders."""
        workload, *schedulers = (
            replace(t, disk=self.copies.get(t.label, Site())) for t in job.targets
        )
        return replace(job, workload=workload, scheduler=schedulers[0] if schedulers else None)

    def with_rig(self, use: Callable[[Rig], T]) -> T:
        return next(self._spread([use]))[1]

    def measure(
        self, specs: Sequence[RunSpec], missing: set[RunSpec], job_for: Callable[[RunSpec], Job]
    ) -> Iterator[tuple[RunSpec, Attempt]]:
        """A block is all schedulers on one repetition. One that lacks a run is made again whole."""
        grouped: dict[object, list[RunSpec]] = {}
        for spec in specs:
            grouped.setdefault((spec.workload, spec.rep), []).append(spec)
        blocks = [block for block in grouped.values() if missing.intersection(block)]
        tasks = [
            partial(_measure_block, [self.packed(job_for(spec)) for spec in block])
            for block in blocks
        ]
        for index, results in self._spread(tasks):
            for spec, tries in zip(blocks[index], results, strict=True):
                yield from ((spec, attempt) for attempt in tries)

    def _spread(self, tasks: Sequence[Callable[[Rig], T]]) -> Iterator[tuple[int, T]]:
        waiting, losses = deque(range(len(tasks))), Counter[int]()
        running: dict[str, tuple[int, Any]] = {}  # by worker
        while waiting or running:
            alive = self.client.nthreads().keys() & self.hosts.keys()
            for worker, (index, future) in list(running.items()):
                if future.done():
                    del running[worker]
                    yield index, future.result()
                elif worker not in alive:
                    log.info("Lost the worker at %s; its block will run again.", worker)
                    running.pop(worker)[1].cancel()
                    waiting.appendleft(index)
                    losses[index] += 1
            if not alive or max(losses.values(), default=0) >= MOST_LOSSES:
                raise MeasurementError(
                    "the cluster lost its workers; restart them, and run this again"
                )
            for worker in sorted(alive):
                if waiting and self.hosts[worker] not in map(self.hosts.get, running):
                    index = waiting.popleft()
                    task = partial(_on_worker, self.settings, tasks[index])
                    running[worker] = index, self.client.submit(task, workers=[worker], pure=False)
            if running:
                time.sleep(POLL_S)


def _on_worker(settings: Settings, use: Callable[[Rig], T]) -> T:
    with open_rig(settings, LOCK_WAIT_S) as rig:
        return use(rig)


def _measure_block(jobs: list[Job], rig: Rig) -> list[list[Attempt]]:
    return [list(attempts(rig, job)) for job in jobs]


Machines = ThisMachine | Cluster


@contextlib.contextmanager
def open_machines(
    settings: Settings, cluster: str | None, include: Sequence[Path] = ()
) -> Iterator[Machines]:
    if cluster:
        with connected(cluster) as client:
            yield Cluster(client, settings, include)
    else:
        with open_rig(settings) as rig:
            yield ThisMachine(rig)
