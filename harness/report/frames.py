"""The charts of raw frames, for the runs whose frames the folder has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.core.frame import (
    COST_MS,
    DEADLINE_MS,
    INTERVAL_MS,
    LEVEL,
    LEVEL_NAMES,
    MISSED,
    MULTIPLIERS,
    STEP_MS,
    Array,
)
from harness.judge.cells import group, values
from harness.judge.charts import Chart, Panel, Series
from harness.judge.metrics import misses
from harness.records.results import Results
from harness.records.runs import Arm, Run
from harness.report.charts import Arrangement
from harness.report.document import Section

TIMELINE_FRAMES = 180
MOST_TIMELINES = 48
MOST_CELLS_NAMED = 6
TIME_BINS = 12
ONE_IN = np.geomspace(1, 1e4, 60)
LATE_PERIODS = 1.5  # from here a step rounds to a missed vsync
LINEAR_UP_TO = 10  # times the time of a late frame


@dataclass(frozen=True)
class Digest:
    """What the charts need of one cell's frames. `jank` and `quality` are in % at `time_s`."""

    runs: int
    one_in: Array
    slowest_ms: Array
    late_ms: float
    time_s: Array
    jank: Array
    quality: Array
    timeline: list[Series]


def frame_sections(results: Results, runs: Sequence[Run]) -> tuple[list[Section], list[str]]:
    """The sections, and a note if frames are missing."""
    cells, arrangement = group(runs), Arrangement(runs)
    digests = {arm: d for arm, members in cells.items() if (d := _digest(results, members))}
    notes = _missing_notes(cells, digests)
    if not digests:
        return [], notes
    panels, order = arrangement.panels(digests), arrangement.labels
    tails = [_tails(title, own) for title, own in panels.items()]
    curves = [panel for title, own in panels.items() for panel in _curves(title, own)]
    charts = {
        "Frame-time distributions": Chart(
            "tails", "All runs. Frames above the horizontal line are late.", tails, order=order
        ),
        "A typical run of each cell": _timelines(digests, runs),
        "Learning curves": Chart(
            "learning", "Means over runs, warm-up included.", curves, paired=True, order=order
        ),
    }
    return [Section(title, [chart]) for title, chart in charts.items()], notes


def _digest(results: Results, members: list[Run]) -> Digest | None:
    times_ms, counts, typical = [], np.zeros((4, TIME_BINS)), None
    median = np.median(values(members, "jank"))
    for run in sorted(members, key=lambda run: abs(run.metrics.jank - median)):
        period_ms = run.period_ms
        needed = INTERVAL_MS, LEVEL, STEP_MS if period_ms else MISSED
        if (frames := results.seen_frames(run, needed)) is None:
            continue
        typical = typical or run
        missed = misses(frames, period_ms)
        elapsed_s = np.cumsum(frames[:, INTERVAL_MS]) / 1000
        shares = np.take(run.levels, frames[:, LEVEL].astype(int))
        slots = 1 + missed if period_ms else np.ones(len(frames))
        is_known = np.full(len(frames), run.metrics.quality is not None)
        bins = np.minimum(elapsed_s * TIME_BINS / elapsed_s[-1], TIME_BINS - 1).astype(int)
        amounts = missed, slots, shares * is_known, is_known
        counts += [np.bincount(bins, each, TIME_BINS) for each in amounts]
        # The time by which a frame is judged: on a display, intervals jitter around the period.
        times_ms.append(frames[-run.metrics.frames :, STEP_MS if period_ms else INTERVAL_MS].copy())
    if typical is None or (frames := results.seen_frames(typical)) is None:
        return None
    pooled = np.concatenate(times_ms)
    one_in = ONE_IN[len(pooled) >= ONE_IN]
    jank, quality = 100 * counts[::2] / np.where(counts[1::2], counts[1::2], np.nan)
    return Digest(
        len(times_ms),
        one_in,
        np.quantile(pooled, 1 - 1 / one_in),
        LATE_PERIODS * typical.period_ms if typical.period_ms else frames[-1, DEADLINE_MS],
        (np.arange(TIME_BINS) + 0.5) / TIME_BINS * elapsed_s[-1],
        jank,
        quality,
        _timeline(typical, frames),
    )


def _missing_notes(cells: dict[Arm, list[Run]], digests: dict[Arm, Digest]) -> list[str]:
    lost = {arm: len(cells[arm]) - (digests[arm].runs if arm in digests else 0) for arm in cells}
    if not any(lost.values()):
        return []
    if not digests:
        return ["The runs' frames are missing or damaged, so there are no charts of frames."]
    which = [
        f"{n} of {len(cells[a])} of {a.scheduler} on {a.workload}" for a, n in lost.items() if n
    ]
    if len(which) > MOST_CELLS_NAMED:
        which = [f"{sum(lost.values())} runs in {len(which)} cells"]
    return [
        f"Some runs' frames are missing or damaged: {'; '.join(which)}. The charts of frames "
        "leave those runs out; the verdict and the tables do not."
    ]


def _tails(title: str, cells: dict[str, Digest]) -> Panel:
    series = [Series(label, cell.one_in, cell.slowest_ms) for label, cell in cells.items()]
    late_ms = max(cell.late_ms for cell in cells.values())
    has_stall = max(cell.slowest_ms[-1] for cell in cells.values()) > LINEAR_UP_TO * late_ms
    x_label, y_label = "1 frame in … is this slow", "frame time, ms"
    return Panel(
        title, x_label, y_label, series, "log", "log" if has_stall else "linear", y_mark=late_ms
    )


def _curves(title: str, cells: dict[str, Digest]) -> list[Panel]:
    janks = [Series(label, cell.time_s, cell.jank, "curve") for label, cell in cells.items()]
    known = {label: cell for label, cell in cells.items() if not np.isnan(cell.quality).all()}
    qualities = [Series(label, cell.time_s, cell.quality, "curve") for label, cell in known.items()]
    return [
        Panel(title, "seconds into the run", "jank, %", janks),
        Panel(
            title, "seconds into the run", "quality, %" if known else "quality: unknown", qualities
        ),
    ]


def _level_names(levels: Sequence[float]) -> Sequence[str]:
    return LEVEL_NAMES if levels == MULTIPLIERS else [f"{share:.0%}" for share in levels]


def _timeline(run: Run, frames: Array) -> list[Series]:
    first = max(1, (len(frames) - TIMELINE_FRAMES) // 2)
    index = np.arange(first, min(first + TIMELINE_FRAMES, len(frames)))
    levels, costs_ms = frames[index, LEVEL], frames[index, COST_MS]
    series = [
        Series(name, index[at], costs_ms[at], "specks")
        for level, name in enumerate(_level_names(run.levels))
        if (at := levels == level).any()
    ]
    late = misses(frames[index], run.period_ms) > 0
    return [*series, Series("late", index[late], costs_ms[late], "crosses")]


def _timelines(digests: dict[Arm, Digest], runs: Sequence[Run]) -> Chart:
    """The cells that share a panel in other charts share a scale here."""
    timelines = {arm: (arm, digest.timeline) for arm, digest in digests.items()}
    panels = []
    for cells in Arrangement(runs).panels(timelines).values():
        top = max(np.max(np.asarray(s.y), initial=0) for _, own in cells.values() for s in own)
        panels += [
            Panel(", ".join(arm), "frame", "cost, ms", own, y_top=top, by_legend=True)
            for arm, own in cells.values()
        ]
    description = "Frames from the middle of the run with the median jank: their cost and level."
    if len(digests) > MOST_TIMELINES:
        description += f" These are the first {MOST_TIMELINES} of {len(digests)} cells."
    names = {
        name: share
        for levels in {run.levels for run in runs}
        for name, share in zip(_level_names(levels), levels, strict=True)
    }
    drawn = {series.label for panel in panels for series in panel.series}
    order = sorted(drawn & names.keys(), key=lambda name: (-names[name], name))
    return Chart("timelines", description, panels[:MOST_TIMELINES], order=order)
