"""Connecting to a Dask cluster, and simulating on one."""

import contextlib
import importlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import harness
from harness.catalogue.schedulers import Scheduler
from harness.compiler.native import cache_folder, cached_file
from harness.errors import InputError, MeasurementError
from harness.files import digest, import_file
from harness.records.runs import Run
from harness.sim.cases import Case, run_cases
from harness.sim.engine import Conditions

CONNECT_S = 15
BATCHES_PER_WORKER = 4


def code_digest() -> str:
    return digest(
        *(path.read_bytes() for path in sorted(Path(harness.__file__).parent.rglob("*.py")))
    )


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    """A Dask client, once the cluster has a worker and all its workers have this same code."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise InputError(
            '--cluster needs the extra: pip install ".[cluster]" in a checkout'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_S)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_S)
            versions = client.run(code_digest)
        except (TimeoutError, ImportError) as error:
            raise MeasurementError(f"{address} has no worker with the harness: {error}") from None
        if others := [worker for worker, version in versions.items() if version != code_digest()]:
            raise MeasurementError(f"the worker at {others[0]} has another version of the harness")
        try:
            yield client
        except (distributed.KilledWorker, distributed.client.CancelledError) as error:
            raise MeasurementError(f"the cluster at {address} failed: {error}") from None


def simulate_on(
    address: str, cases: Sequence[Case], conditions: Conditions, seed: int
) -> list[Run]:
    """Dask itself runs a lost worker's batches again."""
    files = {c[1].path: c[1].path.read_bytes() for c in cases if c[1].path and c[1].module}
    # A user's module cannot be pickled, so its text travels in its place.
    bare = [(w, replace(s, module=None) if s.path else s, rep) for w, s, rep in cases]
    with connected(address) as client:
        size = -(-len(bare) // (BATCHES_PER_WORKER * len(client.nthreads())))
        batches = [
            client.submit(
                _run_batch, _Batch(bare[at : at + size], files), conditions, seed, pure=False
            )
            for at in range(0, len(bare), size)
        ]
        return [run for batch in client.gather(batches) for run in batch]


class _Batch:
    """Opaque to Dask, which would search plain lists and tuples for tasks."""

    def __init__(self, cases: list[Case], files: dict[Path, bytes]) -> None:
        self.cases, self.files = cases, files

    def restored(self, scheduler: Scheduler) -> Scheduler:
        if scheduler.path not in self.files:
            return scheduler
        source = self.files[scheduler.path]
        copy = cache_folder() / digest(source)[:20] / scheduler.path.name
        cached_file(copy, source)
        return replace(scheduler, module=import_file(copy))


def _run_batch(batch: _Batch, conditions: Conditions, seed: int) -> list[Run]:
    return run_cases([(w, batch.restored(s), rep) for w, s, rep in batch.cases], conditions, seed)
