"""`gate`."""

import math
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import (
    GATE_FAILED,
    INCONCLUSIVE,
    AllowBusy,
    BlockFolder,
    Json,
    PacingOption,
    RunSeconds,
    Throttle,
    TimeLimit,
    ranged,
)
from harness.cli.verdicts import publish_results
from harness.errors import InputError, MeasurementError


def _share(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    # A bare 1 could be either 1% or 100%, and the wrong guess would pass everything.
    if not 0 < value < 1:
        raise typer.BadParameter("write a share between 0 and 1, as 0.02 or as 2%")
    return value


def gate(
    workload: Annotated[str, typer.Option(help="A name, a .js module or a recording.")],
    scheduler: Annotated[str, typer.Option(help="A name, or a .py or .js file.")] = "forecast",
    max_jank: Annotated[
        float | None, typer.Option(parser=_share, metavar="SHARE", help="As 0.02 or 2%.")
    ] = None,
    min_quality: Annotated[
        float | None, typer.Option(parser=_share, metavar="SHARE", help="As 0.8 or 80%.")
    ] = None,
    base_workload: Annotated[str | None, typer.Option(help="The version to stay close to.")] = None,
    base_scheduler: Annotated[
        str | None, typer.Option(help="The version to stay close to.")
    ] = None,
    margin: Annotated[float, ranged("Points that jank may rise over the base.", 0, 100)] = 2.0,
    quality_margin: Annotated[float, ranged("Points that quality may fall.", 0, 100)] = 5.0,
    pacing: PacingOption = "vsync",
    duration: RunSeconds = 4.0,
    max_time: TimeLimit = None,
    throttle: Throttle = 1.0,
    summary: Annotated[
        Path | None, typer.Option(help="Append the Markdown summary to this file.")
    ] = None,
    out: BlockFolder = None,
    allow_busy: AllowBusy = False,
    json: Json = False,
) -> None:
    """For CI: hold an animation to limits, or to its earlier version.

    Exits with 0 for a pass, 1 for a failure, and 3 if time ran out first.
    """
    from harness.catalogue.names import distinct, numbered
    from harness.catalogue.schedulers import find_scheduler
    from harness.catalogue.workloads import find_workload
    from harness.cli.progress import showing_progress
    from harness.measure.blocks import run_blocks
    from harness.records.runs import Arm, Gate, Settings

    if not (max_jank or min_quality or base_workload or base_scheduler):
        raise InputError("give --max-jank, --min-quality, --base-workload or --base-scheduler")
    loads = [find_workload(name) for name in (workload, base_workload) if name]
    rivals = [find_scheduler(name) for name in (scheduler, base_scheduler) if name]
    if base_workload and len(distinct(rivals)) == 1:
        loads = numbered(loads)
    else:
        rivals = numbered(rivals)
    candidate, base = (Arm(loads[i].name, rivals[i].name) for i in (0, -1))
    question = Gate(
        candidate,
        base if base != candidate else None,
        max_jank,
        min_quality,
        margin,
        quality_margin,
    )
    settings = Settings(duration, pacing, throttle=throttle, allow_busy=allow_busy)
    if summary:
        summary.open("a").close()  # better to fail now than after measuring
    with showing_progress(duration, "at most ") as progress:
        results = run_blocks(question, rivals, loads, settings, out, max_time, progress)
    judged = publish_results(results, json, results.folders[0])
    if summary:
        with summary.open("ab") as file:
            file.write((results.folders[0] / "report.md").read_bytes())
    if judged.no_verdict:
        raise MeasurementError(judged.no_verdict)
    raise typer.Exit({"pass": 0, "fail": GATE_FAILED}.get(judged.gate or "", INCONCLUSIVE))
