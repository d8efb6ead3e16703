"""What an app's levels buy, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

FITS_JANK = 0.02
SAVES_LITTLE = 0.95  # of the level above's time
ROOM = 0.9  # of the period: what a level may take at the peak, and still fit
WASTED_SHARE = 0.1


@dataclass(frozen=True)
class Level:
    """Over the whole load, as if this level were held throughout.

    The costs are the main thread's. `gpu_peak_ms` is None if the GPU never fell behind.
    """

    share: float
    cost_ms: float
    jank: float
    peak_ms: float
    gpu_peak_ms: float | None = None

    @property
    def limit_ms(self) -> float:
        return max(self.peak_ms, self.gpu_peak_ms or 0)


def ladder_findings(levels: Sequence[Level], period_ms: float) -> list[str]:
    return [*_saving_nothing(levels), *_not_fitting(levels, period_ms), *_gaps(levels, period_ms)]


def _saving_nothing(levels: Sequence[Level]) -> Iterator[str]:
    """A step that gives up little quality is held to as little."""
    for number, (above, level) in enumerate(pairwise(levels), 1):
        enough = max(SAVES_LITTLE, (level.share / above.share) ** 0.25)
        if level.limit_ms < enough * above.limit_ms:
            continue
        times = f"{level.limit_ms:.1f} ms at the peak, against {above.limit_ms:.1f} a level up"
        if level.gpu_peak_ms is None:
            yield f"Level {number} saves nothing on the main thread: {times}."
        else:
            yield f"Level {number} saves nothing: {times}."


def _not_fitting(levels: Sequence[Level], period_ms: float) -> Iterator[str]:
    lowest = levels[-1]
    if len(levels) > 1 and lowest.jank > FITS_JANK:
        yield (
            f"Even the lowest level does not fit: it drops {lowest.jank:.1%} of frames at "
            f"{lowest.share:.0%} quality, and takes {lowest.limit_ms:.1f} ms of a frame's "
            f"{period_ms:.1f} at the peak. No scheduler can make up for that."
        )


def _gaps(levels: Sequence[Level], period_ms: float) -> Iterator[str]:
    for number, (above, level) in enumerate(pairwise(levels), 1):
        spare_ms, step_ms = ROOM * period_ms - level.limit_ms, above.limit_ms - level.limit_ms
        if not (above.jank > FITS_JANK >= level.jank and 0 < spare_ms < step_ms):
            continue
        wasted = (above.share - level.share) * spare_ms / step_ms
        if wasted >= WASTED_SHARE:
            yield (
                f"The gap between levels {number - 1} and {number} wastes quality: at the peak a "
                f"level of about {level.share + wasted:.0%} would fit, where the app must drop to "
                f"{level.share:.0%}."
            )
