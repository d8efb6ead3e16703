"""What the browser is asked to measure, and what comes of it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from harness.catalogue.apps import Subject
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core.ladder import Options
from harness.judge.metrics import Tally
from harness.measure.script import Script, read_script
from harness.measure.targets import Target, scheduler_target, workload_target
from harness.records.frames import Logs
from harness.records.manifest import Settings
from harness.records.runs import Health, Metrics, PageFacts


@dataclass(frozen=True)
class Job:
    """With no `scheduler`, the page is left as it is."""

    workload: Target
    scheduler: Target | None
    settings: Settings
    seed: int
    rendered: bool = True
    suspects: tuple[str, ...] = ()  # the user's own files, should the page hang
    script: Script | None = None
    size: float = 1.0
    at_peak: bool = False
    sense_all: bool = False  # log the page signals even if the scheduler has no use for them
    may_ignore_scheduler: bool = False  # an app that never hands over is then measured as it is
    screenshot: bool = False
    trace: bool = False  # needs a driven Chromium, and slows the page

    @property
    def targets(self) -> list[Target]:
        return [self.workload, self.scheduler] if self.scheduler else [self.workload]


@dataclass(frozen=True)
class Measured:
    """`fetched` has, for each target's label, the digest of each of its files by URL."""

    logs: Logs
    period_ms: float | None
    options: Options
    page: PageFacts
    fetched: dict[str, dict[str, str]]
    health: Health | None = None
    screenshot: bytes | None = None
    trace: bytes | None = None
    status: Literal["ok"] = "ok"

    def metrics(self, settings: Settings) -> Metrics:
        options = self.options
        tally = Tally(self.period_ms, options.levels, settings.warmup_limit_ms, options.seamless)
        metrics = tally.add(self.logs.seen).metrics()
        return replace(metrics, quality=None) if self.page.quality_from == "unknown" else metrics


@dataclass(frozen=True)
class Failure:
    """It is `final` when trying again cannot help. `source` is the part of the page that failed."""

    status: Literal["failed", "disturbed"]
    cause: str
    final: bool = False
    source: str | None = None
    health: Health | None = None


Outcome = Measured | Failure


def make_job(scheduler: Scheduler | None, subject: Subject, seed: int, settings: Settings) -> Job:
    suspects = [scheduler.name] if scheduler and scheduler.path else []
    rendered = not isinstance(subject, Workload) or subject.script is not None
    if rendered and not (isinstance(subject, Workload) and subject.sized_as):
        suspects.append(subject.name)
    return Job(
        workload_target(subject, seed),
        scheduler_target(scheduler, seed) if scheduler else None,
        settings,
        seed,
        rendered,
        tuple(suspects),
        read_script(Path(settings.script)) if settings.script else None,
    )
