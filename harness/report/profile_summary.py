"""A profile as the JSON that other programs read."""

import shlex
from dataclasses import dataclass
from typing import Literal

from harness.catalogue.apps import Subject
from harness.catalogue.names import join_options
from harness.catalogue.workloads import Workload
from harness.judge.cells import Cell
from harness.judge.ladders import Level
from harness.judge.slowest import SlowFrame
from harness.profiling import Profile
from harness.records.manifest import Platform, Settings
from harness.records.runs import Metrics
from harness.sim.fit.check import Agreement
from harness.sim.outlook import Outlook
from harness.sim.ranking import Standing

LIMITS = {"main": "the main thread", "gpu": "the GPU or the compositor"}


@dataclass(frozen=True)
class Prediction:
    """For one device. `standings` are in the order of their loss, and `confirm` is a command."""

    device: str
    best: str
    verdict: str
    confirm: str
    standings: list[Standing]


@dataclass(frozen=True)
class Summary:
    """`cells` and `predictions` are simulated. Without them, `no_prediction` says why."""

    verdict: str
    workload: str
    at_full: Metrics
    levels: list[Level]
    fixed_ms: float | None
    switch_ms: float | None
    first_use_ms: float | None
    apply_after_frames: int | None
    bound: Literal["main", "gpu"]
    findings: list[str]
    slowest: list[SlowFrame]
    check: list[Agreement]
    no_prediction: str | None
    cells: list[Cell]
    predictions: list[Prediction]
    settings: Settings
    platform: Platform


def summarise_profile(found: Profile, subject: Subject) -> Summary:
    fit = found.fit
    predictions = [_prediction(found, subject, outlook) for outlook in fit.outlooks]
    return Summary(
        _verdict(found, predictions),
        found.workload,
        found.at_full,
        fit.levels,
        fit.fixed_ms,
        fit.switch_ms,
        fit.first_use_ms,
        fit.apply_after_frames,
        found.bound,
        found.findings,
        found.slowest,
        fit.check,
        fit.no_prediction,
        found.cells,
        predictions,
        found.settings,
        found.platform,
    )


def _verdict(found: Profile, predictions: list[Prediction]) -> str:
    how = "At full quality" if found.page.quality_from == "levels" else "As it is"
    measured = (
        f"{how}, {found.workload} drops {found.at_full.jank:.1%} of its frames. "
        f"Its limit is {LIMITS[found.bound]}."
    )
    if not predictions:
        return f"{measured} Nothing is predicted. {found.fit.no_prediction}"
    best = predictions[0].standings[0]
    return (
        f"{measured} Predicted to do best here: {best.scheduler}, with {best.jank:.1%} jank at "
        f"{best.quality:.0%} quality and {best.changes_per_min:.0f} changes of level a minute."
    )


def _prediction(found: Profile, subject: Subject, outlook: Outlook) -> Prediction:
    standings = outlook.ranking.standings
    settings, name = found.settings, subject.name
    if isinstance(subject, Workload) and subject.sized_as:
        name = join_options(subject.sized_as, {"size": f"{found.size:g}"})
    options: dict[str, object] = {
        "--workloads": name,
        "--schedulers": ",".join(one.scheduler for one in standings[:2]),
        "--duration": f"{settings.duration_s:g}",
        "--viewport": settings.viewport and "{}x{}".format(*settings.viewport),
        "--dpr": settings.dpr,
        "--device": settings.device,
        "--script": settings.script,
        "--browser": settings.engine if settings.engine != "chromium" else None,
    }
    # Throttling slows only real work on Chromium's main thread. All else needs the device itself.
    waits_on_clock = isinstance(subject, Workload) and not subject.script
    can_throttle = found.bound == "main" and settings.engine == "chromium" and not waits_on_clock
    throttle = settings.throttle * outlook.slower
    if outlook.hz != found.fit.outlooks[0].hz or (outlook.slower > 1 and not can_throttle):
        options |= dict.fromkeys(["--viewport", "--dpr", "--device", "--script"])
        options["--browser"] = "manual"
    elif throttle > 1:
        options["--throttle"] = f"{throttle:g}"
    words = [str(word) for option in options.items() if option[1] for word in option]
    if settings.headed:
        words.append("--headed")
    confirm = shlex.join(["tempo", "compare", *words])
    verdict = outlook.ranking.verdict
    return Prediction(outlook.device, standings[0].scheduler, verdict, confirm, standings)
