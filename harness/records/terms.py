"""The terms of each kind of question, as a folder stores them."""

from dataclasses import dataclass
from typing import ClassVar

from harness.records.runs import Arm


@dataclass(frozen=True)
class Plan:
    workloads: list[str]
    reps: int


@dataclass(frozen=True)
class StudyTerms:
    """A plan for each part. `weights` says where Part 2's came from."""

    command: ClassVar[str] = "part1 or part2"
    plans: dict[str, Plan]
    weights: str | None = None


@dataclass(frozen=True)
class ContestTerms:
    """With a `baseline`, only pairs that include it are compared."""

    command: ClassVar[str] = "compare"
    arms: list[Arm]
    margin_pp: float
    quality_weight: float
    baseline: str | None = None
    quality_margin_pp: float = 5.0


@dataclass(frozen=True)
class GateTerms:
    """A limit of None is not checked. Blocks before `first_block` belong to earlier gates."""

    command: ClassVar[str] = "gate"
    candidate: Arm
    base: Arm | None
    max_jank: float | None
    min_quality: float | None
    margin_pp: float
    quality_margin_pp: float
    max_switches: float | None = None
    max_cost_rise: float | None = None
    first_block: int = 0

    @property
    def arms(self) -> list[Arm]:
        return [self.candidate, self.base] if self.base else [self.candidate]


Terms = StudyTerms | ContestTerms | GateTerms
