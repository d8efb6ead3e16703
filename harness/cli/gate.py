"""`gate`."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.browsing import Browser, Device, Dpr, Headed, ScriptFile, Viewport, page_settings
from harness.cli.common import (
    GATE_FAILED,
    INCONCLUSIVE,
    AllowBusy,
    BlockFolder,
    Json,
    PacingOption,
    Throttle,
    TimeLimit,
    ranged,
)
from harness.cli.verdicts import publish_verdict
from harness.errors import InputError, MeasurementError

# Seconds a run, alone and against a base workload, which has twice the runs to make in a minute.
RUN_S, PAIRED_RUN_S = 4.0, 2.5
APP_RUN_S, PAIRED_APP_RUN_S = 8.0, 4.0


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
    workload: Annotated[
        str, typer.Option(help="A built folder, .html file, URL, .js module, recording or name.")
    ],
    scheduler: Annotated[
        str | None,
        typer.Option(help="A name, or a .py or .js file: forecast, and as-is for an app."),
    ] = None,
    max_jank: Annotated[
        float | None, typer.Option(parser=_share, metavar="SHARE", help="As 0.02 or 2%.")
    ] = None,
    min_quality: Annotated[
        float | None, typer.Option(parser=_share, metavar="SHARE", help="As 0.8 or 80%.")
    ] = None,
    max_switches: Annotated[float | None, ranged("Changes of level a minute.", 0, 10**6)] = None,
    base_workload: Annotated[str | None, typer.Option(help="The version to stay close to.")] = None,
    base_scheduler: Annotated[
        str | None, typer.Option(help="The version to stay close to.")
    ] = None,
    margin: Annotated[float, ranged("Points that jank may rise over the base.", 0, 100)] = 2.0,
    quality_margin: Annotated[float, ranged("Points that quality may fall.", 0, 100)] = 5.0,
    cost_margin: Annotated[
        float, ranged("Percent that a frame's cost at full may rise.", 0, 10**6)
    ] = 20.0,
    pacing: PacingOption = "vsync",
    duration: Annotated[
        float | None,
        ranged(
            f"Seconds a run: {RUN_S:g}, or {PAIRED_RUN_S:g} against a base workload; "
            f"for apps, {APP_RUN_S:g} or {PAIRED_APP_RUN_S:g}.",
            0.1,
            3600,
        ),
    ] = None,
    max_time: TimeLimit = None,
    browser: Browser = "chromium",
    headed: Headed = False,
    viewport: Viewport = None,
    dpr: Dpr = None,
    device: Device = None,
    script: ScriptFile = None,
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
    from harness.catalogue.apps import find_subjects
    from harness.catalogue.contenders import AS_IS, BestFixed, find_contenders
    from harness.catalogue.names import numbered
    from harness.catalogue.workloads import Workload
    from harness.cli.progress import showing_progress
    from harness.judge.gate import Gate, GateVerdict
    from harness.measure.asking import Arrangements, ask
    from harness.measure.lineup import Lineup
    from harness.records.runs import Arm
    from harness.records.terms import GateTerms
    from harness.report.folder import check_report

    has_base = bool(base_workload or base_scheduler)
    if not (max_jank or min_quality or max_switches is not None or has_base):
        raise InputError(
            "give --max-jank, --min-quality, --max-switches, --base-workload or --base-scheduler"
        )
    subjects = numbered([find_subjects([name])[0] for name in (workload, base_workload) if name])
    if isinstance(subjects[0], Workload):
        scheduler = scheduler or "forecast"
        duration = duration or (PAIRED_RUN_S if base_workload else RUN_S)
    else:
        scheduler = scheduler or AS_IS
        duration = duration or (PAIRED_APP_RUN_S if base_workload else APP_RUN_S)
    rivals = find_contenders([name for name in (scheduler, base_scheduler) if name])
    if any(isinstance(rival, BestFixed) for rival in rivals):
        raise InputError("best-fixed is for compare; to gate one level, give fixed:level=N")
    candidate, base = (Arm(subjects[i].name, rivals[i].name) for i in (0, -1))
    terms = GateTerms(
        candidate,
        base if has_base else None,
        max_jank,
        min_quality,
        margin,
        quality_margin,
        max_switches,
        cost_margin / 100,
    )
    settings = page_settings(
        duration, pacing, throttle, allow_busy, browser, headed, viewport, dpr, device, script
    )
    if summary:
        summary.open("a").close()  # better to fail now than after measuring
    where = Arrangements(out, max_time, partial(check_report, of_its_runs=True))
    with showing_progress(duration, "at most ") as progress:
        results = ask(Gate(terms), Lineup(rivals, subjects, settings), where, progress)
    verdict = publish_verdict(results, json, results.folders[0])
    if summary:
        with summary.open("ab") as file:
            file.write((results.folders[0] / "report.md").read_bytes())
    assert isinstance(verdict, GateVerdict)
    if verdict.gate is None:
        raise MeasurementError(verdict.no_verdict)
    raise typer.Exit({"pass": 0, "fail": GATE_FAILED, "inconclusive": INCONCLUSIVE}[verdict.gate])
