"""Refuses numbers that are not the times of single frames, whatever file they came from."""

import re
from pathlib import Path

import numpy as np

from harness.catalogue.recordings.recording import Recording, key
from harness.core.frame import Array
from harness.errors import InputError

FEWEST_CAPTURED_FRAMES = 10
PLAUSIBLE_MEDIAN_MS = 0.05, 1000.0
FEWEST_FOR_A_PATTERN = 10  # fewer numbers rise, or add up to the last, by chance
TOTAL_WITHIN = 1e-3  # the rows are rounded
RAMP_TOP_MS = 100.0  # timestamps in ms soon pass this
RAMP_STEP_MS = 0.05  # timestamps in seconds rise by less, above 20 frames a second
LONGEST_NAME_WORDS = 4  # more are a title or a remark
OWN_HEADING = "frame_ms"

# These match a heading's words. "At 60 fps" is a title, not a rate's name.
_RATE = re.compile(r"(?<!\d )\b([a-z]*fps|hz|frame ?rates?|frames (per )?s(ec|econd)?)\b")
_DURATION = re.compile(r"\b(ms|milliseconds|frame ?times?|durations?)\b")
_TIMESTAMP = re.compile(r"time ?stamps?( \w+)?|time in \w*seconds|cpu ?start.*")
_INDEX = re.compile(r"frame|(frame )?(index|number|no|id)")


def check(recording: Recording, scale: float | None, path: Path) -> None:
    count = len(recording.times)
    if count == 0:
        raise InputError("; ".join([f"{path} holds no frame times", *recording.notes]))
    if recording.is_capture and count < FEWEST_CAPTURED_FRAMES:
        raise InputError(
            f"{path} is too short to replay: a capture needs {FEWEST_CAPTURED_FRAMES} frames, and "
            f"it has {count} ({'; '.join(recording.notes)}). Record for longer, while it animates"
        )
    if recording.is_measured_here:
        return
    _check_heading(recording, path)
    if key(recording.heading) != key(OWN_HEADING):
        _check_not_timestamps(recording.times, scale or 1.0, path)
    median = np.median(recording.times)
    if not (scale or PLAUSIBLE_MEDIAN_MS[0] <= median <= PLAUSIBLE_MEDIAN_MS[1]):
        raise InputError(
            f"{path}: a median of {median:g} does not look like milliseconds. Give --scale: "
            "1000 for seconds, 0.001 for microseconds, or 1 to keep it"
        )


def check_no_total(times: Array, place: str) -> None:
    """`place` is where the last of them is."""
    if len(times) <= FEWEST_FOR_A_PATTERN:
        return
    if abs(times[-1] - np.nansum(times[:-1])) < TOTAL_WITHIN * times[-1]:
        raise InputError(
            f"{place}: {times[-1]:g} is the sum of the times before it. "
            "Delete it if it is a total; if it is a frame, move it to the top"
        )


def _check_heading(recording: Recording, path: Path) -> None:
    heading = recording.heading
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    words = " ".join(re.findall(r"[a-z]+|\d+", spaced.lower()))
    if len(words.split()) > LONGEST_NAME_WORDS:
        return
    if _RATE.search(words) and not _DURATION.search(words):
        kind = "frame rates"
    elif _TIMESTAMP.fullmatch(words):
        kind = "timestamps"
    elif _INDEX.fullmatch(words) and np.all(np.diff(recording.times) == 1):
        kind = "frame numbers"
    else:
        return
    raise InputError(
        f"{path}: '{heading[:80]}' names {kind}, and a recording needs each frame's own time in "
        f"ms. If they are frame times, head them {OWN_HEADING}"
    )


def _check_not_timestamps(times: Array, scale: float, path: Path) -> None:
    steps = np.diff(times)
    rises = len(times) >= FEWEST_FOR_A_PATTERN and steps.min() >= 0 and np.median(steps) > 0
    if rises and not (_is_ramp(times) or _is_ramp(times * scale)):
        raise InputError(
            f"{path}: the values only rise, from {times[0]:g} to {times[-1]:g}, as timestamps do. "
            "A recording needs each frame's own time, so subtract each from the next. "
            f"If they are frame times, head them {OWN_HEADING}"
        )


def _is_ramp(times: Array) -> bool:
    return bool(times[-1] <= RAMP_TOP_MS and np.median(np.diff(times)) >= RAMP_STEP_MS)
