"""When the calm rule takes quality back, and how much."""

import math

from harness.core.forecasting.changes import CURRENT, FORMER, HELD_MS, TOLL, cost_ratio, share_ratio
from harness.core.forecasting.excuse import GAINED_MS, LASTS_MS, LEFT_MS, gap_debt
from harness.core.forecasting.meter import DEBT, SLOW_OVER_MS, coming_cost_ms
from harness.core.forecasting.state import (
    BLIND,
    FAILURES,
    HOLD_MS,
    OWED_MS,
    REACH,
    ROOMY_MS,
    SPACING_MS,
    Calm,
)
from harness.core.frame import FULL, SHARES, Array

LONGEST_WAIT_MS = 30_000.0
LEAST_GAIN = 0.1  # or a fine ladder would never be climbed
UNEASY_DEBT = 1.2  # more than one late frame puts a climb off


def affordable(calm: Calm, frame: Array, aim_ms: float) -> int:
    """The best level worth a try. Old lessons fade, or a wrong one would never be put right."""
    now = calm.now
    tuning = calm.tuning
    level = int(calm.changes.now[CURRENT])
    cost_ms = coming_cost_ms(calm.meter.stay, tuning)
    trust = 1 / (1 + calm.changes.now[HELD_MS] / tuning.doubt_ms / (1 + now[FAILURES]))
    reach = math.pow(tuning.stride, now[REACH]) if now[BLIND] + now[FAILURES] > 0 else math.inf
    for target in range(level - 1, -1, -1):
        rise = math.pow(cost_ratio(calm.changes, frame, level, target), trust)
        too_far = target < level - 1 and share_ratio(frame, level, target) > reach
        if too_far or cost_ms * rise > tuning.climb_to * aim_ms:
            return target + 1
    return FULL


def climb(calm: Calm, frame: Array, aim_ms: float) -> int:
    """The level to go to when this one keeps up: the same, until there has long been room."""
    now = calm.now
    tuning = calm.tuning
    change = calm.changes.now
    level = int(change[CURRENT])
    target = affordable(calm, frame, aim_ms)
    uneasy = calm.meter.stay[DEBT] > UNEASY_DEBT + gap_debt(calm.excuse)
    # Until the slow mean has had its time, a rising cost looks level.
    too_soon = change[HELD_MS] < SLOW_OVER_MS
    if target == level or uneasy or too_soon or calm.excuse[GAINED_MS] > HOLD_MS:
        now[ROOMY_MS] = 0
    failures = 0 if level < change[FORMER] else now[FAILURES]
    # The more a climb may lose, and the less quality it would win, the longer it waits.
    stake_ms = (1 + change[TOLL]) * aim_ms + tuning.blind_ms * now[BLIND]
    gain = frame[SHARES + target] - frame[SHARES + level]
    wait_ms = tuning.wait_ms + tuning.payback * stake_ms / max(gain, LEAST_GAIN)
    wait_ms = min(wait_ms * math.pow(tuning.backoff, failures), LONGEST_WAIT_MS)
    if now[ROOMY_MS] < wait_ms or now[OWED_MS] > SPACING_MS:
        return level
    now[FAILURES] = failures
    now[REACH] += 1
    calm.excuse[LEFT_MS] = calm.excuse[LASTS_MS] + wait_ms  # it must outlast the way back up
    return target
