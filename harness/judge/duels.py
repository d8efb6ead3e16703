"""Two schedulers on one workload, block by block, judged by the loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from harness.core.frame import Array
from harness.core.score import loss
from harness.judge.cells import qualities, switches_per_min, values
from harness.judge.comparisons import Comparison, compare_runs
from harness.judge.intervals import Interval, running_interval
from harness.records.runs import Run
from harness.records.terms import ContestTerms

Outcome = Literal["better", "worse", "equivalent", "trade-off", "inconclusive"]
RELATIONS: dict[Outcome, str] = {
    "better": "is better than",
    "worse": "is worse than",
    "equivalent": "matches",
    "trade-off": "is a trade-off against",
    "inconclusive": "is not yet told apart from",
}


@dataclass(frozen=True, kw_only=True)
class Duel(Comparison):
    """Here `winner` had the lower loss."""

    blocks: int
    switches_diff_per_min: float
    loss_diff_pp: float
    loss_diff_ci_pp: Interval | None
    outcome: Outcome

    @property
    def loser(self) -> str | None:
        return self.rival(self.winner) if self.winner else None

    def rival(self, name: str) -> str:
        return self.b if name == self.a else self.a


def losses(runs: Sequence[Run], quality_weight: float) -> Array:
    figures: list[Any] = [values(runs, "jank"), values(runs, "flicker"), qualities(runs)]
    jank, flicker, quality = figures
    return np.asarray(loss(jank, flicker, quality, quality_weight))


def duel(a: list[Run], b: list[Run], terms: ContestTerms, error_rate: float) -> Duel:
    """The runs are in step."""
    one_frame_pp = 100 / float(values(a + b, "frames").mean())
    jank_pp = 100 * (values(a, "jank") - values(b, "jank"))
    quality_pp = 100 * (qualities(a) - qualities(b))
    loss_pp = 100 * (losses(a, terms.quality_weight) - losses(b, terms.quality_weight))
    jank_ci, quality_ci, loss_ci = (
        running_interval(each, error_rate, one_frame_pp) for each in (jank_pp, quality_pp, loss_pp)
    )
    outcome: Outcome = "inconclusive"
    if loss_ci and jank_ci and quality_ci:
        outcome = _outcome(loss_ci, jank_ci, quality_ci, terms)
    plain = compare_runs(a, b)
    sequential: dict[str, Any] = {
        "jank_diff_ci_pp": jank_ci,
        "quality_diff_ci_pp": None if plain.quality_diff_pp is None else quality_ci,
        "go": None,
        "winner": {"better": plain.a, "worse": plain.b}.get(outcome),
        "verdict": f"{plain.a} {RELATIONS[outcome]} {plain.b}.",
    }
    return Duel(
        **(vars(plain) | sequential),
        blocks=len(a),
        switches_diff_per_min=float((switches_per_min(a) - switches_per_min(b)).mean()),
        loss_diff_pp=float(loss_pp.mean()),
        loss_diff_ci_pp=loss_ci,
        outcome=outcome,
    )


def _outcome(lost: Interval, jank: Interval, quality: Interval, terms: ContestTerms) -> Outcome:
    if not _within(lost, terms.margin_pp):
        return "better" if lost[1] < 0 else "worse" if lost[0] > 0 else "inconclusive"
    margins = (jank, terms.margin_pp), (quality, terms.quality_margin_pp)
    apart = [interval for interval, margin in margins if not _within(interval, margin)]
    if not apart:
        return "equivalent"
    return "trade-off" if any(low > 0 or high < 0 for low, high in apart) else "inconclusive"


def _within(interval: Interval, margin: float) -> bool:
    return -margin < interval[0] and interval[1] < margin
