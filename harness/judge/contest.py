"""Judges `compare`: each pair of schedulers on each workload, and what to ship."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from harness.core.frame import Array
from harness.judge.cells import Cell, cell, group, values
from harness.judge.comparisons import Comparison, compare_runs, in_series
from harness.judge.sequential import ERROR_RATE, outcome_of, running_interval
from harness.records.runs import Arm, Contest, Run


def paired(a: Sequence[Run], b: Sequence[Run]) -> tuple[list[Run], list[Run]]:
    """The runs of the blocks that both arms finished, in step."""
    first, second = ({run.spec.rep: run for run in runs} for runs in (a, b))
    blocks = sorted(first.keys() & second.keys())
    return [first[block] for block in blocks], [second[block] for block in blocks]


def points(runs: Sequence[Run], metric: str) -> Array:
    return 100 * values(runs, metric)


def one_frame_pp(runs: Sequence[Run]) -> float:
    return 100 / float(values(runs, "frames").mean()) if runs else 0.0


def pairs(contest: Contest) -> list[tuple[Arm, Arm]]:
    return [
        (a, b)
        for a, b in combinations(contest.arms, 2)
        if a.workload == b.workload and contest.baseline in (None, a.scheduler, b.scheduler)
    ]


def judge_pairs(runs: Sequence[Run], contest: Contest) -> list[Comparison]:
    """The error rate is split evenly over the pairs."""
    cells, all_pairs = group(runs), pairs(contest)
    both = (paired(cells.get(a, []), cells.get(b, [])) for a, b in all_pairs)
    return [_judge(a, b, contest, ERROR_RATE / len(all_pairs)) for a, b in both if a]


def undecided_arms(runs: Sequence[Run], contest: Contest) -> list[Arm]:
    decided = {
        (Arm(c.workload, c.a), Arm(c.workload, c.b))
        for c in judge_pairs(runs, contest)
        if c.outcome != "inconclusive"
    }
    wanted = {arm for pair in pairs(contest) if pair not in decided for arm in pair}
    return [arm for arm in contest.arms if arm in wanted]


def _judge(a: list[Run], b: list[Run], contest: Contest, error_rate: float) -> Comparison:
    jank, quality = (points(a, metric) - points(b, metric) for metric in ("jank", "quality"))
    loss = jank - contest.quality_weight * quality
    loss_ci, jank_ci, quality_ci = (
        running_interval(values, error_rate, one_frame_pp(a + b))
        for values in (loss, jank, quality)
    )
    outcome = outcome_of(loss_ci, contest.margin_pp)
    plain = compare_runs(a, b)
    relation = {"better": "is better than", "worse": "is worse than", "equivalent": "matches"}
    return replace(
        plain,
        jank_diff_ci_pp=jank_ci,
        quality_diff_ci_pp=quality_ci,
        loss_diff_pp=float(loss.mean()),
        loss_diff_ci_pp=loss_ci,
        blocks=len(a),
        outcome=outcome,
        go=None,
        winner={"better": plain.a, "worse": plain.b}.get(outcome),
        verdict=f"{plain.a} {relation.get(outcome, 'is not yet told apart from')} {plain.b}.",
    )


def what_to_ship(runs: Sequence[Run], comparisons: Sequence[Comparison], contest: Contest) -> str:
    cells = [cell(members) for key, members in group(runs).items() if key in contest.arms]
    if len(comparisons) < len(pairs(contest)):
        return "Inconclusive: not every scheduler has run yet."
    if name := _unbeaten(cells, comparisons, contest):
        own = [c for c in comparisons if name in (c.a, c.b)]
        if not any(c.winner for c in own):
            equals = dict.fromkeys([name, *(c.b if c.a == name else c.a for c in own)])
            return (
                f"Ship the simplest of {in_series(equals)}: they are equivalent within "
                f"±{contest.margin_pp:.1f} points, and {name} has {_figures(cells, name)}."
            )
        beaten = {c.b if c.a == name else c.a for c in own if c.winner}
        rival = next(other for other in _ranked(cells, contest) if other in beaten)
        return f"Ship {name}: {_figures(cells, name)}, where {rival} has {_figures(cells, rival)}."
    choices = {
        workload: _unbeaten(
            [c for c in cells if c.workload == workload],
            [c for c in comparisons if c.workload == workload],
            contest,
        )
        for workload in dict.fromkeys(arm.workload for arm in contest.arms)
    }
    if all(choices.values()):
        listed = ", ".join(f"{name} for {workload}" for workload, name in choices.items())
        return f"No scheduler is best everywhere: ship {listed}."
    leader = _ranked(cells, contest)[0]
    return (
        f"Inconclusive: {leader} is ahead so far, with {_figures(cells, leader)}, "
        "but it would take more runs to be sure."
    )


def _unbeaten(cells: list[Cell], comparisons: Sequence[Comparison], contest: Contest) -> str | None:
    """The best scheduler that won or tied each of its comparisons."""
    for name in _ranked(cells, contest):
        own = [c for c in comparisons if name in (c.a, c.b)]
        if all(c.winner == name or c.outcome == "equivalent" for c in own):
            return name
    return None


def _means(cells: list[Cell], name: str) -> Array:
    return np.asarray(np.mean([(c.jank, c.quality or 0) for c in cells if c.scheduler == name], 0))


def _ranked(cells: list[Cell], contest: Contest) -> list[str]:
    names = dict.fromkeys(c.scheduler for c in cells)
    return sorted(names, key=lambda name: _means(cells, name) @ (1, -contest.quality_weight))


def _figures(cells: list[Cell], name: str) -> str:
    return "{:.2%} jank at {:.1%} quality".format(*_means(cells, name))
