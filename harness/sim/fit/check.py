"""Holds a fitted situation to a visit that it was not fitted on."""

from dataclasses import dataclass

import numpy as np

from harness.catalogue.built_in import ORACLE
from harness.catalogue.level_costs import stays
from harness.catalogue.schedulers import find_scheduler
from harness.catalogue.situations import Situation
from harness.core.curve import new_curve
from harness.core.score import WARMUP_MS, share_of_slots
from harness.records.runs import seed_for
from harness.sim.fit.frames import Frames
from harness.sim.playback import play

REPLAYS = 5
# A figure may be off by the first of these, plus the second as a share of the larger value.
JANK_TOLERANCE = 0.02, 0.25
COST_TOLERANCE = 1.0, 0.2


@dataclass(frozen=True)
class Agreement:
    figure: str
    measured: float
    modelled: float
    holds: bool


def check(situation: Situation, tour: Frames) -> list[Agreement]:
    """The model is taken through the same levels at the same times."""
    shown = tour.shown(situation.apply_after_frames)
    points = [
        (tour.times_ms[frame] / 1000, shown[frame])
        for stay in stays(shown)
        for frame in (stay[0], stay[-1])
    ]
    # A plan is a line between its points, so each level is held up to the next one's start.
    for i in range(1, len(points) - 1, 2):
        points[i] = points[i + 1][0], points[i][1]
    replays = []
    for rep in range(REPLAYS):
        playback = play(find_scheduler(ORACLE), situation, seed_for(rep), new_curve(points))
        replays.append(_figures(Frames.of(playback.frames, tour.period_ms)))
    agreements = []
    for figure, measured in _figures(tour).items():
        modelled = float(np.mean([replay[figure] for replay in replays]))
        least, share = JANK_TOLERANCE if figure == "jank" else COST_TOLERANCE
        holds = abs(modelled - measured) <= least + share * max(modelled, measured)
        agreements.append(Agreement(figure, measured, modelled, holds))
    return agreements


def _figures(frames: Frames) -> dict[str, float]:
    """Figures that do not depend on when the load came, since it need not repeat."""
    scored = frames.times_ms >= WARMUP_MS
    missed = float(frames.missed[scored].sum())
    return {
        "jank": share_of_slots(missed, int(scored.sum()), missed, vsync=True),
        "median_cost_ms": float(np.median(frames.cost_ms[scored])),
        "p90_cost_ms": float(np.quantile(frames.cost_ms[scored], 0.9)),
    }
