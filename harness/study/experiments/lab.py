"""What an experiment is given, and what it hands back."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from harness.core.weights import Weights
from harness.judge.charts import Panel, Series
from harness.judge.findings import Estimate, Result, Row, Share
from harness.records.runs import BASE_SEED
from harness.sim.engine import in_parallel
from harness.study.experiments import THE_FOUR

T = TypeVar("T")


@dataclass(frozen=True)
class Lab:
    """`seed` is the one that is shown alone. Estimates use seeds 1 to `seeds`."""

    seed: int = BASE_SEED
    seeds: int = 100
    weights: Weights | None = None

    def over_seeds(self, measure: Callable[[int], T], costly: bool = False) -> list[T]:
        """What trains several networks a seed gets a fifth of the seeds."""
        count = max(self.seeds // 5, min(self.seeds, 4)) if costly else self.seeds
        return in_parallel(measure, range(1, count + 1))


def run_experiments(names: Sequence[str], lab: Lab) -> dict[str, Result]:
    """The four run side by side. The rest fill the cores alone, and reuse each other's networks."""
    modules = {name: importlib.import_module(f"harness.study.experiments.{name}") for name in names}
    short = [name for name in names if name in THE_FOUR]
    done = dict(zip(short, in_parallel(lambda name: modules[name].run(lab), short), strict=True))
    return {name: done.get(name) or module.run(lab) for name, module in modules.items()}


def estimate(values: Sequence[float]) -> Estimate:
    from harness.study.bootstrap import percentile_bootstrap  # scipy.stats is slow to import

    kind = Share if isinstance(values[0], Share) else float
    array = np.array(values, dtype=np.float64)
    return Estimate(kind(array.mean()), percentile_bootstrap(array), min(values), max(values))


def estimates(tables: Sequence[list[Row]]) -> list[Row]:
    """One table per seed becomes one table, with an Estimate wherever they hold a Share."""
    return [
        {
            key: estimate([row[key] for row in rows]) if isinstance(value, Share) else value
            for key, value in rows[0].items()
        }
        for rows in zip(*tables, strict=True)
    ]


def alone_and_over_seeds(
    lab: Lab, measure: Callable[[int], list[Row]], costly: bool = True
) -> dict[str, list[Row]]:
    return {"seed": measure(lab.seed), "seeds": estimates(lab.over_seeds(measure, costly))}


def trend_panels(rows: list[Row], by: str, x: str, log: bool = False) -> list[Panel]:
    """Jank and quality against column `x`, with a line for each value of column `by`."""

    def line(label: str, metric: str) -> Series:
        own = [row for row in rows if row[by] == label and not (log and row[x] == 0)]
        means = [getattr(row[metric], "mean", row[metric]) for row in own]
        return Series(label, [row[x] for row in own], 100 * np.array(means), "curve")

    labels = dict.fromkeys(row[by] for row in rows)
    return [
        Panel("", x, f"{metric}, %", [line(s, metric) for s in labels], "log" if log else "linear")
        for metric in ("jank", "quality")
    ]
