"""Recorded frame times, in ms: a list of numbers, a capture, or a Chrome trace."""

import logging
from pathlib import Path

import numpy as np

from harness.catalogue.recordings.checks import check
from harness.catalogue.recordings.documents import read_document
from harness.catalogue.recordings.opening import holds_json
from harness.catalogue.recordings.text import read_text
from harness.core.frame import Array

log = logging.getLogger(__name__)


def read_recording(
    path: Path, column: str | None = None, process: str | None = None, scale: float | None = None
) -> Array:
    """What was taken from the file is logged, at the level INFO."""
    read = read_document if holds_json(path) else read_text
    recording = read(path, column, process).without_blanks()
    check(recording, scale, path)
    times_ms = recording.times * (scale or 1.0)
    details = [f"{len(times_ms)} frames", f"median {np.median(times_ms):.2f} ms", *recording.notes]
    if scale:
        details.append(f"scaled by {scale:g}")
    if recording.is_brief:
        details.append("this is short, and every run loops it many times")
    log.info("Read %s: %s", path, "; ".join(details))
    return times_ms
