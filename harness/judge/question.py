"""A question says which runs come next, and gives its verdict as data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from harness.judge.cells import Cell
from harness.judge.comparisons import Comparison
from harness.records.manifest import Manifest
from harness.records.results import Results
from harness.records.runs import Arm, Run, RunSpec, seed_for, shuffled
from harness.records.terms import Terms

MOST_FAILED = 0.05


@dataclass(frozen=True)
class RunHealth:
    """Counts of runs, and medians over the good ones."""

    good: int
    failed: int
    failed_attempts: int
    disturbed: int
    replay_mismatches: int
    harness_s: float | None
    refresh_hz: float | None

    def no_verdict(self) -> str | None:
        """Why these runs cannot carry a verdict, if they cannot."""
        total = self.good + self.failed
        if self.failed > MOST_FAILED * total:
            return f"{self.failed} of {total} runs failed, which is over {MOST_FAILED:.0%}"
        if self.replay_mismatches:
            return (
                f"{self.replay_mismatches} of the page's decisions came out differently in Python, "
                "so what was measured is not the scheduler's source"
            )
        return None


@dataclass(frozen=True)
class Verdict:
    """What every question answers. Each adds its own fields."""

    verdict: str
    notes: list[str]
    cells: list[Cell]
    comparisons: Sequence[Comparison]
    health: RunHealth
    manifest: Manifest | None
    no_verdict: str | None


class Question(Protocol):
    @property
    def terms(self) -> Terms: ...

    def batches(self, runs: Sequence[Run], machines: int) -> Iterator[list[RunSpec]]:
        """The runs to make, until it is answered. `runs` grows between batches.

        It starts from the first batch every time, so that a second call fills the first one's gaps.
        """

    def scored(self, results: Results) -> list[Run]:
        """The runs behind the verdict's cells."""

    def verdict(self, results: Results) -> Verdict: ...


def blocks(arms: Sequence[tuple[str, Arm]], first: int, count: int) -> list[RunSpec]:
    """A block runs each arm, which comes with its part, once: in random order, and on one seed."""
    return [
        RunSpec(part, *arm, block)
        for block in range(first, first + count)
        for part, arm in shuffled(arms, seed_for(block))
    ]


def run_health(results: Results) -> RunHealth:
    def median(name: str) -> float | None:
        found = [value for run in results.runs if (value := getattr(run, name)) is not None]
        return float(np.median(found)) if found else None

    setbacks = Counter(setback.status for setback in results.setbacks)
    return RunHealth(
        len(results.runs),
        len(results.failed_specs()),
        setbacks["failed"],
        setbacks["disturbed"],
        sum(run.replay_mismatches or 0 for run in results.runs),
        median("harness_s"),
        median("refresh_hz"),
    )
