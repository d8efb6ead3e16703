"""What a reader must know of the pages and the machine, and the figures do not show."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from harness.judge.cells import group, qualities, values
from harness.records.manifest import FixedTrial, Manifest
from harness.records.runs import Run

NOTABLE_STALL_MS = 100.0
NOTABLE_RESTING = 0.05
QUALITY_APART = 0.2
ALIKE = 0.9
IN_SOFTWARE = (
    "This was drawn in software, with no GPU. Pixels cost far more here than on a GPU, so "
    "confirm it on a machine that has one."
)


def page_notes(runs: Sequence[Run], manifest: Manifest | None) -> list[str]:
    notes: list[str] = []
    for workload in dict.fromkeys(run.spec.workload for run in runs):
        notes += _on_workload(workload, [run for run in runs if run.spec.workload == workload])
    if manifest is None:
        return notes
    for workload, trials in manifest.fixed_trials.items():
        if any(run.spec.arm == (workload, "best-fixed") for run in runs):
            notes.append(_on_trials(workload, trials))
    if any(run.page.is_app for run in runs):
        notes.append(
            f"A run covers the app's first {manifest.settings.duration_s:g} s. If its load has a "
            "longer cycle, the runs did not cover it: give its length as --duration."
        )
    if manifest.platform.in_software:
        notes.append(IN_SOFTWARE)
    return notes


def _on_workload(name: str, runs: list[Run]) -> Iterator[str]:
    arms = group(runs)
    for text in dict.fromkeys(text for run in runs for text in run.page.console_errors):
        yield f"{name} logged an error: {text}"
    stalls_ms = [np.median(values(members, "warmup_stall_ms")) for members in arms.values()]
    if max(stalls_ms) >= NOTABLE_STALL_MS:
        yield (
            f"{name} stalls as it starts: a frame of {max(stalls_ms):.0f} ms in the warm-up, "
            "which is not scored."
        )
    if (resting := np.median([run.page.resting for run in runs])) > NOTABLE_RESTING:
        yield f"{name} drew nothing for {resting:.0%} of a run. Rest is not scored."
    for arm, (first, *_) in arms.items():
        if first.page.quality_from == "pixels":
            yield f"The quality of {arm.scheduler} on {name} is its canvas's share of full pixels."
        elif first.page.quality_from == "unknown":
            yield (
                f"The quality of {arm.scheduler} on {name} is unknown, since it has no canvas and "
                "no scheduler of ours. It is judged as if it were full."
            )
    if levels_change_nothing(runs):
        yield (
            f"Changing the level of {name} changes nothing: its frames cost the same, and its "
            "canvas keeps its size. Is the level applied?"
        )


def levels_change_nothing(runs: Sequence[Run]) -> bool:
    """By the runs at much the highest and much the lowest quality, if there are such."""
    runs = [run for run in runs if run.page.quality_from == "levels" and run.metrics.cost_ms]
    quality = qualities(runs)
    if not runs or np.ptp(quality) < QUALITY_APART:
        return False
    high = list(compress(runs, quality > quality.max() - QUALITY_APART / 2))
    low = list(compress(runs, quality < quality.min() + QUALITY_APART / 2))
    sizes = {pixels for run in runs for pixels in (run.page.fewest_pixels, run.page.most_pixels)}
    return len(sizes) == 1 and all(
        np.median(values(low, metric)) > ALIKE * np.median(values(high, metric))
        for metric in ("cost_ms", "mean_dt_ms")
    )


def _on_trials(workload: str, trials: list[FixedTrial]) -> str:
    tried = [
        f"level {trial.level} had {trial.jank:.1%} jank at {trial.quality:.0%} quality"
        for trial in sorted(trials, key=lambda trial: trial.level)
    ]
    best = trials[0].level
    return f"best-fixed on {workload} is level {best}. In one trial each, {'; '.join(tried)}."
