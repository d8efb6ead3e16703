"""The simulator: schedulers on workloads, back to back or on a display."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import numpy as np

from harness.catalogue.built_in import ORACLE
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.situations import Situation
from harness.catalogue.workloads import Workload
from harness.core.curve import Curve, new_curve
from harness.core.display import new_display
from harness.core.frame import CORES, DEFAULT_BUDGET_MS, MULTIPLIERS, SIGNALS, Array
from harness.core.ladder import Options, check_levels, new_briefing, takes_any_ladder
from harness.core.rng import seeded
from harness.core.score import WARMUP_FRAMES
from harness.errors import InputError
from harness.judge.metrics import Tally
from harness.records.runs import Metrics
from harness.sim.binding import bound
from harness.sim.kernels import TRUTHS, Showing, World, run_on_screen, run_uncapped

CHUNK_FRAMES = 8192
HANG_S = 30.0
OVERHEAD_SALT = 0x85EBCA6B

T = TypeVar("T")
R = TypeVar("R")
_chunk_began: dict[int, tuple[float, str]] = {}  # by thread


@dataclass(frozen=True)
class Conditions:
    """With `refresh_hz`, frames wait for vsync; without, they run back to back against a budget."""

    frames: int = 3600
    overhead_ms: float = 0.0
    noise_ms: float = 0.0
    reduce: float = MULTIPLIERS[1]
    degrade: float = MULTIPLIERS[2]
    budget_ms: float = DEFAULT_BUDGET_MS
    refresh_hz: float | None = None
    cores: int = 4
    levels: tuple[float, ...] | None = None  # a ladder, in place of reduce and degrade
    seamless: bool | None = None  # by default, only when uncapped

    def __post_init__(self) -> None:
        rules = {
            f"frames must be more than the {WARMUP_FRAMES} of warm-up": self.frames > WARMUP_FRAMES,
            "overhead and noise must be 0 to 1000 ms": 0 <= self.overhead_ms <= 1000
            and 0 <= self.noise_ms <= 1000,
            "noise is the spread of the overhead, so it needs an overhead above 0": self.overhead_ms
            or not self.noise_ms,
            "level costs must satisfy 0 < degrade <= reduce <= 1": self.degrade > 0
            and self.degrade <= self.reduce <= 1,
            "give the levels, or reduce and degrade, but not both": self.levels is None
            or (self.reduce, self.degrade) == MULTIPLIERS[1:],
            "the budget must be above 0 and at most 1000 ms": 0 < self.budget_ms <= 1000,
            "the refresh rate must be 24 to 500 Hz": self.refresh_hz is None
            or 24 <= self.refresh_hz <= 500,
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError(rule)
        try:
            check_levels(MULTIPLIERS if self.levels is None else self.levels)
        except ValueError as error:
            raise InputError(str(error)) from None

    @property
    def period_ms(self) -> float | None:
        return 1000 / self.refresh_hz if self.refresh_hz else None

    @property
    def multipliers(self) -> tuple[float, ...]:
        return self.levels or (1.0, self.reduce, self.degrade)

    @property
    def options(self) -> Options:
        vsync = self.refresh_hz is not None
        seamless = not vsync if self.seamless is None else self.seamless
        return Options(self.multipliers, seamless, None, vsync)

    def showing(self, seed: int) -> Showing | None:
        """The plainest situation: an exact clock, and no work but the workload's."""
        if self.refresh_hz is None:
            return None
        situation = Situation(hz=self.refresh_hz, levels=self.levels or MULTIPLIERS)
        return new_showing(situation, seed, math.inf)

    def world(self, scheduler: Scheduler, options: Options, seed: int) -> World:
        variance = math.log1p((self.noise_ms / self.overhead_ms) ** 2) if self.noise_ms else 0.0
        # On vsync it starts from the guess that the page starts from, whatever the display.
        budget_ms = DEFAULT_BUDGET_MS if options.vsync else float(self.budget_ms)
        return World(
            new_display(options.vsync, budget_ms, options.target_ms),
            new_briefing(options, takes_any_ladder(scheduler.module)),
            self.overhead_ms * math.exp(-variance / 2),
            math.sqrt(variance),
            scheduler.name == ORACLE,
            scheduler.idle_step() is not None,
            seeded(seed ^ OVERHEAD_SALT),
        )


def new_showing(
    situation: Situation, seed: int, seconds: float, plan: Curve | None = None
) -> Showing:
    return Showing(situation.start(seed), 1000.0 * seconds, plan is not None, plan or new_curve(0))


class Simulation:
    """One run. `state` is the scheduler's, and may be replaced before it starts or read after.

    `on` gives a screen and an app's options, in place of those of the conditions.
    """

    def __init__(
        self,
        scheduler: Scheduler,
        workload: Workload,
        conditions: Conditions,
        seed: int,
        on: tuple[Showing, Options] | None = None,
    ) -> None:
        if workload.script:
            raise InputError(f"{workload.name} really draws, so it runs only in the browser")
        self.name = scheduler.name
        self.showing, options = on or (conditions.showing(seed), conditions.options)
        self.kernel = bound(run_on_screen if self.showing else run_uncapped, scheduler)
        self.conditions = conditions
        self.state: Any = scheduler.start(seed)
        self.world = conditions.world(scheduler, options, seed)
        self.load = workload.start(seed)
        self.frame = np.zeros(SIGNALS)
        self.frame[CORES] = conditions.cores
        self.frames_done = 0
        self.truth = np.empty((0, TRUTHS))  # on a screen, of the frames of the last advance()

    def advance(self, count: int) -> Array:
        """The next frames, with shape (count, SIGNALS); fewer if a situation ends first."""
        log, truth = np.empty((count, SIGNALS)), np.empty((count, TRUTHS))
        arguments: tuple[Any, ...]
        if self.showing:
            arguments = self.showing, self.load, self.frame, log.ravel(), truth.ravel()
        else:
            arguments = self.load, self.frame, log.ravel(), self.frames_done
        _chunk_began[threading.get_ident()] = time.monotonic(), self.name
        try:
            filled = self.kernel(self.state, self.world, *arguments)
        finally:
            del _chunk_began[threading.get_ident()]
        if filled < 0:
            briefing = self.world.briefing
            raise InputError(
                f"{self.name}: decide() returned {briefing.last_choice[0]:g}, "
                f"not a level from 0 to {len(briefing.choices) - 1}"
            )
        self.frames_done += filled
        self.truth = truth[:filled]
        return log[:filled]

    def chunks(self) -> Iterator[Array]:
        while (left := self.conditions.frames - self.frames_done) > 0:
            yield self.advance(min(left, CHUNK_FRAMES))

    def frames(self) -> Array:
        return np.concatenate(list(self.chunks()))

    def metrics(self) -> Metrics:
        options = self.conditions.options
        tally = Tally(self.conditions.period_ms, options.levels, seamless=options.seamless)
        for chunk in self.chunks():
            tally.add(chunk)
        return tally.metrics()


def in_parallel(function: Callable[[T], R], items: Iterable[T], jobs: int | None = None) -> list[R]:
    """Map over all cores, in order. The pool's threads are daemons, so a hung one can be left."""
    with ThreadPool(jobs or os.cpu_count()) as pool:
        pending = pool.map_async(function, items, chunksize=1)
        while not pending.ready():
            pending.wait(1)
            for thread, (began, name) in list(_chunk_began.items()):
                if time.monotonic() - began > HANG_S:
                    _chunk_began.pop(thread)
                    raise InputError(f"{name} hangs: no progress for {HANG_S:.0f} s")
        return pending.get()
