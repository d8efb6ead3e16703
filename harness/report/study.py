"""The sections of a report that only the study's runs have."""

from itertools import groupby

from harness.judge.statistics import SIGNIFICANCE, SMALLEST_EFFECT
from harness.report.document import Entry, Section, Table, number, percent
from harness.study.drift import Drift
from harness.study.question import StudyVerdict

STUDY_TERMS = (
    "b0 never sheds work, b1 sheds by moving averages, and the others are the network: learning "
    "from scratch (predictor), or pretrained. A cell is one scheduler on one workload."
)
TESTS = (
    "U and p are Mann and Whitney's test of jank, and d is Cohen's effect size. GO, the study's "
    f"word for a clear difference, takes p under {SIGNIFICANCE} and a d of at least "
    f"{SMALLEST_EFFECT} either way."
)


def comparison_sections(verdict: StudyVerdict) -> list[Section]:
    sections: list[Section] = []
    for (label, a, b), members in groupby(verdict.comparisons, lambda c: (c.label, c.a, c.b)):
        comparisons = list(members)
        rows: list[list[Entry]] = [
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
        if not sections:
            verdicts.append(TESTS)
        sections.append(Section(f"{label}: {a} minus {b}", [Table(columns, rows, 1, 1), *verdicts]))
    return sections


def shadow_section(verdict: StudyVerdict) -> Section:
    rows: list[list[Entry]] = [
        [s.workload, s.scheduler, percent(s.precision, 1), percent(s.recall, 1)]
        for s in verdict.shadow
    ]
    table = Table(["Workload", "Scheduler", "Precision %", "Recall %"], rows, labels=2)
    meaning = (
        "How well reduce or degrade foretold a miss while another scheduler had control. Precision "
        "is the share of its warnings that came true, and recall the share of misses it warned of."
    )
    return Section("Shadow scores", [table, meaning])


def drift_section(drift: Drift) -> Section:
    columns = ["Workload", "Part 1", "Part 2", "Band, points", "Outliers", "Verdict"]
    rows: list[list[Entry]] = [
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
    meaning = (
        "Whether the machine changed: B1's jank % / quality % in each part. An outlier is a run of "
        "Part 2 outside the band around Part 1's mean."
    )
    return Section(f"Drift gate: {drift.verdict}", [Table(columns, rows, remarks=1), meaning])
