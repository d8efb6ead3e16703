"""Two schedulers on one workload, after a fixed number of runs: Mann-Whitney's U and Cohen's d."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from harness.judge.cells import group, known, values
from harness.judge.intervals import FEWEST_RUNS, Interval, difference_interval
from harness.judge.statistics import cohens_d, is_go, mann_whitney
from harness.records.runs import Arm, Run


@dataclass(frozen=True)
class Comparison:
    """Differences are a minus b, in percentage points. `winner` had less jank."""

    workload: str
    a: str
    b: str
    label: str
    jank_diff_pp: float
    quality_diff_pp: float | None
    verdict: str
    jank_diff_ci_pp: Interval | None = None
    quality_diff_ci_pp: Interval | None = None
    u: float | None = None
    p: float | None = None
    d: float | None = None
    go: bool | None = None
    winner: str | None = None

    def quality_gain_pp(self, scheduler: str) -> float | None:
        """How much more quality this one of the two had."""
        if self.quality_diff_pp is None:
            return None
        return self.quality_diff_pp if scheduler == self.a else -self.quality_diff_pp


def compare_pair(
    runs: Iterable[Run], a: str, b: str, label: str = "", no_verdict: str | None = None
) -> list[Comparison]:
    """On each workload that has runs of both schedulers."""
    cells = group(runs)
    return [
        compare_runs(cells[Arm(workload, a)], others, label, no_verdict)
        for (workload, name), others in cells.items()
        if name == b and (workload, a) in cells
    ]


def compare_runs(
    a: Sequence[Run], b: Sequence[Run], label: str = "", no_verdict: str | None = None
) -> Comparison:
    """`no_verdict` is a reason to withhold the test."""
    jank = values(a, "jank") * 100, values(b, "jank") * 100
    quality = values(a, "quality") * 100, values(b, "quality") * 100
    if min(len(a), len(b)) < FEWEST_RUNS:
        no_verdict = f"it takes {FEWEST_RUNS} runs a side, and there are {len(a)} and {len(b)}"
    plain = Comparison(
        a[0].spec.workload,
        a[0].spec.scheduler,
        b[0].spec.scheduler,
        label,
        jank_diff_pp=float(jank[0].mean() - jank[1].mean()),
        quality_diff_pp=known(quality[0].mean() - quality[1].mean()),
        verdict=f"No verdict: {no_verdict}.",
    )
    if no_verdict:
        return plain
    u, p = mann_whitney(*jank)
    d = cohens_d(*jank)
    winner = (plain.a if d < 0 else plain.b) if is_go(p, d) else None
    return replace(
        plain,
        jank_diff_ci_pp=difference_interval(*jank),
        quality_diff_ci_pp=None if plain.quality_diff_pp is None else difference_interval(*quality),
        u=u,
        p=p,
        d=d,
        go=winner is not None,
        winner=winner,
        verdict=in_words(plain, winner) if winner else "No clear difference in jank.",
    )


def in_words(comparison: Comparison, winner: str) -> str:
    loser = comparison.b if winner == comparison.a else comparison.a
    text = f"{winner} beats {loser}: {abs(comparison.jank_diff_pp):.2f} points less jank"
    if (gain_pp := comparison.quality_gain_pp(winner)) is None:
        return f"{text}; quality was not recorded."
    return f"{text}, {at_quality(gain_pp)}."


def in_series(names: Iterable[str]) -> str:
    """As a sentence lists them: "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def at_quality(gain_pp: float) -> str:
    return f"at {abs(gain_pp):.1f} points {'more' if gain_pp >= 0 else 'less'} quality"
