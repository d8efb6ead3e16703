"""Tommy Ettinger's mulberry32 (public domain). The state is one 32-bit integer held in an array."""

import math

import numpy as np

from harness.core.frame import Array

UINT32 = 0xFFFFFFFF
STATES = 2**32
INCREMENT = 0x6D2B79F5


def seeded(seed: int) -> Array:
    return np.array([seed & UINT32], dtype=np.float64)


def peek(rng: Array, ahead: int, below: int) -> int:
    """floor(u * below), for the u that lies this many draws ahead. Such draws run in parallel."""
    state = (int(rng[0]) + ahead * INCREMENT) & UINT32
    t = ((state ^ (state >> 15)) * (state | 1)) & UINT32
    t = (t ^ (t + (t ^ (t >> 7)) * (t | 61))) & UINT32
    return int(((t ^ (t >> 14)) & UINT32) / STATES * below)


def skip(rng: Array, draws: int) -> None:
    rng[0] = (int(rng[0]) + draws * INCREMENT) & UINT32


def uniform(rng: Array) -> float:
    skip(rng, 1)
    return peek(rng, 0, STATES) / STATES


def normal(rng: Array) -> float:
    """A standard normal, by Box-Muller."""
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(rng)))
    return radius * math.cos(2.0 * math.pi * uniform(rng))
