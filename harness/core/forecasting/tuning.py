"""The tuned constants of the calm rule, as `scripts/tune.py` found them."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """A cost is a share of the aim, which is the time that a frame may take."""

    strain_above: float = 1.01  # the main thread's cost above this adds up as strain
    most_strain: float = 0.798
    most_debt: float = 2.63  # in late frames
    drop_to: float = 0.915  # a drop goes to the best level that should cost less than this
    climb_to: float = 0.958  # and so does a climb
    lead: float = 1.88  # how far a rising cost is carried forward
    wait_ms: float = 130.0  # of headroom before a climb,
    payback: float = 3.53  # and this times the time at stake over the quality to be won
    blind_ms: float = 111.0  # more is at stake if the main thread was not what made frames late
    backoff: float = 2.7  # a failed climb multiplies the wait by this
    trial_ms: float = 1660.0  # a climb that lasts this long has not failed
    stride: float = 1.46  # a blind climb multiplies the share by at most this, or goes one level
    doubt_ms: float = 80300.0  # after this long at a level, it fears only half the rise in cost
