"""Tells overload from a cap, a slow display or an app's own gaps.

They look alike until quality is shed. Lateness that is still there at the lowest level is excused
for a while, and if the descent to that level gained nothing, it is undone.
"""

from harness.core.forecasting.meter import (
    FRAMES,
    HICCUPS,
    HICCUPS_OVER,
    RUN_FRAMES,
    RUN_MISSED,
    RUN_MS,
    is_rough,
)
from harness.core.frame import BUDGET_MS, DEFAULT_BUDGET_MS, STEP_MS, TARGET_MS, VSYNC, Array
from harness.core.scale import clamp

# Slots of an excuse.
PACE_MS = 0  # a regular pace that is excused, or 0
GAPS = 1  # or else a share of late frames
LEFT_MS = 2
LASTS_MS = 3
GAINED_MS = 4  # the time that frames have gained on the excused pace
ORIGIN = 5  # the level at which the latest descent began
ORIGIN_MS = 6  # the pace there, or 0 if it had only hiccups to complain of
DESCENT_MS = 7  # how long the descent has taken
EXCUSE_SLOTS = 8

GAIN = 0.87  # shedding has helped if it cut the time between frames to this share
MARGIN = 1.06  # on the pace that is excused
GAPS_MARGIN = 2.0  # times the share of hiccups, since shorter gaps come with them
GAP_DEBT = 10.0  # an app with gaps may run up more debt, by this times their share
OUTRUN_MS = 1000.0  # an excuse ends once frames have gained this much on it
LONGER = 3  # each descent in vain makes the next excuse this many times as long
LONGEST_MS = 240_000.0
RESPITE = 7  # an excuse lasts at least this many times as long as it took to find


def aim_of(excuse: Array, frame: Array, at_lowest: bool) -> float:
    """The time that a frame may take. A display below 60 Hz may be a busy GPU, until excused."""
    if not at_lowest:
        excuse[LEFT_MS] -= frame[STEP_MS]
    excuse[GAINED_MS] = max(0.0, excuse[GAINED_MS] + GAIN * excuse[PACE_MS] - frame[STEP_MS])
    if excuse[LEFT_MS] < 0 or excuse[GAINED_MS] > OUTRUN_MS:
        excuse[PACE_MS] = 0
        excuse[GAPS] = 0
    slowest_ms = max(DEFAULT_BUDGET_MS, frame[TARGET_MS]) if frame[VSYNC] > 0 else frame[BUDGET_MS]
    return float(max(min(frame[BUDGET_MS], slowest_ms), excuse[PACE_MS]))


def gap_debt(excuse: Array) -> float:
    return float(GAP_DEBT * excuse[GAPS])


def pace_ms(stay: Array, aim_ms: float) -> float:
    """The time between the frames of the run, with its hiccups played down."""
    most_ms = aim_ms * (stay[RUN_FRAMES] + stay[RUN_MISSED] + 1)
    return float(min(stay[RUN_MS], most_ms) / stay[RUN_FRAMES])


def grant(excuse: Array, stay: Array, aim_ms: float, in_vain: bool) -> None:
    if is_rough(stay):
        excuse[GAPS] += GAPS_MARGIN * stay[HICCUPS] / min(stay[FRAMES], HICCUPS_OVER)
    else:
        excuse[PACE_MS] = MARGIN * pace_ms(stay, aim_ms)
    least_ms = RESPITE * (excuse[DESCENT_MS] + stay[RUN_MS])
    excuse[LASTS_MS] = clamp(excuse[LASTS_MS] * (LONGER if in_vain else 1), least_ms, LONGEST_MS)
    excuse[LEFT_MS] = excuse[LASTS_MS]
    excuse[GAINED_MS] = 0
    excuse[ORIGIN_MS] = LONGEST_MS  # the descent is over
