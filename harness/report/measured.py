"""The report on a result folder: the study's parts, a comparison, or a gate."""

from collections.abc import Sequence

from harness.judge.contest import ContestVerdict
from harness.judge.gate import COST, GateVerdict
from harness.judge.question import RunHealth, Verdict
from harness.records.manifest import Manifest, Settings
from harness.records.results import Results
from harness.records.runs import Run
from harness.records.terms import GateTerms, StudyTerms
from harness.report.charts import differences, trade_off
from harness.report.document import Document, Entry, Gallery, Part, Picture, Section, Table, number
from harness.report.frames import frame_sections
from harness.report.opening import contest_margin, gate_margin, terms_line
from harness.report.published import published_sections, published_summary
from harness.report.study import STUDY_TERMS, comparison_sections, drift_section, shadow_section
from harness.report.tables import TIMINGS, TYPICAL, jank_table, timing_table
from harness.study.question import StudyVerdict

BOOTSTRAP = (
    "Means over runs, with the study's percentile bootstrap intervals. They are nominally 95%, and "
    "cover less on a few runs. The published figures are Haksung Lee's (2026)."
)


def measured_document(verdict: Verdict, results: Results, runs: Sequence[Run]) -> Document:
    """`runs` are those behind the verdict's cells."""
    intervals, terms = TYPICAL, terms_line(verdict.manifest)
    opening, findings, appendix = [], [], []
    match verdict:
        case GateVerdict():
            title, margin = "Gate", gate_margin(verdict)
            opening = _gate_sections(verdict, results)
        case ContestVerdict():
            title, margin = "Which scheduler to ship", contest_margin(verdict, runs)
            findings = _contest_sections(verdict)
        case StudyVerdict():
            title, margin = "The study's runs", published_summary(verdict)
            opening, findings = published_sections(verdict), comparison_sections(verdict)
            intervals, terms = BOOTSTRAP, f"{terms} {STUDY_TERMS}"
            if verdict.shadow:
                appendix.append(shadow_section(verdict))
            if verdict.drift:
                appendix.append(drift_section(verdict.drift))
    sections = opening
    if runs:
        parts: list[Part] = [trade_off(runs), jank_table(verdict.cells), intervals]
        sections.append(Section("Jank and quality", parts))
    if (chart := differences(verdict.comparisons)).panels:
        sections.append(Section("Differences", [chart]))
    sections += [*findings, Section("Frame times", [timing_table(verdict.cells), TIMINGS])]
    of_frames, notes = frame_sections(results, runs)
    sections += [*of_frames, *appendix, _provenance(verdict.health, verdict.manifest)]
    return Document(title, verdict.verdict, sections, verdict.notes + notes, margin, terms)


def _contest_sections(verdict: ContestVerdict) -> list[Section]:
    if not verdict.comparisons:
        return []
    rows: list[list[Entry]] = [
        [
            c.workload,
            c.a,
            c.b,
            str(c.blocks),
            number(c.jank_diff_pp, "+.1f", c.jank_diff_ci_pp),
            number(c.quality_diff_pp, "+.1f", c.quality_diff_ci_pp),
            number(c.switches_diff_per_min, "+.0f"),
            number(c.loss_diff_pp, "+.1f", c.loss_diff_ci_pp),
            c.outcome,
        ]
        for c in verdict.comparisons
    ]
    columns = ["Workload", "A", "B", "Blocks", "Jank", "Quality", "Changes/min", "Loss", "A is"]
    meaning = (
        "A minus B, in points, over the blocks that both ran; a block is one run of each. The loss "
        "decides. Its intervals hold jointly at 95%, at every look, for the typical block."
    )
    return [Section("Comparisons", [Table(columns, rows, 3, 1), meaning])]


def _gate_sections(verdict: GateVerdict, results: Results) -> list[Section]:
    assert verdict.manifest and isinstance(verdict.manifest.terms, GateTerms)
    terms = verdict.manifest.terms
    rows: list[list[Entry]] = [
        [
            c.name,
            str(c.n),
            number(c.value, ".2f", c.ci),
            f"{c.bound} {c.limit:g}{c.unit}",
            c.verdict,
        ]
        for c in verdict.checks
    ]
    meaning = (
        "The mean over runs, with bounds on the median run. A check is decided once the mean and "
        "a bound are on the same side of its limit. As a claim about the median run, a pass or a "
        "failure is wrong at most 5% of the time."
    )
    if any(check.name == COST for check in verdict.checks):
        meaning += " Beside the cost, the changes in jank and quality pass on their means alone."
    table = Table(["Check", "Runs", "Found", "Limit", "Verdict"], rows, 1, 2)
    sections = [Section("Checks", [table, meaning])]
    roles = dict(zip((arm.workload for arm in terms.arms), ("This version", "Base"), strict=False))
    pictures = [
        Picture(f"{role}: {workload}" if len(roles) > 1 else workload, jpeg)
        for workload, role in roles.items()
        if (jpeg := results.screenshot(workload))
    ]
    if pictures:
        sections.append(Section("What was drawn", [Gallery(pictures)]))
    return sections


def _provenance(health: RunHealth, manifest: Manifest | None) -> Section:
    lines = [
        f"{health.good} good runs and {health.failed} that could not be made. Attempts set aside: "
        f"{health.failed_attempts} failed, {health.disturbed} disturbed."
    ]
    if manifest:
        settings, platform = manifest.settings, manifest.platform
        machine = f", {platform.cpu}, {platform.cores} cores" if platform.cores else ""
        renderer = f" Renderer: {platform.renderer}." if platform.renderer else ""
        pacing = f"vsync at {health.refresh_hz:.1f} Hz" if health.refresh_hz else settings.pacing
        conditions = [pacing, *_conditions(settings)]
        if isinstance(manifest.terms, StudyTerms) and manifest.terms.weights:
            conditions.append(f"pretrained weights from {manifest.terms.weights}")
        lines += [
            f"{platform.browser} on {platform.system}{machine}.{renderer}",
            f"Runs of {settings.duration_s:g} s; {'; '.join(conditions)}.",
            f"The harness added {health.harness_s or 0:.2f} s to a run (median). Replayed in "
            f"Python, {health.replay_mismatches} of the page's decisions came out differently.",
        ]
        code = [f"{name} {value[:8]}" for name, value in manifest.code.items()]
        code += [f"files fetched of {name}: {len(files)}" for name, files in manifest.files.items()]
        code += [f"{name} at size {size:g}" for name, size in manifest.sizes.items()]
        lines.append(f"Code: {', '.join(code)}.")
    return Section("Run health and provenance", lines)


def _conditions(settings: Settings) -> list[str]:
    width, height = settings.viewport or (0, 0)
    applies = {
        f"as a {settings.device}": settings.device,
        f"viewport {width}x{height}": settings.viewport,
        f"pixel ratio {settings.dpr}": settings.dpr,
        "headed": settings.headed,
        f"steered by {settings.script}": settings.script,
        f"CPU throttled {settings.throttle:g} times": settings.throttle > 1,
        "SGD steps in idle callbacks": settings.cadence == "idle",
        "other work on the machine allowed": settings.allow_busy,
    }
    return [text for text, is_so in applies.items() if is_so]
