"""Every scheduler on every simulated workload, and `forecast` against the best EMA rules."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from harness.catalogue.built_in import BUILT_IN, ORACLE
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.workloads import Workload
from harness.core.frame import DEFAULT_BUDGET_MS
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, Row, outcome
from harness.records.runs import seed_for
from harness.sim.engine import Conditions, Simulation, in_parallel

CHAMPION = "forecast"
FIRST = (CHAMPION, "b1", ORACLE, "predictor", "predictor-aware")  # these get the clearest colours
EMA_ALPHAS = (0.1, 0.3, 0.6, 1.0)
EMA_GAPS = (0.1, 0.2, 0.4, 9.0)  # from the reduce threshold to the degrade threshold
BISECTIONS = 10


def scaled_to(workload: Workload, share_over_budget: float) -> Workload:
    if workload.recording_ms is None:
        return workload
    factor = DEFAULT_BUDGET_MS / np.quantile(workload.recording_ms, 1 - share_over_budget)
    return replace(workload, recording_ms=workload.recording_ms * factor)


class Board:
    def __init__(self, conditions: Conditions, reps: int, seed: int) -> None:
        self.conditions = conditions
        self.seeds = [seed_for(rep, seed) for rep in range(reps)]

    def score(self, scheduler: Scheduler, workload: Workload) -> Row:
        runs = [Simulation(scheduler, workload, self.conditions, s).metrics() for s in self.seeds]
        switches = float(np.mean([run.switches_per_s or 0 for run in runs]))
        return outcome(*runs) | {"switches_per_s": round(switches, 1)}

    def best_ema(self, workload: Workload, quality: float) -> Row | None:
        """The least jank of any EMA rule with this quality, tuned on the runs that score it."""
        b1, found = find_scheduler("b1"), []
        for alpha, gap in product(EMA_ALPHAS, EMA_GAPS):
            low, high = 0.0, 2.5
            for _ in range(BISECTIONS):
                threshold = (low + high) / 2
                rule = b1.with_options(alpha=alpha, reduce=threshold, degrade=threshold + gap)
                row = self.score(rule, workload)
                enough = row["quality"] >= quality
                low, high = (low, threshold) if enough else (threshold, high)
                found += [row] * enough
        return min(found, key=lambda row: row["jank"], default=None)

    def against_ema(self, workload: Workload, own: Row) -> Row:
        ema = self.best_ema(workload, own["quality"]) or dict.fromkeys(own)
        # No jank at all counts as half a frame, so that the ratio exists.
        least = 0.5 / (self.conditions.frames * len(self.seeds))
        ratio = ema["jank"] is not None and max(ema["jank"], least) / max(own["jank"], least)
        return {
            "workload": workload.name,
            "jank": own["jank"],
            "quality": own["quality"],
            "ema_jank": ema["jank"],
            "ema_quality": ema["quality"],
            "times_less_jank": round(ratio, 1) if ratio else None,
        }

    def panel(self, workload: Workload, schedulers: Sequence[Scheduler], rows: list[Row]) -> Panel:
        series = []
        for scheduler, row in zip(schedulers, rows, strict=True):
            sweep = [] if scheduler.options else getattr(scheduler.module, "SWEEP", [])
            curve = [self.score(scheduler.with_options(**options), workload) for options in sweep]
            for points, style in ((curve, "line"), ([row], "dots")):
                x, y = ([100 * point[key] for point in points] for key in ("quality", "jank"))
                series.append(Series(scheduler.name, x, y, style))  # type: ignore[arg-type]
        lowest = max(0.0, 100 * float(np.quantile([row["quality"] for row in rows], 0.25)) - 6)
        title = workload.name[-40:]
        return Panel(title, "quality, %", "jank, %", series, y_scale="symlog", x_from=lowest)


def leaderboard(
    board: Board, extra: Sequence[Scheduler], workloads: Sequence[Workload]
) -> dict[str, Result]:
    built_in = map(find_scheduler, dict.fromkeys([*FIRST, *BUILT_IN]))
    schedulers = [*built_in, *(s for s in extra if s.name not in BUILT_IN)]
    names = [scheduler.name for scheduler in schedulers]

    def measure(workload: Workload) -> tuple[list[Row], Row, Panel]:
        rows = [board.score(scheduler, workload) for scheduler in schedulers]
        duel = board.against_ema(workload, rows[names.index(CHAMPION)])
        return rows, duel, board.panel(workload, schedulers, rows)

    scores, duels, panels = zip(*in_parallel(measure, workloads), strict=True)
    cells = [
        {"workload": workload.name, "scheduler": name} | row
        for workload, rows in zip(workloads, scores, strict=True)
        for name, row in zip(names, rows, strict=True)
    ]
    c = board.conditions
    chart = Chart(
        "leaderboard",
        "A dot is a scheduler at its defaults, and a line is the reach of its knob. Those with "
        "much less quality than the rest are off to the left.",
        panels,
    )
    results = {
        "cells": Result(
            "All schedulers",
            f"Means of {len(board.seeds)} runs of {c.frames} frames, with {c.overhead_ms:g} ± "
            f"{c.noise_ms:g} ms of overhead.",
            {"cells": cells},
            [chart],
        )
    }
    ratios = [duel["times_less_jank"] for duel in duels if duel["times_less_jank"]]
    mean = f" The geometric mean is {math.exp(np.log(ratios).mean()):.1f}." if ratios else ""
    method = "The rule's alpha and both thresholds are tuned on each workload to match the quality."
    title = f"{CHAMPION} against the best EMA rule"
    return results | {"against_ema": Result(title, method + mean, {"against_ema": list(duels)})}
