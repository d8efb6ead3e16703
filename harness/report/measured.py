"""The report on a result folder: the study's parts, a comparison, or a gate."""

from itertools import groupby

from harness.records.results import Results
from harness.records.runs import Manifest
from harness.report.charts import differences, frame_sections, trade_off
from harness.report.document import Document, Section, Table, number, percent
from harness.report.tables import jank_table, timing_table
from harness.study.drift import Drift
from harness.study.summary import RunHealth, Summary, comparable_runs


def measured_document(summary: Summary, results: Results) -> Document:
    runs, manifest = comparable_runs(results), summary.manifest
    intervals = "Means over runs, with 95% bootstrap intervals."
    if any(cell.published_jank is not None for cell in summary.cells):
        intervals += " The published figures are Haksung Lee's (2026)."
    sections = [
        Section("Jank and quality", [trade_off(runs), jank_table(summary.cells), intervals])
    ]
    if (chart := differences(summary.comparisons)).panels:
        sections.append(Section("Differences", [chart]))
    if manifest and manifest.gate:
        title, tests = "Gate", [_gate_section(summary)]
    elif manifest and manifest.contest:
        title, tests = "Which scheduler to ship", [_contest_section(summary)]
    else:
        title, tests = "The study's runs", _study_sections(summary)
    sections += [*tests, Section("Frame times", [timing_table(summary.cells)])]
    sections += frame_sections(results, runs)
    if summary.shadow:
        sections.append(_shadow_section(summary))
    if summary.drift:
        sections.append(drift_section(summary.drift))
    sections.append(_provenance(summary.health, manifest))
    return Document(title, summary.verdict, sections, summary.notes)


def _study_sections(summary: Summary) -> list[Section]:
    sections = []
    for (label, a, b), members in groupby(summary.comparisons, lambda c: (c.label, c.a, c.b)):
        comparisons = list(members)
        rows = [
            [
                c.workload,
                number(c.jank_diff_pp, "+.2f", c.jank_diff_ci_pp),
                number(c.quality_diff_pp, "+.1f", c.quality_diff_ci_pp),
                number(c.u, "g"),
                number(c.p, ".3g"),
                number(c.d, ".2f"),
                {True: f"GO: {c.winner} wins", False: "NO-GO", None: "no verdict"}[c.go],
            ]
            for c in comparisons
        ]
        columns = ["Workload", "Jank, points", "Quality, points", "U", "p", "d", "Gate"]
        verdicts = [f"{c.workload}: {c.verdict}" for c in comparisons if c.go is not False]
        sections.append(Section(f"{label}: {a} minus {b}", [Table(columns, rows, 1, 1), *verdicts]))
    return sections


def _contest_section(summary: Summary) -> Section:
    assert summary.manifest and summary.manifest.contest
    rows = [
        [
            c.workload,
            c.a,
            c.b,
            str(c.blocks),
            number(c.jank_diff_pp, "+.1f", c.jank_diff_ci_pp),
            number(c.quality_diff_pp, "+.1f", c.quality_diff_ci_pp),
            number(c.loss_diff_pp, "+.1f", c.loss_diff_ci_pp),
            str(c.outcome),
        ]
        for c in summary.comparisons
    ]
    table = Table(["Workload", "A", "B", "Blocks", "Jank", "Quality", "Loss", "A is"], rows, 3, 1)
    meaning = (
        f"A minus B, in points. The loss is jank minus {summary.manifest.contest.quality_weight:g} "
        "times quality, and it decides. Its intervals hold jointly at 95%, at every look."
    )
    return Section("Comparisons", [table, meaning])


def _gate_section(summary: Summary) -> Section:
    rows = [
        [c.name, number(c.value_pp, ".2f", c.ci_pp), f"{c.bound} {c.limit_pp:g}", c.verdict]
        for c in summary.checks
    ]
    return Section("Checks", [Table(["Check", "Found, points", "Limit", "Verdict"], rows, 1, 2)])


def _shadow_section(summary: Summary) -> Section:
    rows = [
        [s.workload, s.scheduler, percent(s.precision, 1), percent(s.recall, 1)]
        for s in summary.shadow
    ]
    table = Table(["Workload", "Scheduler", "Precision %", "Recall %"], rows, labels=2)
    meaning = "How well reduce or degrade foretold a miss while another scheduler had control."
    return Section("Shadow scores", [table, meaning])


def drift_section(drift: Drift) -> Section:
    columns = ["Workload", "Part 1", "Part 2", "Band, points", "Outliers", "Verdict"]
    rows = [
        [
            row.workload,
            f"{percent(row.part1_jank)} / {percent(row.part1_quality, 1)}",
            f"{percent(row.part2_jank)} / {percent(row.part2_quality, 1)}",
            f"±{percent(row.band)}",
            str(row.outliers),
            row.verdict,
        ]
        for row in drift.workloads
    ]
    meaning = "B1's jank % / quality % in each part."
    return Section(f"Drift gate: {drift.verdict}", [Table(columns, rows, remarks=1), meaning])


def _provenance(health: RunHealth, manifest: Manifest | None) -> Section:
    lines = [
        f"{health.good} good runs and {health.failed} that could not be made. Attempts set aside: "
        f"{health.failed_attempts} failed, {health.disturbed} disturbed."
    ]
    if manifest:
        settings, platform = manifest.settings, manifest.platform
        machine = f", {platform.cpu}, {platform.cores} cores" if platform.cores else ""
        pacing = f"vsync at {health.refresh_hz:.1f} Hz" if health.refresh_hz else settings.pacing
        extras = [f"CPU throttled {settings.throttle:g} times"] * (settings.throttle > 1)
        extras += ["SGD steps in idle callbacks"] * (settings.cadence == "idle")
        extras += ["other work on the machine allowed"] * settings.allow_busy
        extras += [f"pretrained weights from {manifest.weights}"] * bool(manifest.weights)
        lines += [
            f"{platform.browser} on {platform.system}{machine}.",
            f"Runs of {settings.duration_s:g} s; {'; '.join([pacing, *extras])}.",
            f"The harness added {health.harness_s or 0:.2f} s to a run (median). Replayed in "
            f"Python, {health.replay_mismatches} of the page's decisions came out differently.",
        ]
        sizes = [f"{name} at size {size:g}" for name, size in manifest.sizes.items()]
        hashes = [f"{name} {value[:8]}" for name, value in manifest.code.items()]
        lines.append(f"Code: {', '.join(hashes + sizes)}.")
    return Section("Run health and provenance", lines)
