"""What a page's main thread did at each moment, read from Chromium's trace."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Event = dict[str, Any]

TICK_US = 10
NOBODY, HARNESS = -1, -2  # owners that are no function of the page's


class Work(IntEnum):
    IDLE = 0
    SCRIPT = 1
    LAYOUT = 2
    PAINT = 3
    GC = 4
    WAITING = 5
    OTHER = 6


EVENTS = {
    Work.SCRIPT: ("FunctionCall", "RunMicrotasks", "EvaluateScript", "v8.evaluateModule"),
    Work.LAYOUT: ("UpdateLayoutTree", "Layout", "ParseAuthorStyleSheet"),
    Work.PAINT: ("PrePaint", "Paint", "Layerize", "Decode Image", "Commit"),
    Work.GC: ("MinorGC", "MajorGC"),
    Work.WAITING: (
        "CommandBufferProxyImpl::WaitForGetOffset",
        "CommandBufferProxyImpl::WaitForToken",
    ),
    Work.OTHER: ("RunTask",),
}
WORK_OF = {name: work for work, names in EVENTS.items() for name in names}
GC_PREFIXES = ("V8.GC", "CppGC.", "BlinkGC.")


class Place(NamedTuple):
    """A function as V8 knows it. Line and column are those of its parameters, and count from 0."""

    name: str
    url: str
    line: int
    column: int


@dataclass(frozen=True)
class Timeline:
    """`work` and `owner` have one entry a tick. An owner indexes `places`, if not negative."""

    start_us: int
    events: list[Event]  # the main thread's, in order
    profiled_us: float  # when the profiler had started, which stalls the page
    work: NDArray[np.int8]
    owner: NDArray[np.int32]
    places: list[Place]

    def times_us(self, *names: str) -> list[int]:
        return [event["ts"] for event in self.events if event["name"] in names]

    def ticks(self, from_us: int, to_us: int) -> slice:
        return _ticks(from_us - self.start_us, to_us - self.start_us)


def read_timeline(events: list[Event], harness_urls: tuple[str, ...]) -> Timeline | None:
    """None if the page made no frame. Code under `harness_urls` is not the page's."""
    thread = _main_thread(events)
    if thread is None:
        return None
    own = [e for e in events if (e["pid"], e["tid"]) == thread and e["ph"] != "M"]
    own.sort(key=lambda event: (event["ts"], -event.get("dur", 0)))
    work, in_script = _work(own)
    nodes, samples, sampled_us = _profile(events, own)
    places, owner_of = _owners(nodes, harness_urls)
    owner = np.full(len(work), NOBODY, np.int32)
    if samples:
        ticks = np.flatnonzero(in_script)
        halfway_us = (sampled_us[1:] + sampled_us[:-1]) / 2
        nearest = np.searchsorted(halfway_us, own[0]["ts"] + ticks * TICK_US)
        owner[ticks] = np.array([owner_of.get(node, NOBODY) for node in samples])[nearest]
    work[owner == HARNESS] = Work.OTHER
    profiled_us = sampled_us[0] if samples else own[0]["ts"]
    return Timeline(own[0]["ts"], own, profiled_us, work, owner, places)


def _ticks(from_us: float, to_us: float) -> slice:
    return slice(round(from_us / TICK_US), round(to_us / TICK_US))


def _main_thread(events: list[Event]) -> tuple[int, int] | None:
    """Frames of other sites have main threads of their own."""
    processes = {
        frame.get("processId")
        for event in events
        if event["name"] == "TracingStartedInBrowser"
        for frame in event["args"]["data"].get("frames", ())
        if "parent" not in frame
    }
    threads = Counter(
        (event["pid"], event["tid"])
        for event in events
        if event["name"] == "BeginMainThreadFrame" and event["pid"] in processes
    )
    return threads.most_common(1)[0][0] if threads else None


def _work(events: list[Event]) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """Each tick goes to the innermost event. The mask has a script's own ticks, blocked or not."""
    start_us = events[0]["ts"]
    length = _ticks(0, max(e["ts"] + e.get("dur", 0) for e in events) - start_us).stop
    work, in_script = np.zeros(length, np.int8), np.zeros(length, np.bool_)
    committed_us = 0
    for event in events:
        name, from_us = event["name"], event["ts"] - start_us
        kind = Work.GC if name.startswith(GC_PREFIXES) else WORK_OF.get(name)
        if kind is None or "dur" not in event or from_us < committed_us:
            continue
        to_us = from_us + event["dur"]
        work[_ticks(from_us, to_us)] = kind
        if kind != Work.WAITING:
            in_script[_ticks(from_us, to_us)] = kind == Work.SCRIPT
        if name == "Commit":  # it draws canvases, and is off the CPU while it waits
            work[_ticks(from_us + event.get("tdur", 0), to_us)] = Work.WAITING
            committed_us = to_us
    return work, in_script


def _profile(
    events: list[Event], own: list[Event]
) -> tuple[list[Event], list[int], NDArray[np.int64]]:
    """The call tree, and each sample's node and time. Another thread writes the chunks."""
    profile = next((event for event in own if event["name"] == "Profile"), None)
    if profile is None:
        return [], [], np.zeros(0, np.int64)
    nodes, samples, steps_us = [], [], []
    key = "ProfileChunk", profile["pid"], profile["id"]
    for event in events:
        if (event["name"], event["pid"], event.get("id")) == key:
            chunk = event["args"]["data"]
            nodes += chunk.get("cpuProfile", {}).get("nodes", ())
            samples += chunk.get("cpuProfile", {}).get("samples", ())
            steps_us += chunk.get("timeDeltas", ())
    times_us = profile["ts"] + np.cumsum(steps_us, dtype=np.int64)
    order = np.argsort(times_us, kind="stable")  # a step may be negative
    return nodes, [samples[i] for i in order], times_us[order]


def _owners(
    nodes: list[Event], harness_urls: tuple[str, ...]
) -> tuple[list[Place], dict[int, int]]:
    """A built-in has no URL, and its time is its caller's. A node comes after its parent."""
    places: dict[Place, int] = {}
    owner_of: dict[int, int] = {}
    for node in nodes:
        call = node["callFrame"]
        if not (url := call.get("url")):
            owner_of[node["id"]] = owner_of.get(node.get("parent", 0), NOBODY)
        elif any(part in url for part in harness_urls):
            owner_of[node["id"]] = HARNESS
        else:
            line, column = call.get("lineNumber", 0), call.get("columnNumber", 0)
            place = Place(call["functionName"], url, line, column)
            owner_of[node["id"]] = places.setdefault(place, len(places))
    return list(places), owner_of
