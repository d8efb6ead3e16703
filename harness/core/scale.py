"""Bounding a number, and mapping a controller's continuous scale to our three levels."""

from harness.core.frame import DEGRADE, FULL, MULTIPLIERS, REDUCE

_FULL, _REDUCE, _DEGRADE = MULTIPLIERS
FULL_ABOVE = ((_FULL + _REDUCE) / 2 - _DEGRADE) / (_FULL - _DEGRADE)
REDUCE_ABOVE = (_REDUCE - _DEGRADE) / 2 / (_FULL - _DEGRADE)


def nearest_level(scale: float) -> int:
    """0 stands for degrade's share of the work, and 1 for all of it."""
    return FULL if scale > FULL_ABOVE else REDUCE if scale > REDUCE_ABOVE else DEGRADE


def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
