"""`compare`."""

from typing import Annotated

import typer

from harness.cli.common import (
    AllowBusy,
    BlockFolder,
    ClusterAddress,
    Column,
    Json,
    PacingOption,
    Process,
    RunSeconds,
    Scale,
    Schedulers,
    Throttle,
    TimeLimit,
    WeightsFile,
    Workloads,
    ranged,
)
from harness.cli.verdicts import publish_results
from harness.errors import InputError, MeasurementError


def compare(
    schedulers: Schedulers = "forecast,b1-cost,b0",
    workloads: Workloads = "particles",
    pacing: PacingOption = "vsync",
    duration: RunSeconds = 4.0,
    max_time: TimeLimit = None,
    margin: Annotated[float, ranged("Points within which two are equivalent.", 0, 100)] = 1.0,
    quality_weight: Annotated[
        float, ranged("Points of jank that one point of quality is worth.", 0, 100)
    ] = 0.1,
    against: Annotated[
        str | None, typer.Option(help="Compare the others with this one only, not with each other.")
    ] = None,
    throttle: Throttle = 1.0,
    weights: WeightsFile = None,
    column: Column = None,
    process: Process = None,
    scale: Scale = None,
    out: BlockFolder = None,
    allow_busy: AllowBusy = False,
    cluster: ClusterAddress = None,
    json: Json = False,
) -> None:
    """Measure schedulers in Chromium until it is clear which one to ship.

    Run the same command again to continue after an interruption, or to give it more time.
    """
    from harness.catalogue.names import numbered
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import find_workloads
    from harness.cli.progress import showing_progress
    from harness.measure.blocks import run_blocks
    from harness.records.runs import Arm, Contest, Settings

    rivals = numbered(find_schedulers(schedulers, weights, keep_repeats=True))
    loads = find_workloads(workloads, column=column, process=process, scale=scale)
    baseline = find_schedulers([against])[0].name if against else None
    if len(rivals) < 2:
        raise InputError("compare needs at least two schedulers; for limits on one, use gate")
    if baseline not in (None, *(rival.name for rival in rivals)):
        raise InputError(f"--against {against} is not one of the schedulers")
    arms = [Arm(load.name, rival.name) for load in loads for rival in rivals]
    contest = Contest(arms, margin, quality_weight, baseline)
    settings = Settings(duration, pacing, throttle=throttle, allow_busy=allow_busy)
    with showing_progress(duration, "at most ") as progress:
        results = run_blocks(contest, rivals, loads, settings, out, max_time, progress, cluster)
    summary = publish_results(results, json, results.folders[0])
    if summary.no_verdict:
        raise MeasurementError(summary.no_verdict)
