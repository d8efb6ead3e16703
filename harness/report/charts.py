"""The charts of a report on measured runs."""

from collections.abc import Callable, Sequence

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
from harness.judge.comparisons import Comparison
from harness.judge.metrics import misses
from harness.records.results import Results
from harness.records.runs import Arm, Run
from harness.report.document import Section

TIMELINE_FRAMES = 180
MOST_TIMELINES = 48
TIME_BINS = 12
LONGEST_TITLE = 44
TAIL_SHARES = np.geomspace(1, 1e-4, 60)


def _title(text: str) -> str:
    return text if len(text) <= LONGEST_TITLE else f"…{text[1 - LONGEST_TITLE :]}"


def _by_workload(
    series: dict[Arm, Series], panel: Callable[[str, list[Series]], Panel]
) -> list[Panel]:
    workloads = dict.fromkeys(workload for workload, _ in series)
    return [panel(_title(w), [s for key, s in series.items() if key[0] == w]) for w in workloads]


def trade_off(runs: Sequence[Run]) -> Chart:
    dots = {
        key: Series(key[1], 100 * values(members, "quality"), 100 * values(members, "jank"), "dots")
        for key, members in group(runs).items()
    }
    if all(run.metrics.quality is not None for run in runs):
        panels = _by_workload(dots, lambda w, s: Panel(w, "quality, %", "jank, %", s))
        return Chart("trade-off", "A dot is a run. Lower and further right is better.", panels)
    rows = {
        k: Series(s.label, s.y, np.full(np.shape(s.y), i % 5), "dots")
        for i, (k, s) in enumerate(dots.items())
    }
    panels = _by_workload(rows, lambda w, s: Panel(w, "jank, %", "", s, y_ticks=[""] * 5))
    return Chart("runs", "A dot is a run. These records hold no quality.", panels)


def differences(comparisons: Sequence[Comparison]) -> Chart:
    panels = []
    for a, b in dict.fromkeys((c.a, c.b) for c in comparisons if c.jank_diff_ci_pp):
        own = [c for c in comparisons if (c.a, c.b) == (a, b)]
        for metric in ("jank", "quality"):
            found = [
                (row, getattr(c, f"{metric}_diff_pp"), *interval)
                for row, c in enumerate(own)
                if (interval := getattr(c, f"{metric}_diff_ci_pp"))
            ]
            if found:
                row, mean, low, high = np.transpose(found)
                series = [Series(metric, low, row, "span", high), Series(metric, mean, row, "dots")]
                ticks = [c.workload[-16:] for c in own]
                title = _title(f"{a} − {b}")
                panels.append(
                    Panel(title, f"{metric}, points", "", series, y_ticks=ticks, x_mark=0)
                )
    description = "The first scheduler minus the second, with intervals."
    paired = any(c.quality_diff_ci_pp for c in comparisons)
    return Chart("differences", description, panels, paired)


def frame_sections(results: Results, runs: Sequence[Run]) -> list[Section]:
    """Charts of the raw frames, for the runs whose frames the folder has."""
    tails, janks, qualities, timelines, deadline_ms = {}, {}, {}, [], None
    for key, members in group(runs).items():
        intervals, counts, typical = [], np.zeros((4, TIME_BINS)), None
        median = np.median(values(members, "jank"))
        for run in sorted(members, key=lambda run: abs(values([run], "jank")[0] - median)):
            period_ms = run.period_ms
            needed = INTERVAL_MS, LEVEL, STEP_MS if period_ms else MISSED
            if (frames := results.seen_frames(run, needed)) is None:
                continue
            if typical is None:
                typical, levels = results.seen_frames(run), run.levels
            missed = misses(frames, period_ms)
            elapsed_s = np.cumsum(frames[:, INTERVAL_MS]) / 1000
            quality = np.take(run.levels, frames[:, LEVEL].astype(int))
            slots = 1 + missed if period_ms else np.ones(len(frames))
            amounts = missed, slots, quality, np.ones(len(frames))
            bins = np.minimum(elapsed_s * TIME_BINS / elapsed_s[-1], TIME_BINS - 1).astype(int)
            counts += [np.bincount(bins, each, TIME_BINS) for each in amounts]
            intervals.append(frames[-run.metrics.frames :, INTERVAL_MS].copy())
        if typical is None:
            continue
        deadline_ms = typical[-1, DEADLINE_MS]
        pooled = np.concatenate(intervals)
        shares = TAIL_SHARES[TAIL_SHARES * len(pooled) >= 1]
        tails[key] = Series(key[1], np.quantile(pooled, 1 - shares), 100 * shares)
        time_s = (np.arange(TIME_BINS) + 0.5) / TIME_BINS * elapsed_s[-1]
        jank, quality = 100 * counts[::2] / np.where(counts[1::2], counts[1::2], np.nan)
        janks[key] = Series(key[1], time_s, jank, "curve")
        qualities[key] = Series(key[1], time_s, quality, "curve")
        timelines.append(_timeline(key, typical, levels))
    if not tails:
        return []
    slower = "frames this slow or slower, %"
    tail_panels = _by_workload(
        tails,
        lambda w, s: Panel(w, "interval, ms", slower, s, y_scale="symlog", x_mark=deadline_ms),
    )
    pairs = zip(
        _by_workload(janks, lambda w, s: Panel(w, "seconds into the run", "jank, %", s)),
        _by_workload(qualities, lambda w, s: Panel(w, "seconds into the run", "quality, %", s)),
        strict=True,
    )
    curves = [panel for pair in pairs for panel in pair]
    charts = {
        "Frame-time distributions": Chart(
            "tails", "All runs; the line is the deadline.", tail_panels
        ),
        "A typical run of each cell": Chart(
            "timelines",
            "Frames from the middle of the run with the median jank: each one's cost and level.",
            timelines[:MOST_TIMELINES],
        ),
        "Learning curves": Chart(
            "learning", "Means over runs, warm-up included.", curves, paired=True
        ),
    }
    return [Section(title, [chart]) for title, chart in charts.items()]


def _timeline(key: Arm, frames: Array, levels: Sequence[float]) -> Panel:
    first = max(1, (len(frames) - TIMELINE_FRAMES) // 2)
    index = np.arange(first, min(first + TIMELINE_FRAMES, len(frames)))
    names = LEVEL_NAMES if levels == MULTIPLIERS else [f"{share:.0%}" for share in levels]
    series = []
    for level, name in enumerate(names):
        own = index[frames[index, LEVEL] == level]
        series.append(Series(name, own, frames[own, COST_MS], "specks"))
    title = _title(f"{key[0]}, {key[1]}")
    return Panel(title, "frame", "cost, ms", series, y_mark=frames[-1, DEADLINE_MS])
