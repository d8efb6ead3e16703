"""The study's question: its planned runs, and its comparisons of the network with the rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.judge.cells import group
from harness.judge.comparisons import Comparison, at_quality, compare_pair, in_series
from harness.judge.notes import page_notes
from harness.judge.question import Verdict, run_health
from harness.records.manifest import Settings
from harness.records.results import Results
from harness.records.runs import Run, RunSpec
from harness.records.terms import Plan, StudyTerms
from harness.study import STUDY_WORKLOADS
from harness.study.bootstrap import bootstrapped_cell
from harness.study.drift import Drift, drift_gate
from harness.study.plans import STUDY_DURATION_S, STUDY_REPS, STUDY_SCHEDULERS, study_specs
from harness.study.published import PUBLISHED_JANK
from harness.study.shadows import Shadow, shadows

DRIFTED = "the drift gate says STOP, so the machine changed between the parts"
# Label, a, b, and the part or parts that their runs come from.
COMPARISONS = (
    ("Part 1", "predictor", "b1", {"part1"}),
    ("Part 1", "predictor", "b0", {"part1"}),
    ("Part 2 (a)", "predictor", "pretrained-online", {"part1", "part2"}),
    ("Part 2 (b)", "pretrained-online", "pretrained-frozen", {"part2"}),
    ("Part 2 (c)", "b1", "pretrained-frozen", {"part1", "part2"}),
)


@dataclass(frozen=True)
class StudyVerdict(Verdict):
    shadow: list[Shadow]
    drift: Drift | None


@dataclass(frozen=True)
class Study:
    terms: StudyTerms

    def batches(self, runs: Sequence[Run], machines: int) -> Iterator[list[RunSpec]]:
        for part, plan in self.terms.plans.items():
            yield study_specs(part, plan)

    def scored(self, results: Results) -> list[Run]:
        """In the study's order, and after a drift STOP, without Part 2's B1 runs."""
        apart = ("part2", "b1") if _has_drifted(results) else None
        runs = [run for run in results.runs if (run.spec.part, run.spec.scheduler) != apart]
        return sorted(runs, key=lambda run: _position(*run.spec.arm))

    def verdict(self, results: Results) -> StudyVerdict:
        health, runs, stopped = run_health(results), self.scored(results), _has_drifted(results)
        comparisons = []
        for label, a, b, parts in COMPARISONS:
            if not (stopped and len(parts) > 1):
                within = [run for run in runs if run.spec.part in parts]
                comparisons += compare_pair(within, a, b, label, health.no_verdict())
        cells = [
            replace(bootstrapped_cell(members), published_jank=PUBLISHED_JANK.get(arm))
            for arm, members in group(runs).items()
        ]
        return StudyVerdict(
            verdict=_in_words(comparisons),
            notes=_notes(results, self.terms, stopped) + page_notes(runs, results.manifest),
            cells=cells,
            comparisons=comparisons,
            health=health,
            manifest=results.manifest,
            no_verdict=health.no_verdict(),
            shadow=shadows(runs),
            drift=drift_gate(results.runs),
        )


def across_a_drift(results: Results, runs: Sequence[Run]) -> str | None:
    """The reason not to compare these runs, if they are from parts that have drifted apart."""
    return DRIFTED if len({run.spec.part for run in runs}) > 1 and _has_drifted(results) else None


def _has_drifted(results: Results) -> bool:
    drift = drift_gate(results.runs)
    return drift is not None and drift.verdict == "STOP"


def _position(workload: str, scheduler: str) -> tuple[int, str, int, str]:
    return (
        (*STUDY_WORKLOADS, workload).index(workload),
        workload,
        (*STUDY_SCHEDULERS, scheduler).index(scheduler),
        scheduler,
    )


def _in_words(comparisons: list[Comparison]) -> str:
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
    margins = in_series(f"{abs(c.jank_diff_pp):.2f}" for c in won)
    text = f"{winner} has less jank on {in_series(c.workload for c in won)}, by {margins} points"
    gains = [gain for c in won if (gain := c.quality_gain_pp(winner)) is not None]
    if not gains:
        return text
    return f"{text}, {at_quality(float(np.mean(gains)))}{' on average' if len(gains) > 1 else ''}"


def _notes(results: Results, terms: StudyTerms, stopped: bool) -> list[str]:
    notes = []
    if manifest := results.manifest:
        full = Plan(list(STUDY_WORKLOADS), STUDY_REPS)
        if manifest.settings != Settings() or any(p != full for p in terms.plans.values()):
            reps = max(plan.reps for plan in terms.plans.values())
            notes.append(
                f"This is not the full protocol ({STUDY_REPS} runs of {STUDY_DURATION_S:g} s per "
                f"cell, on four workloads, with default settings): it has {reps} runs of "
                f"{manifest.settings.duration_s:g} s."
            )
        done = {run.spec for run in results.runs}
        for part, plan in terms.plans.items():
            if missing := len(set(study_specs(part, plan)) - done):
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
