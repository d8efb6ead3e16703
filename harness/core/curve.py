"""A value that moves with time, in straight lines between points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.core.frame import Array


class Curve(NamedTuple):
    times_ms: Array
    values: Array
    cursor: Array  # the point at or before the last time asked for


def new_curve(series: float | Sequence[tuple[float, float]]) -> Curve:
    """From a constant, or from points of (seconds, value). Two at one time make a jump."""
    points = np.array(series if isinstance(series, Sequence) else [(0, series)], float)
    return Curve(1000 * points[:, 0], points[:, 1].copy(), np.zeros(1))


def value_at(curve: Curve, time_ms: float) -> float:
    """Before the first point and after the last, the curve is level."""
    times_ms = curve.times_ms
    last = len(times_ms) - 1
    i = int(curve.cursor[0])
    if times_ms[i] > time_ms:
        i = 0
    while i < last and times_ms[i + 1] <= time_ms:
        i += 1
    curve.cursor[0] = i
    if i == last or time_ms < times_ms[i]:
        return float(curve.values[i])
    along = (time_ms - times_ms[i]) / (times_ms[i + 1] - times_ms[i])
    return float(curve.values[i] + along * (curve.values[i + 1] - curve.values[i]))
