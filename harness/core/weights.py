"""Trained parameters, with the inputs that their training never saw change."""

from typing import NamedTuple

from harness.core.frame import Array


class Weights(NamedTuple):
    """`pinned` maps such an input's index to its one value, which the network is then always fed.

    Training says nothing about any other value, so the live one could only mislead.
    """

    values: Array
    pinned: dict[int, float]
