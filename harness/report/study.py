"""The report on Part 1 and Part 2."""

from itertools import groupby

from harness.analysis.drift import Drift
from harness.analysis.summary import RunHealth, Summary
from harness.report.document import Document, Section, Table, percent
from harness.report.tables import comparison_table, jank_table, timing_table
from harness.study.records import Manifest


def study_document(summary: Summary) -> Document:
    intervals = "Means over runs, with 95% bootstrap intervals. Published: Haksung Lee, 2026."
    sections = [
        Section("Jank and quality", [jank_table(summary.cells), intervals]),
        Section("Frame times", [timing_table(summary.cells)]),
    ]
    if summary.shadow:
        rows = [
            [s.workload, s.scheduler, percent(s.precision, 1), percent(s.recall, 1)]
            for s in summary.shadow
        ]
        table = Table(["Workload", "Scheduler", "Precision %", "Recall %"], rows, labels=2)
        meaning = "How well reduce or degrade foretold a miss while another scheduler had control."
        sections.append(Section("Shadow scores", [table, meaning]))
    sections.append(provenance(summary.health, summary.manifest))
    if summary.drift:
        sections.append(drift_section(summary.drift))
    for (label, a, b), members in groupby(summary.comparisons, lambda c: (c.label, c.a, c.b)):
        comparisons = list(members)
        verdicts = [f"{c.workload}: {c.verdict}" for c in comparisons if c.go is not False]
        sections.append(
            Section(f"{label}: {a} minus {b}", [comparison_table(comparisons), *verdicts])
        )
    return Document("The study's runs", summary.verdict, sections, summary.notes)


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


def provenance(health: RunHealth, manifest: Manifest | None) -> Section:
    lines = [
        f"{health.good} good runs and {health.failed} that could not be made. Attempts set aside: "
        f"{health.failed_attempts} failed, {health.disturbed} disturbed."
    ]
    if manifest:
        settings, platform = manifest.settings, manifest.platform
        pacing = f"vsync at {health.refresh_hz:.1f} Hz" if health.refresh_hz else settings.pacing
        extras = [f"CPU throttled {settings.throttle:g} times"] * (settings.throttle > 1)
        extras += ["SGD steps in idle callbacks"] * (settings.cadence == "idle")
        extras += ["other work on the machine allowed"] * settings.allow_busy
        extras += [f"pretrained weights from {manifest.weights}"] * bool(manifest.weights)
        lines += [
            f"{platform.browser} on {platform.system}, {platform.cpu}, {platform.cores} cores.",
            f"Runs of {settings.duration_s:g} s; {'; '.join([pacing, *extras])}.",
            f"The harness added {health.harness_s or 0:.2f} s to a run (median). Replayed in "
            f"Python, {health.replay_mismatches} of the page's decisions came out differently.",
        ]
    return Section("Runs", lines)
