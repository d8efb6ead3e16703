"""What the browser is asked to measure, and what comes of it."""

import json
from dataclasses import dataclass
from typing import Literal

from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.core.frame import Array
from harness.measure.server import Site
from harness.measure.sites import page_site, scheduler_files, workload_files
from harness.records.runs import Health, Settings


@dataclass(frozen=True)
class Job:
    site: Site
    settings: Settings
    rendered: bool
    names: dict[str, str]  # of the scheduler and the workload, for messages
    user_files: list[str]


@dataclass(frozen=True)
class Outcome:
    """A failure is `final` when trying again cannot help."""

    status: Literal["ok", "failed", "disturbed"]
    cause: str | None = None
    final: bool = False
    source: str | None = None  # the part of the page that failed
    frames: Array | None = None
    period_ms: float | None = None
    health: Health | None = None


def measuring_page() -> Site:
    return page_site("probe/measure.html", "probe/measure.js")


def make_job(
    scheduler: Scheduler,
    workload: Workload,
    seed: int,
    settings: Settings,
    size: float = 1.0,
    at_peak: bool = False,
    sense_all: bool = False,
) -> Job:
    """`sense_all` logs the page signals even if the scheduler has no use for them."""
    deciding, drawing = scheduler_files(scheduler, seed), workload_files(workload, seed)
    rendered = workload.script is not None
    orders = {
        "scheduler": deciding.url,
        "workload": drawing.url,
        "seed": seed,
        "size": size,
        "atPeak": at_peak,
        "rendered": rendered,
        "senseAll": sense_all,
        "vsync": settings.pacing == "vsync",
        "budgetMs": settings.budget_ms,
        "durationMs": settings.duration_s * 1000,
    }
    site = measuring_page() | deciding.site | drawing.site
    site.files["job.json"] = json.dumps(orders).encode()
    own_workload = rendered and not workload.sized_as
    user_files = [scheduler.name] * bool(scheduler.path) + [workload.name] * own_workload
    names = {"scheduler": scheduler.name, "workload": workload.name}
    return Job(site, settings, rendered, names, user_files)
