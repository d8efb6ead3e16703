"""`part1` and `part2`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from harness.cli.browsing import Include
from harness.cli.common import (
    ALL_FOUR,
    AllowBusy,
    ClusterAddress,
    Json,
    Quick,
    WeightsFile,
    Workloads,
    ranged,
    study_folder,
)
from harness.cli.verdicts import publish_verdict
from harness.errors import MeasurementError

Reps = Annotated[int | None, ranged("Runs per cell: 10, or 4 with --quick.", 1, 10_000)]
Duration = Annotated[float | None, ranged("Seconds a run: 60, or 3 with --quick.", 0.1, 3600)]
Out = Annotated[Path | None, typer.Option(help="The result folder; results/study by default.")]
Cadence = Annotated[
    Literal["frame", "idle"],
    typer.Option(help="Take an SGD step on every frame, or only in idle callbacks."),
]


def part1(
    reps: Reps = None,
    duration: Duration = None,
    workloads: Workloads = ALL_FOUR,
    out: Out = None,
    quick: Quick = False,
    cadence: Cadence = "frame",
    allow_busy: AllowBusy = False,
    cluster: ClusterAddress = None,
    include: Include = None,
    json: Json = False,
) -> None:
    """Measure B0, B1 and the Predictor in Chromium: 120 runs of 60 s.

    Run the same command again to continue after an interruption.
    """
    _run(
        "part1",
        reps,
        duration,
        workloads,
        out,
        quick,
        cadence,
        allow_busy,
        cluster,
        include,
        json,
        None,
    )


def part2(
    reps: Reps = None,
    duration: Duration = None,
    workloads: Workloads = ALL_FOUR,
    out: Out = None,
    quick: Quick = False,
    weights: WeightsFile = None,
    cadence: Cadence = "frame",
    allow_busy: AllowBusy = False,
    cluster: ClusterAddress = None,
    include: Include = None,
    json: Json = False,
) -> None:
    """Pretrain on Part 1, then measure the pretrained Predictor: 88 runs of 60 s.

    Without a Part 1 in the folder, it uses the weights in the package.
    """
    _run(
        "part2",
        reps,
        duration,
        workloads,
        out,
        quick,
        cadence,
        allow_busy,
        cluster,
        include,
        json,
        weights,
    )


def _run(
    part: str,
    reps: int | None,
    duration_s: float | None,
    workloads: str,
    out: Path | None,
    quick: bool,
    cadence: Literal["frame", "idle"],
    allow_busy: bool,
    cluster: str | None,
    include: list[Path] | None,
    as_json: bool,
    weights: Path | None,
) -> None:
    from harness.catalogue.names import split_list
    from harness.cli.progress import showing_progress
    from harness.records.manifest import Settings
    from harness.records.terms import Plan
    from harness.report.folder import check_report
    from harness.study import plans
    from harness.study.parts import run_part

    duration_s = duration_s or (plans.QUICK_DURATION_S if quick else plans.STUDY_DURATION_S)
    plan = Plan(split_list(workloads), reps or (plans.QUICK_REPS if quick else plans.STUDY_REPS))
    settings = Settings(duration_s, cadence=cadence, quick=quick, allow_busy=allow_busy)
    folder = study_folder(out, quick)
    check_report(folder, of_its_runs=True)
    with showing_progress(duration_s) as progress:
        results, missing = run_part(
            part, folder, plan, settings, progress, weights, cluster, include or ()
        )
    verdict = publish_verdict(results, as_json, folder)
    if missing:
        cause = results.setbacks[-1].cause
        raise MeasurementError(f"{missing} runs could not be made ({cause}); run this again")
    if verdict.no_verdict:
        raise MeasurementError(verdict.no_verdict)
