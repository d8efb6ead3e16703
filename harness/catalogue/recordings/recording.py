"""What every reader gives."""

import re
from dataclasses import dataclass, replace

import numpy as np

from harness.core.frame import Array

BRIEF_BELOW_FRAMES = 120


@dataclass(frozen=True)
class Recording:
    times: Array  # in the file's own unit; NaN where a row has none
    notes: list[str]  # what was taken and what was left out, for the user
    heading: str = ""  # what the file calls the times
    is_capture: bool = False  # a tool wrote it, so it is no pattern that was typed to be looped
    is_measured_here: bool = False  # the reader worked out the times, so they are durations in ms

    def without_blanks(self) -> "Recording":
        is_blank = np.isnan(self.times)
        if not is_blank.any():
            return self
        note = f"left out {np.count_nonzero(is_blank)} with no time"
        return replace(self, times=self.times[~is_blank], notes=[*self.notes, note])

    @property
    def is_brief(self) -> bool:
        return self.is_capture and len(self.times) < BRIEF_BELOW_FRAMES


def key(name: str) -> str:
    """`MsBetweenPresents` and `ms_between_presents` are one name."""
    return re.sub(r"[\W_]", "", name.casefold())
