"""Bounding a number, and what the ports of other controllers have in common."""

from harness.core.frame import COST_MS, INTERVAL_MS, LEVELS, MISSED, SHARES, Array

# An engine changes its resolution at once and for nothing. A page may apply a level late and pay
# for it, so the engines' rules pass over this many frames after a change.
SETTLE_FRAMES = 4


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def share_at(frame: Array, scale: float) -> float:
    """A scale of 0 stands for the lowest level's share, and 1 for the best level's."""
    last = int(frame[LEVELS]) - 1
    lowest = frame[SHARES + last]
    return float(lowest + scale * (frame[SHARES] - lowest))


def nearest_level(frame: Array, share: float) -> int:
    nearest = 0
    for level in range(1, int(frame[LEVELS])):
        if abs(frame[SHARES + level] - share) < abs(frame[SHARES + nearest] - share):
            nearest = level
    return nearest


def level_within(frame: Array, share: float) -> int:
    """The best level that takes no more than this share, or else the lowest."""
    lowest = int(frame[LEVELS]) - 1
    for level in range(lowest):
        if frame[SHARES + level] <= share:
            return level
    return lowest


def busy_ms(frame: Array) -> float:
    """Stands in for an engine's GPU timer. A page sees the GPU only when it holds a frame back."""
    if frame[MISSED] > 0:
        return float(max(frame[COST_MS], frame[INTERVAL_MS]))
    return float(frame[COST_MS])
