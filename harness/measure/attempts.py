"""Tries a job until it gives a good run or has had its chances."""

import socket
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from harness.errors import MeasurementError
from harness.measure.job import Job, Measured, Outcome
from harness.measure.rig import Rig, busy_machine

MOST_FAILURES = 3
MOST_DISTURBANCES = 6


@dataclass(frozen=True)
class Attempt:
    outcome: Outcome
    started_at: str
    host: str
    elapsed_s: float


def attempts(rig: Rig, job: Job) -> Iterator[Attempt]:
    setbacks: Counter[str] = Counter()
    while setbacks["failed"] < MOST_FAILURES:
        started_at, began_s = datetime.now(UTC).isoformat(), time.monotonic()
        outcome = rig.measure(job)
        yield Attempt(outcome, started_at, socket.gethostname(), time.monotonic() - began_s)
        if isinstance(outcome, Measured) or outcome.final:
            return
        setbacks[outcome.status] += 1
        if setbacks["disturbed"] >= MOST_DISTURBANCES:
            raise busy_machine(outcome.cause)
        if outcome.status == "disturbed":
            rig.wait_until_quiet()


def trial(job: Job, rig: Rig) -> Measured:
    """A run that only prepares for others, and is not stored."""
    *_, last = attempts(rig, job)
    if not isinstance(last.outcome, Measured):
        raise MeasurementError(last.outcome.cause)
    return last.outcome
