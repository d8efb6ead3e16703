"""A run's raw frames: what its scheduler was told, and what the probe saw."""

import io
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from harness.core.frame import SIGNAL_NAMES, SIGNALS, Array

PROBE = "probe_"


class Logs(NamedTuple):
    """Both have shape (frames, SIGNALS). Only `seen` is scored, and only `told` is replayed."""

    told: Array
    seen: Array


def pack(logs: Logs) -> bytes:
    columns = dict(zip(SIGNAL_NAMES, logs.told.T, strict=True))
    for name, column in zip(SIGNAL_NAMES, logs.seen.T, strict=True):
        columns[PROBE + name] = column
    packed = io.BytesIO()
    np.savez_compressed(packed, **columns)
    return packed.getvalue()


def unpack(data: bytes, prefix: str, signals: Iterable[int]) -> Array:
    """Signals that were not asked for are NaN. In format 1, one log served as both."""
    with np.load(io.BytesIO(data)) as file:
        if prefix + SIGNAL_NAMES[0] not in file:
            prefix = ""
        columns = {signal: file[prefix + SIGNAL_NAMES[signal]] for signal in signals}
    frames = np.full((max(map(len, columns.values())), SIGNALS), np.nan, order="F")
    for signal, column in columns.items():
        frames[:, signal] = column
    return frames
