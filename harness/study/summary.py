"""Everything that a report says about stored runs."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from harness.judge.cells import Cell, Shadow, cell_with_intervals, group, shadows
from harness.judge.comparisons import Comparison, at_quality, compare_pair, in_series
from harness.judge.contest import judge_pairs, what_to_ship
from harness.judge.gate import GateCheck, gate_in_words, judge_gate, overall
from harness.records.results import Results
from harness.records.runs import Manifest, Plan, Run, Settings
from harness.study import STUDY_WORKLOADS
from harness.study.drift import Drift, drift_gate
from harness.study.plans import STUDY_DURATION_S, STUDY_REPS, STUDY_SCHEDULERS
from harness.study.plans import study_specs as planned
from harness.study.published import PUBLISHED_JANK

MOST_FAILED = 0.05
# Label, a, b, and the part or parts that their runs come from.
COMPARISONS = (
    ("Part 1", "predictor", "b1", {"part1"}),
    ("Part 1", "predictor", "b0", {"part1"}),
    ("Part 2 (a)", "predictor", "pretrained-online", {"part1", "part2"}),
    ("Part 2 (b)", "pretrained-online", "pretrained-frozen", {"part2"}),
    ("Part 2 (c)", "b1", "pretrained-frozen", {"part1", "part2"}),
)


@dataclass(frozen=True)
class RunHealth:
    """Counts of runs, and medians over the good ones."""

    good: int
    failed: int
    failed_attempts: int
    disturbed: int
    replay_mismatches: int
    harness_s: float | None
    refresh_hz: float | None


@dataclass(frozen=True)
class Summary:
    verdict: str
    notes: list[str]
    cells: list[Cell]
    comparisons: list[Comparison]
    health: RunHealth
    manifest: Manifest | None
    shadow: list[Shadow] = field(default_factory=list)
    drift: Drift | None = None
    checks: list[GateCheck] = field(default_factory=list)
    gate: str | None = None
    no_verdict: str | None = None


def run_health(results: Results) -> RunHealth:
    def median(name: str) -> float | None:
        found = [value for run in results.runs if (value := getattr(run, name)) is not None]
        return float(np.median(found)) if found else None

    setbacks = Counter(run.status for run in results.setbacks)
    return RunHealth(
        len(results.runs),
        len(results.failed_specs()),
        setbacks["failed"],
        setbacks["disturbed"],
        sum(run.replay_mismatches or 0 for run in results.runs),
        median("harness_s"),
        median("refresh_hz"),
    )


def too_many_failures(health: RunHealth) -> str | None:
    total = health.good + health.failed
    if health.failed > MOST_FAILED * total:
        return f"{health.failed} of {total} runs failed, which is over {MOST_FAILED:.0%}"
    return None


def comparable_runs(results: Results) -> list[Run]:
    """In the study's order, and after a drift STOP, without Part 2's B1 runs."""
    drift = drift_gate(results.runs)
    apart = ("part2", "b1") if drift and drift.verdict == "STOP" else None
    runs = [run for run in results.runs if (run.spec.part, run.spec.scheduler) != apart]
    return sorted(runs, key=lambda run: _position(run.spec.workload, run.spec.scheduler))


def summarise(results: Results) -> Summary:
    manifest = results.manifest
    if not (manifest and (manifest.gate or manifest.contest)):
        return _summarise_study(results)
    health = run_health(results)
    cells = [cell_with_intervals(runs) for runs in group(comparable_runs(results)).values()]
    summary = Summary("", [], cells, [], health, manifest, no_verdict=too_many_failures(health))
    if summary.no_verdict:
        return replace(summary, verdict=f"No verdict: {summary.no_verdict}.")
    if manifest.gate:
        checks = judge_gate(results.runs, manifest.gate)
        return replace(summary, verdict=gate_in_words(checks), checks=checks, gate=overall(checks))
    assert manifest.contest
    comparisons = judge_pairs(results.runs, manifest.contest)
    verdict = what_to_ship(results.runs, comparisons, manifest.contest)
    return replace(summary, verdict=verdict, comparisons=comparisons)


def _summarise_study(results: Results) -> Summary:
    health = run_health(results)
    drift = drift_gate(results.runs)
    stopped = drift is not None and drift.verdict == "STOP"
    runs = comparable_runs(results)
    no_verdict = too_many_failures(health)
    comparisons = []
    for label, a, b, parts in COMPARISONS:
        if not (stopped and len(parts) > 1):
            within = [run for run in runs if run.spec.part in parts]
            comparisons += compare_pair(within, a, b, label, no_verdict)
    return Summary(
        _verdict(comparisons),
        _notes(results, stopped),
        [
            replace(cell_with_intervals(members), published_jank=PUBLISHED_JANK.get(key))
            for key, members in group(runs).items()
        ],
        comparisons,
        health,
        results.manifest,
        shadows(runs),
        drift,
        no_verdict=no_verdict,
    )


def _position(workload: str, scheduler: str) -> tuple[int, str, int, str]:
    return (
        (*STUDY_WORKLOADS, workload).index(workload),
        workload,
        (*STUDY_SCHEDULERS, scheduler).index(scheduler),
        scheduler,
    )


def _verdict(comparisons: list[Comparison]) -> str:
    """Who won each contest between B1 and a network, or else between the networks."""
    judged = [c for c in comparisons if c.go is not None]
    if not judged:
        return comparisons[0].verdict if comparisons else "No verdict: there is nothing to compare."
    contests: dict[tuple[str, str], dict[str | None, list[Comparison]]] = {}
    for c in [c for c in judged if "b1" in (c.a, c.b)] or judged:
        contests.setdefault((c.a, c.b), {}).setdefault(c.winner, []).append(c)
    sentences = []
    for (a, b), outcomes in contests.items():
        clauses = [_wins(winner, won) for winner, won in outcomes.items() if winner]
        summary = "; ".join(clauses) or "no clear difference in jank"
        sentences.append(f"Between {a} and {b}: {summary}.")
    return " ".join(sentences)


def _wins(winner: str, won: list[Comparison]) -> str:
    text = f"{winner} has less jank on {in_series(c.workload for c in won)}"
    gains = [gain for c in won if (gain := c.quality_gain_pp(winner)) is not None]
    return f"{text}, {at_quality(float(np.mean(gains)))}" if gains else text


def _notes(results: Results, stopped: bool) -> list[str]:
    notes = []
    if manifest := results.manifest:
        full = Plan(list(STUDY_WORKLOADS), STUDY_REPS)
        if manifest.settings != Settings() or any(p != full for p in manifest.plans.values()):
            reps = max(plan.reps for plan in manifest.plans.values())
            notes.append(
                f"This is not the full protocol ({STUDY_REPS} runs of {STUDY_DURATION_S:g} s per "
                f"cell, on four workloads, with default settings): it has {reps} runs of "
                f"{manifest.settings.duration_s:g} s."
            )
        done = {run.spec for run in results.runs}
        for part, plan in manifest.plans.items():
            if missing := len(set(planned(part, plan)) - done):
                notes.append(f"{missing} runs of {part} are still to do; run `{part}` again.")
    else:
        notes.append("These are the study's records. They hold no quality figures.")
    if {run.spec.part for run in results.runs} == {"part2"}:
        notes.append(
            "There is no Part 1 here, so no drift gate, no comparison (a) of scratch with "
            "pretrained, and too few B1 runs for comparison (c)."
        )
    if stopped:
        notes.append(
            "The drift gate says STOP: the machine changed between the parts. Comparisons (a) "
            "and (c) are withheld, and the B1 rows show Part 1 alone."
        )
    return notes
