"""Watches what else the machine does during a run. It never sees the run's frames."""

import contextlib
import time
from collections.abc import Iterable

import psutil

from harness.measure import cores
from harness.records.runs import Health

WINDOW_S = 0.5
FEWEST_WINDOWS = 4  # a mean is taken over at least this many
BROWSER_CORES = 2
# Limits, in cores, on the mean over a run and on its worst window.
OTHER_MEAN, OTHER_PEAK = 0.2, 0.5
STOLEN_MEAN, STOLEN_PEAK = 0.1, 0.5
SUSPEND_S = 1.0


class Watch:
    def __init__(self, ours: Iterable[psutil.Process]) -> None:
        self.own_s = dict.fromkeys([psutil.Process(), *ours], 0.0)
        self.wall_offset_s = time.time() - time.monotonic()
        self.first = self.last = self._read()
        self.peaks = (0.0, 0.0)

    def _read(self) -> tuple[float, float, float]:
        """The time, and the CPU seconds that others have used and that the hypervisor took."""
        for process in self.own_s:
            with contextlib.suppress(psutil.Error):  # one that has ended keeps its last reading
                self.own_s[process] = sum(process.cpu_times()[:2])
        usage = cores.usage()
        return time.monotonic(), usage.busy_s - sum(self.own_s.values()), usage.stolen_s

    def sample(self) -> Health:
        """The health so far. Call it about once a window."""
        before, self.last = self.last, self._read()
        other, stolen = _rates(before, self.last, WINDOW_S)
        self.peaks = max(self.peaks[0], other), max(self.peaks[1], stolen)
        other, stolen = _rates(self.first, self.last, FEWEST_WINDOWS * WINDOW_S)
        # The monotonic clock stands still while the machine sleeps.
        suspended_s = abs(time.time() - time.monotonic() - self.wall_offset_s)
        figures = other, self.peaks[0], stolen, self.peaks[1], suspended_s
        return Health(*(round(figure, 3) for figure in figures))


def _rates(start: tuple[float, ...], end: tuple[float, ...], least_s: float) -> tuple[float, float]:
    span_s = max(end[0] - start[0], least_s)
    return max(0.0, end[1] - start[1]) / span_s, (end[2] - start[2]) / span_s


def disturbance(health: Health) -> str | None:
    """Why a run must be set aside. Others may use half of the cores that the browser leaves."""
    spare = max(0, cores.count() - BROWSER_CORES) / 2
    if health.suspended_s > SUSPEND_S:
        return f"the machine was suspended for {health.suspended_s:.0f} s"
    if health.other_cpu > OTHER_MEAN + spare or health.other_cpu_peak > OTHER_PEAK + spare:
        return f"other processes used up to {health.other_cpu_peak:.1f} cores"
    if health.stolen_cpu > STOLEN_MEAN + spare or health.stolen_cpu_peak > STOLEN_PEAK + spare:
        return f"the hypervisor took up to {health.stolen_cpu_peak:.1f} cores"
    return None
