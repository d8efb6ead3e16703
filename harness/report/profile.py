"""The report on a profile."""

from collections.abc import Iterator

from harness.judge.charts import Chart, Panel, Series
from harness.judge.notes import IN_SOFTWARE
from harness.judge.slowest import SlowFrame
from harness.profiling import Profile
from harness.report.document import (
    NONE,
    Document,
    Entry,
    Gallery,
    Part,
    Picture,
    Section,
    Table,
    number,
    percent,
)
from harness.report.profile_summary import Summary
from harness.sim.outlook import REPS
from harness.sim.ranking import Standing

MODEL, TRACE = "model.json", "trace.json.gz"
ATTACHED = (MODEL, TRACE)
TERMS = (
    "Jank is the share of frames that were dropped, and quality the mean share of the levels that "
    "ran. Cost is a frame's time on the main thread; the peak is the heaviest twentieth of the "
    "load. The loss, in points, is jank, plus a dropped frame for each change of level, minus a "
    "tenth of the quality; less is better."
)
CHECKED = {"jank": "Jank %", "median_cost_ms": "Median cost ms", "p90_cost_ms": "p90 cost ms"}
PREDICTED = ("Loss", "Jank %", "Quality %", "Changes/min")


def attachments(found: Profile) -> dict[str, bytes]:
    files = {TRACE: found.trace} if found.trace else {}
    if found.fit.situation:
        files[MODEL] = found.fit.situation.to_json()
    return files


def profile_document(summary: Summary, found: Profile) -> Document:
    sections = [
        Section("The levels", [*_levels(summary, found)]),
        Section("The slowest frames", [*_slowest(summary, found)]),
        Section("What to expect", [*_expectations(summary)]),
    ]
    title, notes = f"Profile of {summary.workload}", [*_notes(summary, found)]
    return Document(title, summary.verdict, sections, notes, _margin(summary), TERMS)


def _margin(summary: Summary) -> str:
    if not summary.predictions:
        return ""
    here = summary.predictions[0]
    return f"In the model, {here.verdict}. To confirm it: {here.confirm}"


def _levels(summary: Summary, found: Profile) -> Iterator[Part]:
    rows: list[list[Entry]] = [
        [
            str(index),
            percent(level.share if found.page.quality_from != "unknown" else None, 0),
            percent(level.jank, 1),
            number(level.cost_ms, ".1f"),
            number(level.peak_ms, ".1f"),
            number(level.gpu_peak_ms, ".1f"),
        ]
        for index, level in enumerate(summary.levels)
    ]
    yield Table(["Level", "Quality %", "Jank %", "Cost ms", "Peak ms", "GPU at peak ms"], rows)
    if summary.switch_ms is not None:
        how = "the model's, with that level held throughout"
        if summary.no_prediction:
            how = "counted while stepping through the levels, changes included"
        yield f"A level's jank is {how}. {_on_changes(summary)}"
    yield from summary.findings
    captions = [f"Level {n}: {level.share:.0%} quality" for n, level in enumerate(summary.levels)]
    if pictures := [Picture(*pair) for pair in zip(captions, found.screenshots, strict=False)]:
        yield Gallery(pictures)


def _on_changes(summary: Summary) -> str:
    delay = summary.apply_after_frames
    when = {None: "how late it applies cannot be seen", 0: "it applies at once"}.get(
        delay, f"it applies {delay} frame{'s' if delay != 1 else ''} late"
    )
    text = (
        f"No level sheds {summary.fixed_ms:.1f} ms of a frame's cost. "
        f"A change of level costs {summary.switch_ms:.1f} ms, and {when}."
    )
    if summary.first_use_ms:
        text += f" The first use of a level costs {summary.first_use_ms:.0f} ms more."
    return text


def _slowest(summary: Summary, found: Profile) -> Iterator[Part]:
    frames = found.full_frames
    times_s = frames.times_ms / 1000
    series = [
        Series("interval", times_s, frames.interval_ms),
        Series("cost", times_s, frames.cost_ms),
    ]
    panel = Panel("Each frame of the first visit", "time, s", "ms", series, by_legend=True)
    yield Chart("frames", "The interval to the next frame, and the frame's own cost.", [panel])
    if not found.trace:
        yield "Only Chromium can be traced."
        return
    columns = ["At s", "Total ms", "Script", "Style, layout", "Paint", "GC", "Waiting", "Other"]
    yield Table([*columns, "Functions"], [_slow_row(frame) for frame in summary.slowest], remarks=1)
    yield (
        "These come from a visit of their own, which tracing slows. Waiting is on the compositor "
        f"or the GPU. Load {TRACE} in the Performance panel of DevTools to see the rest."
    )


def _slow_row(frame: SlowFrame) -> list[Entry]:
    parts_ms = (
        frame.total_ms,
        frame.script_ms,
        frame.layout_ms,
        frame.paint_ms,
        frame.gc_ms,
        frame.waiting_ms,
        frame.other_ms,
    )
    functions = [f"{f.name} ({f.file}:{f.line}) {f.ms:.1f} ms" for f in frame.functions]
    figures = [number(ms, ".1f") for ms in parts_ms]
    return [f"{frame.at_s:.2f}", *figures, "; ".join(functions) or NONE]


def _expectations(summary: Summary) -> Iterator[Part]:
    if summary.no_prediction:
        yield f"Nothing is predicted. {summary.no_prediction}"
    if summary.predictions:
        here, *elsewhere = summary.predictions
        rows = [[one.scheduler, *_figures(one)] for one in here.standings]
        yield Table(["Scheduler", *PREDICTED], rows, caption="Predicted on this machine")
        rows = [[there.device, there.best, *_figures(there.standings[0])] for there in elsewhere]
        yield Table(["Device", "Best", *PREDICTED], rows, labels=2, caption="Predicted elsewhere")
        for there in elsewhere:
            yield f"{there.device}: {there.verdict}. To confirm it: {there.confirm}"
        yield (
            f"Each is the mean of {REPS} simulated runs of {MODEL}, which `tempo simulate "
            "--workloads` takes. With --browser manual, open the link on the device itself."
        )
    if summary.check:
        rows = []
        for one in summary.check:
            scale = 100 if one.figure == "jank" else 1
            figures = (number(scale * value, ".1f") for value in (one.measured, one.modelled))
            rows.append([CHECKED[one.figure], *figures, "fits" if one.holds else "does not fit"])
        caption = "The model against a tour of the levels that it was not fitted on"
        yield Table(["Figure", "Measured", "Modelled", "Check"], rows, remarks=1, caption=caption)


def _figures(one: Standing) -> list[Entry]:
    quality, changes = percent(one.quality, 1), number(one.changes_per_min, ".0f")
    return [percent(one.loss), percent(one.jank, 1), quality, changes]


def _notes(summary: Summary, found: Profile) -> Iterator[str]:
    for text in found.page.console_errors:
        yield f"{summary.workload} logged an error: {text}"
    yield (
        f"A visit covers the first {summary.settings.duration_s:g} s. If the load has a longer "
        "cycle, give its length as --duration."
    )
    if summary.platform.in_software:
        yield IN_SOFTWARE
    if summary.predictions and summary.levels[0].gpu_peak_ms:
        yield "The GPU shows its cost only while it is behind, so the rest of its load is a guess."
    elif summary.predictions and summary.bound == "main":
        yield (
            "The GPU never fell behind, so its cost is unknown and the predictions leave it out. "
            "To see it, profile again with a larger --dpr."
        )
