"""The calm rule, for changes of level that cost time and can be seen. Each is an experiment."""

from harness.core.display import PAUSE_MS
from harness.core.forecasting.changes import (
    AGE,
    CURRENT,
    DELAY,
    FORMER,
    HELD_MS,
    WATCHED,
    begin_change,
    learn_saving,
    watch_change,
)
from harness.core.forecasting.climb import climb
from harness.core.forecasting.drop import drop, must_drop
from harness.core.forecasting.excuse import GAPS, aim_of
from harness.core.forecasting.meter import FRAMES, MEAN_MS, measure_cost, measure_pace
from harness.core.forecasting.state import BURST, HOLD_MS, OWED_MS, ROOMY_MS, SPACING_MS, Calm
from harness.core.frame import COST_MS, FULL, INTERVAL_MS, LEVELS, REASON, REST, STEP_MS, Array

PIPELINE = 2  # frames that the GPU may still have from before a change
FEW_FRAMES = 4
MOST_OWED_MS = 3 * SPACING_MS
# Gaps that are this alike and this short are no pauses, but a GPU that is far behind.
CRAWL_ALIKE = 0.1
CRAWL_MS = 450.0


def after_frame(calm: Calm, frame: Array) -> int:
    change = calm.changes.now
    stay = calm.meter.stay
    level = int(change[CURRENT])
    aim_ms = aim_of(calm.excuse, frame, level == frame[LEVELS] - 1)
    change[AGE] += 1
    if change[AGE] <= WATCHED and level != change[FORMER]:
        watch_change(calm.changes, calm.meter, frame, aim_ms)
    if change[AGE] <= change[DELAY] + PIPELINE:
        return level
    measure_cost(calm.meter, calm.tuning, frame, aim_ms)
    measure_pace(calm.meter, frame, aim_ms, calm.forgiven + calm.excuse[GAPS])
    if stay[FRAMES] == WATCHED:
        learn_saving(calm.changes, frame, stay[MEAN_MS])
    if change[HELD_MS] < HOLD_MS:
        return level
    if must_drop(calm, frame, aim_ms):
        return drop(calm, frame, aim_ms)
    return climb(calm, frame, aim_ms)


def calm_level(calm: Calm, frame: Array) -> int:
    now = calm.now
    before = calm.meter.before
    step_ms = frame[STEP_MS]
    level = int(calm.changes.now[CURRENT])
    calm.changes.now[HELD_MS] += step_ms
    now[ROOMY_MS] += step_ms
    now[OWED_MS] = max(0.0, now[OWED_MS] - step_ms)
    now[BURST] += 1
    crawls = step_ms < CRAWL_MS and abs(step_ms - before[INTERVAL_MS]) < CRAWL_ALIKE * step_ms
    if step_ms - frame[COST_MS] < PAUSE_MS or crawls:
        level = after_frame(calm, frame)
    else:
        if now[BURST] <= FEW_FRAMES:  # a page that draws a frame now and then has time for full
            level = FULL
            frame[REASON] = REST
        now[BURST] = min(now[BURST] / 2, FEW_FRAMES)
    before[INTERVAL_MS] = frame[INTERVAL_MS]
    before[COST_MS] = frame[COST_MS]
    if level != calm.changes.now[CURRENT]:
        begin_change(calm.changes, calm.meter.stay, frame, level)
        now[ROOMY_MS] = 0
        now[OWED_MS] = min(now[OWED_MS] + SPACING_MS, MOST_OWED_MS)
    return level
