"""A chart as data. The report draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

from harness.core.frame import Array


@dataclass(frozen=True)
class Series:
    """Series with the same label share a colour. A `span` runs from x to x_end."""

    label: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "dots", "specks", "curve", "steps", "span", "crosses"] = "line"
    x_end: ArrayLike | None = None


@dataclass(frozen=True)
class Panel:
    """`levels` is a map of decisions over `extent` in both directions, shown in place of series."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series] = ()
    x_scale: Literal["linear", "log"] = "linear"
    y_scale: Literal["linear", "log", "symlog"] = "linear"
    y_ticks: Sequence[str] = ()
    x_mark: float | None = None
    y_mark: float | None = None
    levels: Array | None = None
    extent: float = 1.0
    y_top: float | None = None  # for panels that share a scale from 0
    by_legend: bool = False  # for series that cannot hide one another

    @property
    def names_series(self) -> bool:
        """Whether each series gets its name beside it. Rows have their names already."""
        return len({s.label for s in self.series}) > 1 and not (self.by_legend or self.y_ticks)


@dataclass(frozen=True)
class Chart:
    """In a `paired` chart, each jank panel is followed by its quality panel, on the same row.

    Colours go by a label's place in `order`, whether or not the labels before it are drawn.
    """

    name: str
    description: str
    panels: Sequence[Panel] = field(default_factory=list)
    paired: bool = False
    order: Sequence[str] = ()
