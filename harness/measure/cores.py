"""The cores that this process really has, and how they have been used. A container may have few."""

import math
import time
from pathlib import Path
from typing import NamedTuple

import psutil

CGROUP = Path("/sys/fs/cgroup")


class Usage(NamedTuple):
    """Only the differences between two readings mean anything."""

    busy_s: float
    stolen_s: float


def count() -> float:
    return min(len(_allowed()), _quota())


def usage() -> Usage:
    # The machine's total comes from XNU's host_statistics, which macOS answers from a cache for up
    # to a second. The figures for each core come from host_processor_info, which it does not.
    times = psutil.cpu_times(percpu=True)
    allowed = _allowed()
    if len(times) > len(allowed):
        times = [each for core, each in enumerate(times) if core in allowed]
    stolen_s = sum(getattr(each, "steal", 0.0) for each in times)
    if _quota() < len(allowed):
        # The other cores are the neighbours', and their work takes nothing from the quota.
        return Usage(_used_by_container_s(), stolen_s * _quota() / len(allowed))
    # Idle time is counted exactly, where busy time is only sampled at each tick.
    idle_s = sum(each.idle + getattr(each, "iowait", 0.0) for each in times)
    return Usage(len(times) * time.monotonic() - idle_s - stolen_s, stolen_s)


def _allowed() -> list[int]:
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):
        return process.cpu_affinity()
    return list(range(psutil.cpu_count() or 1))


def _quota() -> float:
    """In cores, by either version of Linux's control groups."""
    words = _words("cpu.max") or _words("cpu/cpu.cfs_quota_us") + _words("cpu/cpu.cfs_period_us")
    return int(words[0]) / int(words[1]) if words and words[0].isdigit() else math.inf


def _used_by_container_s() -> float:
    if words := _words("cpu.stat"):
        return int(words[words.index("usage_usec") + 1]) / 1e6
    return int(_words("cpuacct/cpuacct.usage")[0]) / 1e9


def _words(name: str) -> list[str]:
    path = CGROUP / name
    return path.read_text(encoding="ascii").split() if path.exists() else []
