"""Synthetic workloads: how many milliseconds each frame takes at full quality."""

import math
from typing import NamedTuple

import numpy as np

from harness.core.frame import Array
from harness.core.rng import normal, seeded, uniform

CONSTANT = 0
SAWTOOTH = 1
BURST = 2
SCROLL = 3
RAMPS = 4
RANDOM_BURSTS = 5
STEPS = 6
WALK = 7
UNSHEDDABLE = 8
RECORDING = 9

# Slots of Load.work. A level multiplies the first, and has no effect on the second.
SHEDDABLE_MS = 0
FIXED_MS = 1

# Slots of Load.phase: a stretch of frames with its own length and height.
AGE = 0
LENGTH = 1
HEIGHT_MS = 2

NOISE = 0.05
SEED_SALT = 0x9E3779B9  # keeps a workload's random numbers apart from its scheduler's


class Load(NamedTuple):
    kind: int
    work: Array
    phase: Array
    rng: Array
    recording_ms: Array


def new_load(kind: int, seed: int, recording_ms: Array | None = None) -> Load:
    recorded = np.zeros(0) if recording_ms is None else recording_ms
    return Load(kind, np.zeros(2), np.array([0.0, 0.0, 12.0]), seeded(seed ^ SEED_SALT), recorded)


def between(load: Load, low: float, high: float) -> float:
    return low + (high - low) * uniform(load.rng)


def age_in_phase(load: Load, shortest: int, longest: int, low_ms: float, high_ms: float) -> float:
    """Frames since the current phase began; draws the next phase when this one is over."""
    phase = load.phase
    phase[AGE] += 1
    if phase[AGE] >= phase[LENGTH]:
        phase[AGE] = 0
        phase[LENGTH] = math.floor(between(load, shortest, longest))
        phase[HEIGHT_MS] = between(load, low_ms, high_ms)
    return float(phase[AGE])


def study_work_ms(kind: int, index: int) -> float:
    if kind == SAWTOOTH:
        return 20.0 * (index % 60) / 60.0
    if kind == BURST:
        return 30.0 if index >= 90 and index % 90 < 5 else 3.0
    if kind == SCROLL:
        return 0.3 * (60.0 * abs(math.sin(math.pi * ((index + 1) % 120) / 120.0)))
    return 5.0


def noiseless_work_ms(load: Load) -> float:
    phase = load.phase
    if load.kind == RAMPS:
        age = age_in_phase(load, 40, 160, 16.0, 30.0)
        return float(3.0 + (phase[HEIGHT_MS] - 3.0) * age / phase[LENGTH])
    if load.kind == RANDOM_BURSTS:
        age = age_in_phase(load, 40, 200, 20.0, 36.0)
        return float(phase[HEIGHT_MS]) if age >= 0.9 * phase[LENGTH] else 6.0
    if load.kind == WALK:
        pull_ms = 0.01 * (14.0 - phase[HEIGHT_MS])
        phase[HEIGHT_MS] = max(1.0, phase[HEIGHT_MS] + pull_ms + 0.7 * normal(load.rng))
    else:
        age_in_phase(load, 60, 300, 4.0, 30.0)
    return float(phase[HEIGHT_MS])


def advance(load: Load, index: int) -> None:
    """Leave the work of frame `index` in load.work. Call it once for each frame, in order."""
    work = load.work
    if load.kind <= SCROLL:
        work[SHEDDABLE_MS] = study_work_ms(load.kind, index)
    elif load.kind == RECORDING:
        work[SHEDDABLE_MS] = load.recording_ms[index % len(load.recording_ms)]
    else:
        work_ms = noiseless_work_ms(load) * math.exp(NOISE * normal(load.rng))
        work[FIXED_MS] = work_ms if load.kind == UNSHEDDABLE else 0.0
        work[SHEDDABLE_MS] = 0.5 if load.kind == UNSHEDDABLE else work_ms
