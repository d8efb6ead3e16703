"""Frame costs from a Chrome trace: how long each task took that began a frame of the page."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from harness.catalogue.recordings.opening import RECORD_IN_CHROME
from harness.catalogue.recordings.recording import Recording
from harness.core.frame import Array
from harness.errors import InputError

TASKS = ("RunTask", "ThreadControllerImpl::RunTask")

Thread = tuple[int, int]  # thread ids repeat across processes


def read_trace(events: Iterable[Any], process: str | None, path: Path) -> Recording:
    trace = _Trace()
    try:
        for event in events:
            trace.add(event)
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{path} has an event that is not a trace event: {error!r}") from None
    thread = trace.page_thread(process, path)
    costs_ms, unmatched = trace.costs_ms(thread)
    notes = ["the main thread's tasks that begin a frame", f"process {thread[0]}"]
    if unmatched:
        notes.append(f"left out {unmatched} with no whole RunTask around them")
    return Recording(costs_ms, notes, is_capture=True, is_measured_here=True)


class _Trace:
    def __init__(self) -> None:
        self.tasks_us: dict[Thread, array[float]] = defaultdict(lambda: array("d"))
        self.frames_us: dict[Thread, array[float]] = defaultdict(lambda: array("d"))
        self.thread_names: dict[Thread, str] = {}
        self.page_processes: list[tuple[float, int]] = []  # since when, and which

    def add(self, event: dict[str, Any]) -> None:
        name = event.get("name")
        if name in TASKS:
            if event.get("dur") is not None:
                self.tasks_us[event["pid"], event["tid"]].extend((event["ts"], event["dur"]))
        elif name == "BeginMainThreadFrame":
            self.frames_us[event["pid"], event["tid"]].append(event["ts"])
        elif name == "thread_name":
            self.thread_names[event["pid"], event["tid"]] = event["args"]["name"]
        elif name in ("TracingStartedInBrowser", "FrameCommittedInBrowser"):
            data = event.get("args", {}).get("data", {})
            for frame in data.get("frames", [data]):
                is_top = not frame.get("parent") and frame.get("isInPrimaryMainFrame", True)
                if is_top and frame.get("processId"):
                    self.page_processes.append((float(event["ts"]), frame["processId"]))

    def page_thread(self, process: str | None, path: Path) -> Thread:
        """The main thread of the process that last held the top frame; an iframe may be busier."""
        threads = [
            thread
            for thread in self.frames_us
            if self.thread_names.get(thread, "CrRendererMain") == "CrRendererMain"
        ]
        if not threads:
            raise InputError(
                f"{path} has no frames of a page (BeginMainThreadFrame events). "
                f"{RECORD_IN_CHROME}, while it animates"
            )
        wanted = process or (str(max(self.page_processes)[1]) if self.page_processes else None)
        chosen = [thread for thread in threads if wanted in (None, str(thread[0]))]
        if len(chosen) != 1:
            counts = ", ".join(f"{t[0]} ({len(self.frames_us[t])} frames)" for t in threads)
            raise InputError(f"{path}: choose the page's renderer with --process: {counts}")
        return chosen[0]

    def costs_ms(self, thread: Thread) -> tuple[Array, int]:
        """Also the number of frames that began in no recorded task."""
        starts, durations = np.unique(np.array(self.tasks_us[thread]).reshape(-1, 2), axis=0).T
        # Of tasks that nest, only the outermost counts.
        ends = starts + durations
        outermost = ends > np.r_[-np.inf, np.maximum.accumulate(ends)][:-1]
        starts, ends = starts[outermost], ends[outermost]
        frames = np.array(self.frames_us[thread])
        task = np.searchsorted(starts, frames, side="right") - 1
        is_in_task = frames <= np.r_[ends, -np.inf][task]
        costs_us = durations[outermost][np.unique(task[is_in_task])]
        return np.asarray(costs_us / 1000), int(np.count_nonzero(~is_in_task))
