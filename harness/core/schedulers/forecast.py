"""The scheduler to ship: calm by default, and frame-exact where changes of level are seamless."""

from typing import NamedTuple

from harness.core.forecasting.calm import calm_level
from harness.core.forecasting.exact import Exact, exact_level, new_exact
from harness.core.forecasting.state import Calm, new_calm
from harness.core.forecasting.tuning import Tuning
from harness.core.frame import FULL, SEAMLESS, VSYNC, Array

ANY_LADDER = True
RESTS_AT_FULL = True
COMPACT = True
USUAL_STEP = 0.2  # the calm rule bears with the jank that this much quality is worth
SWEEP = [{"price": price} for price in (0.01, 0.025, 0.05, 0.12, 0.35, 1.0)]


class State(NamedTuple):
    calm: Calm
    exact: Exact


def start(seed: int, price: float = 0.05, tuning: Tuning | None = None) -> State:
    """`price` is the jank that a point of quality is worth: low is smooth, and high is rich."""
    if price <= 0:
        raise ValueError("price must be above 0")
    return State(new_calm(tuning or Tuning(), USUAL_STEP * price), new_exact(price))


def decide(state: State, frame: Array) -> int:
    if frame[SEAMLESS] == 0:
        return calm_level(state.calm, frame)
    # The exact rule sees only the main thread. On a display, the calm one guards against the rest.
    best = calm_level(state.calm, frame) if frame[VSYNC] > 0 else FULL
    return exact_level(state.exact, frame, best)
