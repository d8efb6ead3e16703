"""Ways in which a version looks fast only because it is broken."""

import re
from collections.abc import Sequence

import numpy as np

from harness.records.runs import Run

FEWEST_BASE_RUNS = 3  # in which the base may still show the same
PIXELS_KEPT = 0.99
MORE_RESTING = 0.25


def defects(own: Sequence[Run], base: Sequence[Run] | None = None) -> list[str]:
    if not own or (base is not None and len(base) < FEWEST_BASE_RUNS):
        return []
    known = {_without_numbers(text) for run in base or () for text in run.page.console_errors}
    errors = dict.fromkeys(text for run in own for text in run.page.console_errors)
    found = [
        f"it logs the error “{text}”" for text in errors if _without_numbers(text) not in known
    ]
    if base is None or base[0].spec.workload == own[0].spec.workload:
        return found
    pixels, base_pixels = (max(run.page.most_pixels for run in side) for side in (own, base))
    if pixels < PIXELS_KEPT * base_pixels:
        found.append(
            f"at full, its canvas has {pixels:,} pixels and the base's has {base_pixels:,}"
        )
    resting, base_resting = (np.median([run.page.resting for run in side]) for side in (own, base))
    if resting > base_resting + MORE_RESTING:
        found.append(
            f"it draws nothing for {resting:.0%} of a run, and the base for {base_resting:.0%}"
        )
    return found


def _without_numbers(text: str) -> str:
    return re.sub(r"\d+", "", text)
