"""What a scheduler is told at the start of a frame, and the levels it may answer with."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

FULL = 0
REDUCE = 1
DEGRADE = 2
LEVEL_NAMES = ("full", "reduce", "degrade")
MULTIPLIERS = (1.0, 0.7, 0.35)

DEFAULT_BUDGET_MS = 16.67
JANK_TOLERANCE_MS = 1.0
IDLE_NEEDS_MS = 2.0  # a scheduler's idle() runs only with more spare time than this

# A frame is an array with these slots. The first six describe the frame that has just ended.
INTERVAL_MS = 0  # between the starts of its callback and this one
STEP_MS = 1  # between the two animation-frame timestamps
COST_MS = 2  # main-thread time, with style, layout and paint
DRAW_MS = 3  # the part of that spent in the workload's own code
LEVEL = 4  # the level that ran
MISSED = 5  # vsyncs missed; uncapped, 1 for jank
BUDGET_MS = 6  # the refresh period; uncapped, the fixed budget
DEADLINE_MS = 7  # a frame that costs more than this is late
HEAP_GROWTH_BYTES = 8
INPUT_EVENTS = 9
SCROLL_VIEWPORTS = 10
ANIMATIONS = 11
MUTATIONS = 12
ANNOUNCED_MS = 13  # extra work that the caller expects in the coming frame
CORES = 14
IDLE_CALLS = 15  # calls of the scheduler's idle() since the last frame
DECIDE_MS = 16  # what the last decision took
LAG_MS = 17  # how long after its timestamp this frame began
SLACK_MS = 18  # how far this one frame can overrun its deadline before a vsync is missed

SIGNAL_NAMES = (
    "interval_ms",
    "step_ms",
    "cost_ms",
    "draw_ms",
    "level",
    "missed",
    "budget_ms",
    "deadline_ms",
    "heap_growth_bytes",
    "input_events",
    "scroll_viewports",
    "animations",
    "mutations",
    "announced_ms",
    "cores",
    "idle_calls",
    "decide_ms",
    "lag_ms",
    "slack_ms",
)
SIGNALS = len(SIGNAL_NAMES)

# decide() gets a copy of the frame, which goes on with these slots. They are not logged.
VSYNC = 19  # 1 if frames wait for a display
SEAMLESS = 20  # 1 if a change of level is free and cannot be seen
TARGET_MS = 21  # 1000 / targetFps, or 0 to keep up with the display
REASON = 22  # decide() may put one of the reasons below here, for onChange
LEVELS = 23  # how many levels there are to choose from
SHARES = 24  # frame[SHARES + level] is that level's share of quality
MOST_LEVELS = 16

# Without a reason, a step down is put down to overload and a step up to headroom.
NO_GAIN = 1  # shedding did not help, and is undone
REST = 2  # the page has stopped animating
