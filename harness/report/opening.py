"""What stands under the verdict on measured runs: its margin, and its terms."""

from collections.abc import Sequence

from harness.judge.cells import group
from harness.judge.contest import ContestVerdict, mean_losses
from harness.judge.duels import Duel
from harness.judge.gate import GateVerdict
from harness.records.manifest import Manifest
from harness.records.runs import Run
from harness.records.terms import ContestTerms, GateTerms
from harness.report.document import number


def _loss_line(manifest: Manifest, quality_weight: float) -> str:
    has_flicker = manifest.version > 1 and manifest.settings.pacing == "vsync"
    flicker = ", plus a missed vsync for each visible change of level," if has_flicker else ""
    return f"The loss is jank{flicker} minus {quality_weight:g} times quality; less is better."


def terms_line(manifest: Manifest | None) -> str:
    on_vsync = manifest is not None and manifest.settings.pacing == "vsync"
    missed = (
        "the display's refreshes that got no new frame" if on_vsync else "frames that were late"
    )
    text = (
        f"Jank is the share of {missed}; quality is the mean share of full detail that was drawn; "
        "a level is one step of detail; a point is a percentage point; [a, b] is an interval."
    )
    if manifest and isinstance(manifest.terms, ContestTerms):
        return f"{text} {_loss_line(manifest, manifest.terms.quality_weight)}"
    if manifest and isinstance(manifest.terms, GateTerms) and manifest.terms.base:
        return f"{text} Changes are from the base; the cost is a frame's time at full quality."
    return text


def contest_margin(verdict: ContestVerdict, runs: Sequence[Run]) -> str:
    """On each workload, the closest contest of the scheduler with the least loss."""
    assert verdict.manifest and isinstance(verdict.manifest.terms, ContestTerms)
    terms, cells, sentences = verdict.manifest.terms, group(runs), []
    for workload in dict.fromkeys(duel.workload for duel in verdict.comparisons):
        rivals = {arm.scheduler: its for arm, its in cells.items() if arm.workload == workload}
        losses = mean_losses(rivals, terms.quality_weight)
        leader = min(losses, key=losses.__getitem__)
        own = [d for d in verdict.comparisons if d.workload == workload and leader in (d.a, d.b)]
        if own:
            closest = min(own, key=lambda duel: _lead(duel, leader)[0])
            lead_pp, interval = _lead(closest, leader)
            place = f"on {workload}, " if len(verdict.ship) > 1 else ""
            sentences.append(
                f"{place}{leader} is {number(lead_pp, '.2f', interval)} points of loss ahead of "
                f"{closest.rival(leader)}"
            )
    if not sentences:
        return ""
    return (
        f"The margin: {'; '.join(sentences)}. An interval within "
        f"±{terms.margin_pp:g} counts as no difference in loss."
    )


def _lead(duel: Duel, name: str) -> tuple[float, tuple[float, float] | None]:
    interval = duel.loss_diff_ci_pp
    if name == duel.b:
        return duel.loss_diff_pp, interval
    return -duel.loss_diff_pp, interval and (-interval[1], -interval[0])


def gate_margin(verdict: GateVerdict) -> str:
    clauses = []
    for check in verdict.checks:
        if check.value is not None:
            room = (check.limit - check.value) * (1 if check.bound == "at most" else -1)
            unit = " points" if check.unit == "%" else check.unit
            side = "inside" if room >= 0 else "beyond"
            doubt = " so far, in too few runs to be sure" if check.verdict == "inconclusive" else ""
            clauses.append(f"{check.name} is {abs(room):.2f}{unit} {side} its limit{doubt}")
    return f"The margin: {'; '.join(clauses)}." if clauses else ""
