"""Series that lie on one another, and names that must not. Points are in a plot's unit square."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from harness.core.frame import Array

NEAR = 0.02  # about half of a marker
MOST_OF_IT = 0.95
SAMPLES = 80


def along(line: Array) -> Array:
    """Evenly spaced points on a line. Both have shape (points, 2)."""
    length = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
    at = np.linspace(0, length[-1], SAMPLES)
    return np.column_stack([np.interp(at, length, column) for column in line.T])


def coinciding(points: Mapping[str, Array]) -> list[list[str]]:
    """The groups of names in which each series covers, or is covered by, another."""
    groups = {name: {name} for name in points}
    for a, b in combinations(points, 2):
        near = np.linalg.norm(points[a][:, None] - points[b][None], axis=2) < NEAR
        if max(near.any(axis=0).mean(), near.any(axis=1).mean()) >= MOST_OF_IT:
            joined = groups[a] | groups[b]
            groups.update(dict.fromkeys(joined, joined))
    ordered = [tuple(name for name in points if name in group) for group in groups.values()]
    return [list(group) for group in dict.fromkeys(ordered) if len(group) > 1]


def spread(wanted: Sequence[float], heights: Sequence[float]) -> list[float]:
    """The middles of boxes that do not overlap, near the `wanted` ones, which ascend."""
    middles, floor = [], 0.0
    for middle, height in zip(wanted, heights, strict=True):
        middles.append(max(middle, floor + height / 2))
        floor = middles[-1] + height / 2
    ceiling = 1.0
    for index in reversed(range(len(middles))):
        middles[index] = min(middles[index], ceiling - heights[index] / 2)
        ceiling = middles[index] - heights[index] / 2
    return middles
