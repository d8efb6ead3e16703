"""The tuned constants of the calm rule, as `scripts/tune.py` found them."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """A cost is a share of the aim, which is the time that a frame may take."""

    strain_above: float = 0.99  # the main thread's cost above this adds up as strain
    most_strain: float = 0.6
    most_debt: float = 2.3  # in late frames
    drop_to: float = 0.88  # a drop goes to the best level that should cost less than this
    climb_to: float = 0.92  # and so does a climb
    lead: float = 1.0  # how far a rising cost is carried forward
    wait_ms: float = 480.0  # of headroom before a climb
    blind_ms: float = 1500.0  # more, if the main thread was not what made frames late
    payback_ms: float = 400.0  # more again, for each frame that a change of level drops
    backoff: float = 2.5  # a failed climb multiplies the wait by this
    trial_ms: float = 2500.0  # a climb that lasts this long has not failed
    stride: float = 1.2  # a blind climb multiplies the share by at most this, or goes one level
    doubt_ms: float = 40_000.0  # after this long at a level, it fears only half the rise in cost
