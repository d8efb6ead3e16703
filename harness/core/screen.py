"""A browser's frame loop on a display. harness.catalogue.situations says what each field means.

A callback starts at a vsync, works on the main thread, and queues its frame for the GPU. The page
cannot time the GPU: it only finds its next callback held back while the queue is full.
"""

import math
from typing import NamedTuple

from harness.core.curve import Curve, value_at
from harness.core.frame import COST_MS, DRAW_MS, INTERVAL_MS, LAG_MS, STEP_MS, Array
from harness.core.rng import normal, uniform

# Slots of Screen.now.
VSYNC_MS = 0  # the latest vsync
REFRESH_MS = 1  # from that to the next
START_MS = 2  # when the latest callback began
MAIN_FREE_MS = 3
GPU_FREE_MS = 4
DUE_MS = 5  # an app that caps its rate draws nothing before this
SEEN_START_MS = 6  # START_MS on the page's clock
SEEN_STAMP_MS = 7
DRAWN = 8  # frames so far
SHOWN = 9  # the level of the latest frame
DROPPED = 10  # the frames that were wanted, and did not come, just before the latest
NOW_SLOTS = 11

ROUNDING_MS = 1e-6  # sums of periods are not exact


class Stage(NamedTuple):
    """The work of the main thread, or of the GPU."""

    work_ms: Curve
    fixed_ms: Curve
    costs: Array
    change_ms: float
    waits: bool


class Clock(NamedTuple):
    tick_ms: float
    start_jitter_ms: float
    stamp_jitter_ms: float
    stamp_at_start: bool
    post_task: bool


class Events(NamedTuple):
    """Something that takes time, after every so many frames or by chance."""

    every: int
    chance: float
    shortest_ms: float
    longest_ms: float


class Screen(NamedTuple):
    hz: Curve
    cycle_ms: float
    main: Stage
    gpu: Stage
    noise: float
    clock: Clock
    stalls: Events
    tasks: Events
    pauses: Events
    cap_ms: float
    wanted_ms: float
    first_use_ms: Array  # by level; spent once
    asked: Array  # a ring of the levels that the app has yet to apply
    queue: Array  # a ring of the times at which the frames in flight are done
    now: Array
    rng: Array


def in_cycle(screen: Screen, time_ms: float) -> float:
    return time_ms % screen.cycle_ms if screen.cycle_ms > 0 else time_ms


def event_ms(screen: Screen, events: Events) -> float:
    is_due = events.every > 0 and screen.now[DRAWN] % events.every == 0
    if is_due or (events.chance > 0 and uniform(screen.rng) < events.chance):
        return events.shortest_ms + (events.longest_ms - events.shortest_ms) * uniform(screen.rng)
    return 0.0


def stage_ms(screen: Screen, stage: Stage, level: int) -> float:
    time_ms = in_cycle(screen, screen.now[START_MS])
    ms = value_at(stage.work_ms, time_ms) * stage.costs[level] + value_at(stage.fixed_ms, time_ms)
    if ms > 0 and screen.noise > 0:
        ms *= math.exp(screen.noise * normal(screen.rng))
    return float(ms + stage.change_ms if level != screen.now[SHOWN] else ms)


def read_clock(clock: Clock, time_ms: float) -> float:
    return math.floor(time_ms / clock.tick_ms) * clock.tick_ms if clock.tick_ms > 0 else time_ms


def applied_level(screen: Screen, level: int) -> int:
    """The level that this frame is drawn at, now that `level` has been asked for."""
    drawn = int(screen.now[DRAWN])
    screen.asked[drawn % len(screen.asked)] = level
    return int(screen.asked[(drawn + 1) % len(screen.asked)])


def draw(screen: Screen, level: int, extra_ms: float, frame: Array) -> None:
    """Do a frame's work, with `extra_ms` more on the main thread, and note its cost."""
    now = screen.now
    now[DRAWN] += 1
    main_ms = stage_ms(screen, screen.main, level) + screen.first_use_ms[level]
    main_ms += event_ms(screen, screen.stalls)
    screen.first_use_ms[level] = 0
    end_ms = now[START_MS] + main_ms + extra_ms
    now[GPU_FREE_MS] = max(end_ms, now[GPU_FREE_MS]) + stage_ms(screen, screen.gpu, level)
    screen.queue[int(now[DRAWN]) % len(screen.queue)] = now[GPU_FREE_MS]
    now[MAIN_FREE_MS] = end_ms + event_ms(screen, screen.tasks)
    now[SHOWN] = level
    # Without postTask, the page's marker for the frame's end waits behind other tasks.
    marked_ms = end_ms if screen.clock.post_task else now[MAIN_FREE_MS]
    frame[COST_MS] = read_clock(screen.clock, marked_ms) - now[SEEN_START_MS]
    frame[DRAW_MS] = main_ms


def next_vsync(screen: Screen) -> None:
    now = screen.now
    now[VSYNC_MS] += now[REFRESH_MS]
    now[REFRESH_MS] = 1000 / value_at(screen.hz, in_cycle(screen, now[VSYNC_MS]))


def frames_dropped(screen: Screen, vsyncs: int) -> int:
    """A wanted rate that does not divide the display's may round its gaps up to a whole vsync."""
    wanted = max(1.0, screen.wanted_ms / screen.now[REFRESH_MS])
    return max(0, math.ceil((vsyncs - math.ceil(wanted - ROUNDING_MS)) / wanted - ROUNDING_MS))


def await_callback(screen: Screen, frame: Array) -> None:
    """Move on to the start of the next callback, and note its timings as the page reads them."""
    now = screen.now
    pause_ms = event_ms(screen, screen.pauses)
    room_ms = screen.queue[(int(now[DRAWN]) + 1) % len(screen.queue)]
    earliest_ms = max(now[START_MS] + pause_ms if pause_ms > 0 else 0.0, now[DUE_MS])
    if screen.main.waits:
        earliest_ms = max(earliest_ms, now[MAIN_FREE_MS])
    if screen.gpu.waits:
        earliest_ms = max(earliest_ms, room_ms)
    free_ms = max(now[MAIN_FREE_MS], room_ms)
    vsyncs = 0
    while (
        vsyncs == 0
        or now[VSYNC_MS] < earliest_ms - ROUNDING_MS
        or now[VSYNC_MS] + now[REFRESH_MS] <= free_ms
    ):
        next_vsync(screen)
        vsyncs += 1
    now[DROPPED] = 0 if pause_ms > 0 else frames_dropped(screen, vsyncs)
    # A cap carries its remainder over, unless it has fallen a whole frame behind.
    on_time = now[VSYNC_MS] - now[DUE_MS] < screen.cap_ms
    now[DUE_MS] = (now[DUE_MS] if on_time else now[VSYNC_MS]) + screen.cap_ms

    clock = screen.clock
    now[START_MS] = max(now[VSYNC_MS], free_ms) + clock.start_jitter_ms * uniform(screen.rng)
    stamp_ms = now[START_MS] if clock.stamp_at_start else now[VSYNC_MS]
    stamp_ms = read_clock(clock, stamp_ms - clock.stamp_jitter_ms * uniform(screen.rng))
    start_ms = read_clock(clock, now[START_MS])
    frame[INTERVAL_MS] = start_ms - now[SEEN_START_MS]
    frame[STEP_MS] = stamp_ms - now[SEEN_STAMP_MS]
    frame[LAG_MS] = start_ms - stamp_ms
    now[SEEN_START_MS] = start_ms
    now[SEEN_STAMP_MS] = stamp_ms
