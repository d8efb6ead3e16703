"""What an experiment or a leaderboard found, as tables and charts of data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from harness.core.weights import Weights
from harness.judge.charts import Chart
from harness.records.runs import Metrics

Row = dict[str, Any]


class Share(float):
    """A fraction, which tables show in percent."""


class YesOrNo(float):
    """1 or 0, which tables show as a word."""


@dataclass(frozen=True)
class Estimate:
    """Over seeds: the mean with its 95% bootstrap interval, and the extremes."""

    mean: float
    ci: tuple[float, float] | None
    min: float
    max: float


@dataclass(frozen=True)
class Result:
    title: str
    method: str
    tables: dict[str, list[Row]]
    charts: Sequence[Chart] = ()
    panels: Mapping[str, str] = field(default_factory=dict)
    weights: Mapping[str, Weights] = field(default_factory=dict)


def outcome(*runs: Metrics) -> Row:
    return {
        "jank": Share(np.mean([run.jank for run in runs])),
        "quality": Share(np.mean([run.quality or 0.0 for run in runs])),
    }
