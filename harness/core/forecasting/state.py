"""What the calm rule remembers."""

from typing import NamedTuple

import numpy as np

from harness.core.forecasting.changes import Changes, new_changes
from harness.core.forecasting.excuse import EXCUSE_SLOTS
from harness.core.forecasting.meter import Meter, new_meter
from harness.core.forecasting.tuning import Tuning
from harness.core.frame import Array

# Slots of Calm.now.
ROOMY_MS = 0  # for how long the level above has looked affordable
OWED_MS = 1  # each change adds SPACING_MS, and time pays it off
FAILURES = 2  # of climbs, in a row
REACH = 3  # how many strides a blind climb may take
BLIND = 4  # 1 if the main thread's cost did not explain the last drop
BURST = 5  # frames since the last pause, and some of those before it
CALM_SLOTS = 6

HOLD_MS = 280.0  # no level is left sooner
SPACING_MS = 2200.0  # so that there are under 30 changes a minute


class Calm(NamedTuple):
    tuning: Tuning
    forgiven: float  # the share of frames that may be late
    meter: Meter
    changes: Changes
    excuse: Array
    now: Array


def new_calm(tuning: Tuning, forgiven: float) -> Calm:
    return Calm(
        tuning, forgiven, new_meter(), new_changes(), np.zeros(EXCUSE_SLOTS), np.zeros(CALM_SLOTS)
    )
