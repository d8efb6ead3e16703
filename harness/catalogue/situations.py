"""A situation: an app, its load, a browser and a display, as data for the simulator."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from harness.core import screen
from harness.core.curve import new_curve, value_at
from harness.core.frame import MULTIPLIERS
from harness.core.ladder import Options, check_levels
from harness.core.rng import seeded
from harness.errors import InputError
from harness.files import dump, read_text

# A constant, or points of (seconds, value) that are joined by straight lines.
Series = float | tuple[tuple[float, float], ...]

FILE_LIMIT_MB = 100
LONGEST_S = 3600
LONGEST_MS = 60_000
SEED_SALT = 0xC2B2AE35  # keeps a screen's random numbers apart from its scheduler's


class _Strict:
    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True)
class Stage(_Strict):
    """The main thread or the GPU. A frame takes work_ms × costs[level] + fixed_ms."""

    work_ms: Series = 0.0
    fixed_ms: Series = 0.0
    costs: tuple[float, ...] | None = None  # each level's true share of the work; else as declared
    change_ms: float = 0.0  # more for the first frame after a change of level
    waits: bool = False  # a callback that it holds back starts at the next vsync, not at once


@dataclass(frozen=True)
class Clock(_Strict):
    tick_ms: float = 0.0  # the resolution of performance.now() and of timestamps
    start_jitter_ms: float = 0.0  # a callback starts up to this late
    stamp_jitter_ms: float = 0.0  # a timestamp is up to this early
    stamp_at_start: bool = False  # as in WebKit, it is the callback's start and not the vsync
    post_task: bool = True  # without scheduler.postTask, other tasks count as the frame's cost


@dataclass(frozen=True)
class Events(_Strict):
    """Each lasts from ms[0] to ms[1], and comes with every so many frames, or by chance."""

    ms: tuple[float, float] = (0.0, 0.0)
    every: int = 0
    chance: float = 0.0


@dataclass(frozen=True)
class Situation(_Strict):
    name: str = "situation"
    seconds: float = 30.0
    warmup_s: float = 2.0  # left out of the figures
    # What the app passes to createScheduler. A scheduler is told these three, and nothing else.
    levels: tuple[float, ...] = MULTIPLIERS
    seamless: bool = False
    target_fps: float | None = None

    hz: Series = 60.0
    main: Stage = Stage()
    gpu: Stage = Stage()
    cycle_s: float | None = None  # every series starts again after this long
    noise: float = 0.0  # the log-scale spread of each stage's time
    in_flight: int = 2  # frames that may be unfinished on the GPU, with the one that starts
    apply_after_frames: int = 0  # until a level takes effect, as through React's state
    first_use_ms: float = 0.0  # on the main thread, the first time that a lower level is drawn
    cap_fps: float | None = None  # the app skips callbacks to stay under this rate
    clock: Clock = Clock()
    stalls: Events = Events()  # within a frame, such as compiling a shader
    tasks: Events = Events()  # other work on the main thread, after a frame
    pauses: Events = Events()  # the app asks for no frame, so none is missed

    def __post_init__(self) -> None:
        try:
            check_levels(self.levels)
        except ValueError as error:
            raise InputError(f"{self.name}: {error}") from None
        for field, value, low, high in _ranges(self):
            if fault := _fault(value, low, high):
                raise InputError(f"{self.name}: {field} {fault}")
        for field, stage in (("main", self.main), ("gpu", self.gpu)):
            if stage.costs is not None and len(stage.costs) != len(self.levels):
                raise InputError(f"{self.name}: {field}.costs needs a number for each level")

    @property
    def options(self) -> Options:
        return Options(self.levels, self.seamless, self.target_fps, vsync=True)

    def slowed(self, factor: float) -> "Situation":
        """On a device that takes this many times as long over all work."""

        def times(series: Series) -> Series:
            if isinstance(series, int | float):
                return factor * series
            return tuple((time_s, factor * value) for time_s, value in series)

        def stage(old: Stage) -> Stage:
            work = {"work_ms": times(old.work_ms), "fixed_ms": times(old.fixed_ms)}
            return replace(old, change_ms=factor * old.change_ms, **work)  # type: ignore[arg-type]

        def events(old: Events) -> Events:
            return replace(old, ms=(factor * old.ms[0], factor * old.ms[1]))

        return replace(
            self,
            main=stage(self.main),
            gpu=stage(self.gpu),
            first_use_ms=factor * self.first_use_ms,
            stalls=events(self.stalls),
            tasks=events(self.tasks),
        )

    def start(self, seed: int) -> screen.Screen:
        def stage(s: Stage) -> screen.Stage:
            curves = new_curve(s.work_ms), new_curve(s.fixed_ms)
            costs = np.array(s.costs or self.levels, float)
            return screen.Stage(*curves, costs, float(s.change_ms), s.waits)

        def events(e: Events) -> screen.Events:
            return screen.Events(e.every, float(e.chance), float(e.ms[0]), float(e.ms[1]))

        c, hz, now = self.clock, new_curve(self.hz), np.zeros(screen.NOW_SLOTS)
        now[screen.REFRESH_MS] = 1000 / value_at(hz, 0)
        spans_ms = float(c.tick_ms), float(c.start_jitter_ms), float(c.stamp_jitter_ms)
        return screen.Screen(
            hz=hz,
            cycle_ms=1000.0 * (self.cycle_s or 0),
            main=stage(self.main),
            gpu=stage(self.gpu),
            noise=float(self.noise),
            clock=screen.Clock(*spans_ms, c.stamp_at_start, c.post_task),
            stalls=events(self.stalls),
            tasks=events(self.tasks),
            pauses=events(self.pauses),
            cap_ms=1000 / (self.cap_fps or math.inf),
            wanted_ms=1000 / min(self.cap_fps or math.inf, self.target_fps or math.inf),
            first_use_ms=np.array([0.0] + [self.first_use_ms] * (len(self.levels) - 1)),
            asked=np.zeros(self.apply_after_frames + 1),
            queue=np.zeros(self.in_flight),
            now=now,
            rng=seeded(seed ^ SEED_SALT),
        )

    def to_json(self) -> bytes:
        return dump(self, indent=1)


def read_situation(path: Path) -> Situation:
    from harness.records.documents import parse  # pydantic is slow to import

    return parse(Situation, read_text(path, FILE_LIMIT_MB), str(path))


def _ranges(s: Situation) -> Iterator[tuple[str, Any, float, float]]:
    yield "seconds", s.seconds, 0.1, LONGEST_S
    yield "warmup_s", s.warmup_s, 0, 0.9 * s.seconds
    yield "target_fps", s.target_fps, 1, 1000
    yield "cap_fps", s.cap_fps, 1, 1000
    yield "hz", s.hz, 10, 500
    yield "cycle_s", s.cycle_s, 0.01, LONGEST_S
    yield "noise", s.noise, 0, 1
    yield "in_flight", s.in_flight, 1, 8
    yield "apply_after_frames", s.apply_after_frames, 0, 60
    yield "first_use_ms", s.first_use_ms, 0, LONGEST_MS
    for field in ("tick_ms", "start_jitter_ms", "stamp_jitter_ms"):
        yield f"clock.{field}", getattr(s.clock, field), 0, 20
    for name, stage in (("main", s.main), ("gpu", s.gpu)):
        for field in ("work_ms", "fixed_ms", "change_ms"):
            yield f"{name}.{field}", getattr(stage, field), 0, LONGEST_MS
        for cost in stage.costs or ():
            yield f"{name}.costs", cost, 0, 10
    for name, events in (("stalls", s.stalls), ("tasks", s.tasks), ("pauses", s.pauses)):
        yield f"{name}.every", events.every, 0, 10**9
        yield f"{name}.chance", events.chance, 0, 1
        yield f"{name}.ms[0]", events.ms[0], 0, 1000 * LONGEST_S
        yield f"{name}.ms[1]", events.ms[1], events.ms[0], 1000 * LONGEST_S


def _fault(series: Series | None, low: float, high: float) -> str | None:
    if series is None:
        return None
    points = [(0.0, series)] if isinstance(series, int | float) else series
    times = [0.0, *(time_s for time_s, _ in points), LONGEST_S]
    if not points or not all(earlier <= later for earlier, later in pairwise(times)):
        return f"needs points of [seconds, value], in order of time from 0 to {LONGEST_S} s"
    for _, value in points:
        if not low <= value <= high:
            return f"must be from {low:g} to {high:g}, not {value}"
    return None
