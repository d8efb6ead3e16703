"""`compare`."""

from functools import partial
from typing import Annotated

import typer

from harness.cli.browsing import (
    Browser,
    Device,
    Dpr,
    Headed,
    Include,
    ScriptFile,
    Viewport,
    page_settings,
)
from harness.cli.common import (
    AllowBusy,
    BlockFolder,
    ClusterAddress,
    Column,
    Json,
    PacingOption,
    Process,
    Scale,
    Throttle,
    TimeLimit,
    WeightsFile,
    ranged,
)
from harness.cli.verdicts import publish_verdict
from harness.errors import InputError, MeasurementError

SCHEDULERS, RUN_S = "forecast,b1-cost,b0,best-fixed", 4.0
# An app's load has a cycle of its own, so it gets longer runs, and fewer arms to make up for them.
APP_SCHEDULERS, APP_RUN_S = "forecast,best-fixed", 8.0


def compare(
    schedulers: Annotated[
        str | None,
        typer.Option(
            help=f"Names, or .py or .js files; see `tempo list`. By default {SCHEDULERS}, "
            f"and for apps {APP_SCHEDULERS}."
        ),
    ] = None,
    workloads: Annotated[
        str,
        typer.Option(help="Built folders, .html files, URLs, .js modules, recordings or names."),
    ] = "particles",
    pacing: PacingOption = "vsync",
    duration: Annotated[
        float | None, ranged(f"Seconds a run: {RUN_S:g}, and {APP_RUN_S:g} for apps.", 0.1, 3600)
    ] = None,
    max_time: TimeLimit = None,
    margin: Annotated[
        float, ranged("Points of jank within which two are equivalent.", 0, 100)
    ] = 1.0,
    quality_margin: Annotated[float, ranged("And points of quality.", 0, 100)] = 5.0,
    quality_weight: Annotated[
        float, ranged("Points of jank that one point of quality is worth.", 0, 100)
    ] = 0.1,
    against: Annotated[
        str | None, typer.Option(help="Compare the others with this one only, not with each other.")
    ] = None,
    browser: Browser = "chromium",
    headed: Headed = False,
    viewport: Viewport = None,
    dpr: Dpr = None,
    device: Device = None,
    script: ScriptFile = None,
    throttle: Throttle = 1.0,
    weights: WeightsFile = None,
    column: Column = None,
    process: Process = None,
    scale: Scale = None,
    out: BlockFolder = None,
    allow_busy: AllowBusy = False,
    cluster: ClusterAddress = None,
    include: Include = None,
    json: Json = False,
) -> None:
    """Measure schedulers in a browser until it is clear which one to ship.

    Run the same command again to continue after an interruption, or to give it more time.
    """
    from harness.catalogue.apps import find_subjects
    from harness.catalogue.contenders import AsIs, find_contenders, pages_as_rivals
    from harness.catalogue.workloads import Workload
    from harness.cli.progress import showing_progress
    from harness.judge.contest import Contest
    from harness.measure.asking import Arrangements, ask
    from harness.measure.lineup import Lineup
    from harness.records.runs import Arm
    from harness.records.terms import ContestTerms
    from harness.report.folder import check_report

    subjects = find_subjects(workloads, column=column, process=process, scale=scale)
    has_apps = not all(isinstance(subject, Workload) for subject in subjects)
    rivals = find_contenders(schedulers or (APP_SCHEDULERS if has_apps else SCHEDULERS), weights)
    rivals, subjects = pages_as_rivals(rivals, subjects)
    baseline = find_contenders([against])[0].name if against else None
    if len(rivals) < 2 and not isinstance(rivals[0], AsIs):
        raise InputError("compare needs at least two schedulers; for limits on one, use gate")
    if baseline not in (None, *(rival.name for rival in rivals)):
        raise InputError(f"--against {against} is not one of the schedulers")
    arms = [Arm(subject.name, rival.name) for subject in subjects for rival in rivals]
    contest = Contest(ContestTerms(arms, margin, quality_weight, baseline, quality_margin))
    duration = duration or (APP_RUN_S if has_apps else RUN_S)
    settings = page_settings(
        duration, pacing, throttle, allow_busy, browser, headed, viewport, dpr, device, script
    )
    check = partial(check_report, of_its_runs=True)
    where = Arrangements(out, max_time, check, cluster, include or ())
    with showing_progress(duration, "at most ") as progress:
        results = ask(contest, Lineup(rivals, subjects, settings), where, progress)
    if reason := publish_verdict(results, json, results.folders[0]).no_verdict:
        raise MeasurementError(reason)
