"""When the calm rule sheds quality, and how much."""

from harness.core.forecasting.changes import CURRENT, FORMER, HELD_MS, TOLL, share_ratio
from harness.core.forecasting.excuse import (
    DESCENT_MS,
    GAIN,
    ORIGIN,
    ORIGIN_MS,
    gap_debt,
    grant,
    pace_ms,
)
from harness.core.forecasting.meter import (
    DEBT,
    FRAMES,
    RUN_FRAMES,
    STRAIN,
    clear,
    coming_cost_ms,
    is_rough,
)
from harness.core.forecasting.state import BLIND, FAILURES, REACH, Calm
from harness.core.frame import ANNOUNCED_MS, COST_MS, LEVELS, NO_GAIN, REASON, SEAMLESS, Array

EXPLAINS = 0.8  # a cost above this share of the aim explains late frames
THROUGHOUT = 0.5  # a level never kept up if it was late for this share of its stay
GAPPY_BELOW = 1.5  # hiccups at a pace below this many aims may be the app's own gaps
MOST_FAILURES = 4


def gaps_remain(calm: Calm) -> bool:
    """Whether the hiccups that began this descent are still coming."""
    on_trial = float(calm.changes.now[HELD_MS]) < calm.tuning.trial_ms
    return on_trial and float(calm.excuse[ORIGIN_MS]) == 0 and is_rough(calm.meter.stay)


def must_drop(calm: Calm, frame: Array, aim_ms: float) -> bool:
    stay = calm.meter.stay
    if stay[DEBT] > calm.tuning.most_debt + gap_debt(calm.excuse):
        return True
    if stay[STRAIN] > calm.tuning.most_strain:
        return True
    if calm.changes.now[CURRENT] == frame[LEVELS] - 1:
        return gaps_remain(calm)
    # Announced work is shed only if it would drop more frames than two changes are worth.
    worth_ms = 2 * (1 + float(calm.changes.now[TOLL])) * aim_ms
    return float(frame[SEAMLESS]) == 0 and float(frame[ANNOUNCED_MS]) > worth_ms


def follow_descent(calm: Calm, step_ms: float, gappy: bool) -> bool:
    """Begin a descent, or go on with one. Returns whether it has so far been in vain."""
    change = calm.changes.now
    excuse = calm.excuse
    stay = calm.meter.stay
    # A level that kept up for a while did help, and the load has risen since.
    throughout = stay[RUN_FRAMES] > THROUGHOUT * stay[FRAMES]
    if change[CURRENT] > change[FORMER] and (throughout or gaps_remain(calm)):
        excuse[DESCENT_MS] += change[HELD_MS]
        margin = GAPPY_BELOW if is_rough(stay) else 1.0  # a rough pace is hard to measure
        return step_ms * margin > GAIN * float(excuse[ORIGIN_MS])
    excuse[DESCENT_MS] = 0
    excuse[ORIGIN] = change[CURRENT]
    excuse[ORIGIN_MS] = 0 if gappy else step_ms
    return False


def drop(calm: Calm, frame: Array, aim_ms: float) -> int:
    """The level to go to when this one is overloaded."""
    now = calm.now
    tuning = calm.tuning
    stay = calm.meter.stay
    level = int(calm.changes.now[CURRENT])
    former = int(calm.changes.now[FORMER])
    held_ms = calm.changes.now[HELD_MS]
    lowest = int(frame[LEVELS]) - 1
    step_ms = pace_ms(stay, aim_ms)
    cost_ms = max(coming_cost_ms(stay, tuning), min(frame[COST_MS], calm.meter.before[COST_MS]))
    blind = cost_ms < EXPLAINS * aim_ms or frame[SEAMLESS] > 0
    gappy = blind and is_rough(stay) and step_ms < GAPPY_BELOW * aim_ms
    in_vain = follow_descent(calm, step_ms, gappy)
    if level == lowest:
        grant(calm.excuse, stay, aim_ms, in_vain)
        clear(stay, STRAIN)
        frame[REASON] = NO_GAIN
        return int(calm.excuse[ORIGIN]) if in_vain else level

    failed = level < former and held_ms < tuning.trial_ms * (1 + now[FAILURES])
    now[BLIND] = 1 if blind else 0
    now[FAILURES] = min(now[FAILURES] + 1, MOST_FAILURES) if failed else 0
    now[REACH] = 0 if failed else 1
    if gappy or (blind and in_vain):
        return lowest
    if failed and held_ms < tuning.trial_ms:
        lowest = former
    load = (step_ms if blind else cost_ms + frame[ANNOUNCED_MS]) / aim_ms
    for target in range(level + 1, lowest):
        if load * share_ratio(frame, level, target) < tuning.drop_to:
            return target
    return lowest
