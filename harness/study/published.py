"""Haksung Lee's published results (Tempo-js, 2026): his figures, and a reader for his records."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel

from harness.errors import InputError
from harness.files import read_text
from harness.records.documents import parse
from harness.records.runs import Confusion, Metrics, Run, RunSpec, Setback
from harness.study.plans import STUDY_SCHEDULERS

_JANK_PERCENT = {
    "constant": (0.00, 0.00, 0.00, 0.00, 0.00),
    "sawtooth": (11.69, 1.66, 6.62, 4.59, 11.68),
    "burst": (5.55, 5.56, 5.45, 5.51, 5.52),
    "scroll": (14.68, 3.38, 7.08, 6.78, 14.61),
}
PUBLISHED_JANK = {
    (workload, scheduler): round(percent / 100, 4)
    for workload, row in _JANK_PERCENT.items()
    for scheduler, percent in zip(STUDY_SCHEDULERS, row, strict=True)
}
LIMIT_MB = 100


class _Attempt(BaseModel, alias_generator=to_camel, allow_inf_nan=False):
    status: str
    workload: str
    active: Literal["B0", "B1", "Predictor"]
    rep: int
    condition: str | None = None
    started_at: str | None = None

    def spec(self) -> RunSpec:
        pretrained = (self.condition or "").startswith("pretrained+") and self.active == "Predictor"
        scheduler = str(self.condition).replace("+", "-") if pretrained else self.active.lower()
        # Only Part 2 wrote a condition, and its only scratch runs are B1's.
        is_part2 = pretrained or (self.condition is not None and self.active == "B1")
        return RunSpec("part2" if is_part2 else "part1", self.workload, scheduler, self.rep)


class _Finished(_Attempt):
    duration_ms: float
    frame_count: int
    jank_rate: Annotated[float, Field(ge=0, le=1)]
    mean_dt: float
    p95: float
    p99: float
    confusion: dict[str, Confusion] = {}


def read_study_records(paths: Sequence[Path]) -> list[Run | Setback]:
    runs: list[Run | Setback] = []
    durations_s: list[float] = []
    for path in paths:
        for number, line in enumerate(read_text(path, LIMIT_MB).split("\n"), 1):
            if not line.strip():
                continue
            where = f"{path}:{number} is not one of the study's run records"
            attempt = parse(_Attempt, line, where)
            row = parse(_Finished, line, where) if attempt.status == "ok" else None
            if row is None or row.frame_count == 0:
                runs.append(Setback(attempt.spec(), "failed", started_at=attempt.started_at))
                continue
            durations_s.append(row.duration_ms / 1000)
            metrics = Metrics(row.frame_count, row.jank_rate, row.mean_dt, row.p95, row.p99)
            shadow = {name.lower(): counts for name, counts in row.confusion.items()}
            runs.append(Run(row.spec(), metrics, shadow=shadow, started_at=row.started_at))
    if durations_s and max(durations_s) > 1.1 * min(durations_s):
        raise InputError(
            f"runs of {min(durations_s):.0f} s and of {max(durations_s):.0f} s cannot be pooled"
        )
    return runs
