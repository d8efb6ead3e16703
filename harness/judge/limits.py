"""One limit of a gate, held against the median run."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from harness.core.frame import Array
from harness.judge.intervals import ERROR_RATE, median_at_most

Bound = Literal["at most", "at least"]
Finding = Literal["pass", "fail", "inconclusive"]

BACKSTOP_BLOCKS = 3


class Limit(NamedTuple):
    """`found` has a value for each run or block so far.

    A `backstop` stands behind a check that decides sooner. It can fail a gate, but passes on its
    pooled runs alone, with no error rate.
    """

    name: str
    bound: Bound
    limit: float
    unit: str
    found: Array
    backstop: bool = False


@dataclass(frozen=True)
class Check:
    """`value` pools the runs, and `ci` bounds their median; an end is None until it is known."""

    name: str
    bound: Bound
    limit: float
    unit: str
    n: int
    value: float | None
    ci: tuple[float | None, float | None]
    verdict: Finding


def check(limit: Limit, among: int) -> Check:
    """A few clean runs cannot bound a mean, so the claim is about the median run.

    The pooled runs must agree with it. A gate passes only if all its checks do, so each may use the
    whole error rate to pass; any one fails it, so they share the rate to fail.
    """
    sign = 1 if limit.bound == "at most" else -1
    excess = sign * (limit.found - limit.limit)
    at_worst = median_at_most(excess, ERROR_RATE)
    at_best = -median_at_most(-excess, ERROR_RATE / among)
    verdict: Finding = "inconclusive"
    is_bounded = len(excess) >= BACKSTOP_BLOCKS if limit.backstop else at_worst <= 0
    if is_bounded and excess.mean() <= 0:
        verdict = "pass"
    elif at_best > 0 and excess.mean() > 0:
        verdict = "fail"
    ends = sorted(limit.limit + sign * end for end in (at_best, at_worst))
    low, high = (end if math.isfinite(end) else None for end in ends)
    value = float(limit.found.mean()) if len(excess) else None
    return Check(
        limit.name, limit.bound, limit.limit, limit.unit, len(excess), value, (low, high), verdict
    )
