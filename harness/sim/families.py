"""Seeded families of situations, to tune and to rank schedulers on.

steady   60 to 144 Hz, either bottleneck, 2 to 6 levels, changes that cost 0 to 35 ms and apply 0 to
         2 frames late, and a load that is steady or drifts slowly. The lowest level always fits.
moving   The same apps, under loads that swell, jump, ramp or wander across their levels.
awkward  What can be mistaken for overload, or hide it: caps, pauses, slow displays, poor clocks.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from harness.catalogue.situations import Clock, Events, Series, Situation, Stage
from harness.core.frame import Array
from harness.errors import InputError
from harness.records.runs import BASE_SEED

SECONDS = 60.0
WARMUP_S = 3.0
TIMES_S = np.arange(0, SECONDS + 0.1, 0.1).round(1)
RATES_HZ = (60, 60, 75, 90, 120, 144)
FULLEST = 0.8  # of a period, for the lowest level at the peak of the load

CHROMIUM = Clock(tick_ms=0.1, start_jitter_ms=0.3)
FIREFOX = Clock(tick_ms=1, start_jitter_ms=0.5, post_task=False)
WEBKIT = Clock(tick_ms=1, start_jitter_ms=3, stamp_at_start=True, post_task=False)


def family(name: str, count: int = 200, seed: int = BASE_SEED) -> list[Situation]:
    """A longer family with the same seed starts with the same situations."""
    if name not in FAMILIES:
        raise InputError(f"there is no family '{name}'; there are {', '.join(FAMILIES)}")
    situations = []
    for index in range(count):
        rng = np.random.default_rng([seed % 2**32, list(FAMILIES).index(name), index])
        situation = FAMILIES[name](rng, index)
        situations.append(replace(situation, name=f"{name}-{index}-{situation.name}"))
    return situations


def _series(values: Array) -> Series:
    if np.ptp(values) == 0:
        return round(float(values[0]), 3)
    return tuple(zip(TIMES_S.tolist(), values.round(3).tolist(), strict=True))


def _app(rng: Generator, name: str, shape: Array, hz: float, least_peak: float) -> Situation:
    """`shape` is the load over TIMES_S, with a peak of 1. `least_peak` is in periods, at full."""
    period_ms = 1000 / hz
    count = int(rng.integers(2, 7))
    levels = np.geomspace(1, rng.uniform(0.15, 0.35 if count > 2 else 0.5), count).round(2)
    costs = (levels ** rng.uniform(0.7, 1.2)).round(3)
    fixed = rng.uniform(0.02, 0.25)
    most = (FULLEST - fixed) / costs[-1]
    work = rng.uniform(min(least_peak, 0.9 * most), min(most, 3.5))
    busy = Stage(
        _series(shape * work * period_ms),
        round(fixed * period_ms, 3),
        tuple(costs.tolist()),
        change_ms=round(rng.uniform(0, 35), 1) if rng.random() < 0.8 else 0.0,
    )
    light = Stage(*(period_ms * rng.uniform(0.02, 0.25, 2)).round(3).tolist())
    gpu_bound = rng.random() < 0.5
    main, gpu = (light, busy) if gpu_bound else (busy, light)
    if gpu_bound and rng.random() < 0.5:  # a resize may block the main thread instead
        main, gpu = replace(main, change_ms=gpu.change_ms), replace(gpu, change_ms=0.0)
    return Situation(
        f"{name}-{'gpu' if gpu_bound else 'main'}",
        SECONDS,
        WARMUP_S,
        tuple(levels.tolist()),
        hz=hz,
        main=main,
        gpu=replace(gpu, waits=bool(rng.random() < 0.5)),
        noise=round(rng.uniform(0.01, 0.08), 3),
        apply_after_frames=int(rng.integers(0, 3)),
        clock=CHROMIUM,
    )


def _swell(rng: Generator, low: float, cycle_s: float) -> Array:
    wave = np.cos(2 * np.pi * (TIMES_S / cycle_s + rng.random()))
    return np.asarray(low + (1 - low) * (1 - wave) / 2)


def _steady(rng: Generator, index: int) -> Situation:
    hz = float(rng.choice(RATES_HZ))
    if index % 2 == 0:
        return _app(rng, "level", np.ones(len(TIMES_S)), hz, 0.3)
    return _app(rng, "drift", _swell(rng, rng.uniform(0.5, 0.9), rng.uniform(20, 90)), hz, 0.3)


def _moving(rng: Generator, index: int) -> Situation:
    name = ("swell", "jumps", "ramps", "wander")[index % 4]
    low = rng.uniform(0.2, 0.5)
    turns_s = np.cumsum([0, *rng.uniform(2, 12, 30)])
    heights = rng.uniform(low, 1, len(turns_s))
    if name == "swell":
        shape = _swell(rng, low, rng.uniform(6, 30))
    elif name == "jumps":
        shape = heights[np.searchsorted(turns_s, TIMES_S, side="right") - 1]
    elif name == "ramps":
        shape = np.interp(TIMES_S, turns_s, heights)
    else:
        walk = np.cumsum(rng.normal(size=len(TIMES_S)))
        shape = low + (1 - low) * (walk - walk.min()) / np.ptp(walk)
    return _app(rng, name, shape / shape.max(), float(rng.choice(RATES_HZ)), 1.2)


def _awkward(rng: Generator, index: int) -> Situation:
    def span(inside: float, outside: float) -> Series:
        first, last = round(rng.uniform(5, 20), 1), round(rng.uniform(25, 45), 1)
        return (first, outside), (first, inside), (last, inside), (last, outside)

    app = _app(rng, "", np.ones(len(TIMES_S)), 60.0, 0.3)
    if rng.random() < 0.5:
        app = replace(app.slowed(0.2), name="-light")
    fast_hz = float(rng.choice(RATES_HZ[2:]))
    twists: dict[str, dict[str, Any]] = {
        "cap": {"cap_fps": float(rng.choice([20, 24, 30, 45]))},
        "uneven-cap": {"hz": fast_hz, "cap_fps": 60.0},
        "target": {"hz": fast_hz, "target_fps": 60.0},
        "slow-display": {"hz": float(rng.choice([24, 30, 48, 50]))},
        "power-saver": {"hz": span(30, 60), "clock": FIREFOX},
        "other-monitor": {"hz": span(fast_hz, 60)},
        "bursts": {"pauses": Events((500, 3000), every=int(rng.integers(5, 120)))},
        "pointer": {"pauses": Events((20, 100), chance=round(rng.uniform(0.05, 0.4), 2))},
        "hidden-tab": {"pauses": Events((3000, 10_000), every=600)},
        "webkit": {"clock": WEBKIT},
        "firefox": {"clock": FIREFOX, "main": replace(app.main, waits=True)},
        "jitter": {"clock": replace(FIREFOX, stamp_jitter_ms=4)},
        "stalls": {"stalls": Events((30, 200), chance=0.005), "first_use_ms": 100.0},
        "tasks": {"tasks": Events((20, 60), chance=round(rng.uniform(0.005, 0.06), 3))},
        "one-in-flight": {"in_flight": 1, "gpu": replace(app.gpu, waits=True)},
        "unsheddable": {"gpu": replace(app.gpu, fixed_ms=span(rng.uniform(20, 40), 1))},
        "sixteen": {
            "levels": tuple(np.geomspace(1, app.levels[-1] / 2, 16).round(3).tolist()),
            "main": replace(app.main, costs=None),
            "gpu": replace(app.gpu, costs=None),
        },
    }
    name = list(twists)[index % len(twists)]
    return replace(app, name=name + app.name, **twists[name])


FAMILIES: dict[str, Callable[[Generator, int], Situation]] = {
    "steady": _steady,
    "moving": _moving,
    "awkward": _awkward,
}
