"""Judges `gate`: limits on a candidate, and its distance from a base measured beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from harness.core.frame import Array
from harness.judge.cells import group
from harness.judge.contest import one_frame_pp, paired, points
from harness.judge.sequential import ERROR_RATE, running_interval
from harness.judge.statistics import Interval
from harness.records.runs import Arm, Gate, Run

Verdict = Literal["pass", "fail", "inconclusive"]


@dataclass(frozen=True)
class GateCheck:
    """Figures are in percentage points."""

    name: str
    bound: Literal["at most", "at least"]
    limit_pp: float
    value_pp: float | None
    ci_pp: Interval | None
    verdict: Verdict


def judge_gate(runs: Sequence[Run], gate: Gate) -> list[GateCheck]:
    """A check passes or fails only once its whole interval is on one side of its limit."""
    cells = group(runs)
    own = cells.get(gate.candidate, [])
    limits: list[tuple[str, Literal["at most", "at least"], float, Array]] = []
    if gate.max_jank is not None:
        limits.append(("jank", "at most", 100 * gate.max_jank, points(own, "jank")))
    if gate.min_quality is not None:
        limits.append(("quality", "at least", 100 * gate.min_quality, points(own, "quality")))
    if gate.base:
        new, old = paired(own, cells.get(gate.base, []))
        jank, quality = (points(new, name) - points(old, name) for name in ("jank", "quality"))
        limits.append(("change in jank", "at most", gate.margin_pp, jank))
        limits.append(("change in quality", "at least", -gate.quality_margin_pp, quality))
    checks = []
    for name, bound, limit, found in limits:
        interval = running_interval(found, ERROR_RATE / len(limits), one_frame_pp(own))
        verdict: Verdict = "inconclusive"
        if interval and not interval[0] <= limit <= interval[1]:
            verdict = "pass" if (interval[1] < limit) == (bound == "at most") else "fail"
        mean = float(found.mean()) if len(found) else None
        checks.append(GateCheck(name, bound, limit, mean, interval, verdict))
    return checks


def overall(checks: Sequence[GateCheck]) -> Verdict:
    verdicts = {check.verdict for check in checks}
    return "fail" if "fail" in verdicts else "pass" if verdicts == {"pass"} else "inconclusive"


def undecided_arms(runs: Sequence[Run], gate: Gate) -> list[Arm]:
    return gate.arms if overall(judge_gate(runs, gate)) == "inconclusive" else []


def gate_in_words(checks: Sequence[GateCheck]) -> str:
    verdict = overall(checks)
    reasons = [
        f"{c.name} is {c.value_pp:.2f} points and must be {c.bound} {c.limit_pp:g}"
        for c in checks
        if c.verdict == verdict and c.value_pp is not None
    ]
    opening = {"pass": "passes", "fail": "fails", "inconclusive": "is inconclusive"}[verdict]
    return f"The gate {opening}: {'; '.join(reasons) or 'there are no runs yet'}."
