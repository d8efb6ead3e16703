"""Draws one panel on matplotlib's axes, so that each of its series can be found by name."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from harness.core.frame import Array
from harness.judge.charts import Panel, Series
from harness.judge.comparisons import in_series
from harness.report.crowding import along, coinciding, spread
from harness.report.lettering import width_em, wrapped

INK = "#333334"  # stands for the page's text colour in SVG
LEVEL_COLOURS = ("#56b4e9", "#f0e442", "#d55e00")
NAME_POINTS = 9
NAME_INCHES = NAME_POINTS / 72
LINE_INCHES = 1.3 * NAME_INCHES
GAP_INCHES = 0.08  # between two rows, or between a row and its name
LEADER_INCHES = 0.22
LEAST_ROWS_INCHES = 0.5
NAMES_SHARE = 0.32  # of a panel's width, at most
ROW_NAMES_SHARE = 0.46


class Look(NamedTuple):
    colour: str
    marker: str
    dashes: str = "-"


class Layout(NamedTuple):
    """Names are broken into lines. The room, in inches, is what they need around the axes."""

    rows: list[str]
    names: dict[str, str]
    left: float
    right: float
    height: float


def layout(panel: Panel, width: float, least_height: float) -> Layout:
    rows = [wrapped(name, ROW_NAMES_SHARE * width / NAME_INCHES) for name in panel.y_ticks]
    names = {}
    if panel.names_series:
        most_em = NAMES_SHARE * width / NAME_INCHES
        names = {series.label: wrapped(series.label, most_em) for series in panel.series}
    height = max(least_height, sum(map(_height, names.values())))
    if rows:
        height = max(LEAST_ROWS_INCHES, sum(_height(row) + GAP_INCHES for row in rows))
    left = NAME_INCHES * max(map(width_em, rows), default=0) + GAP_INCHES
    right = NAME_INCHES * max(map(width_em, names.values())) + LEADER_INCHES if names else 0
    return Layout(rows, names, left, right, height)


def draw(axes: Axes, panel: Panel, looks: dict[str, Look], room: Layout) -> str:
    """Returns a sentence on the series that coincide, if any do."""
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    if panel.levels is not None:
        edges = [np.linspace(0, panel.extent, n + 1) for n in panel.levels.shape[::-1]]
        colours = ListedColormap(LEVEL_COLOURS)
        axes.pcolormesh(*edges, panel.levels, cmap=colours, vmin=0, vmax=2, rasterized=True)
    for series in _in_rows(axes, panel, room) if room.rows else panel.series:
        _plot(axes, series, looks[series.label], is_crowded=panel.names_series)
    for mark, line in ((panel.x_mark, axes.axvline), (panel.y_mark, axes.axhline)):
        if mark is not None:
            line(mark, color=INK, linewidth=0.8, linestyle="--")
    _set_scales(axes, panel)
    if not room.names:
        return ""
    points = _points(axes, panel)
    _name_series(axes, points, looks, room)
    groups = "; ".join(map(in_series, coinciding(points)))
    return groups and f"These coincide, or nearly: {groups}."


def _height(text: str) -> float:
    return LINE_INCHES * (1 + text.count("\n"))


def _in_rows(axes: Axes, panel: Panel, room: Layout) -> list[Series]:
    """Names the rows, each as tall as its name, and moves the series onto them."""
    heights = np.array([_height(row) + GAP_INCHES for row in room.rows])
    middles = np.cumsum(heights) - heights / 2
    axes.set_yticks(middles, room.rows, ha="left", va="center", fontsize=NAME_POINTS)
    axes.tick_params("y", length=0, pad=72 * room.left)
    axes.set_ylim(heights.sum(), 0)
    return [replace(series, y=middles[np.asarray(series.y, int)]) for series in panel.series]


def _set_scales(axes: Axes, panel: Panel) -> None:
    inches = axes.bbox.width / axes.figure.dpi
    axes.xaxis.set_major_locator(MaxNLocator(max(4, round(1.4 * inches)), steps=[1, 2, 5, 10]))
    if panel.x_scale == "log":
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    if panel.y_scale == "log":
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
    if panel.y_scale == "symlog":
        axes.set_yscale("symlog", linthresh=0.1)
        axes.set_ylim(-0.01, max(1, 1.6 * axes.dataLim.ymax))
        axes.yaxis.set_major_formatter("{x:g}")
    if panel.y_top:
        axes.set_ylim(0, 1.06 * panel.y_top)
    for label, (low, high), set_limits in (
        (panel.x_label, axes.get_xlim(), axes.set_xlim),
        (panel.y_label, axes.get_ylim(), axes.set_ylim),
    ):
        if label.startswith(("jank, %", "changes")) and high < 0.1:
            set_limits(-0.05, 1)  # none at all: do not magnify the zero
        if label == "quality, %" and high > 104:
            set_limits(low, 100 + 0.05 * (100 - low))  # there is none above 100%
    axes.minorticks_off()


def _points(axes: Axes, panel: Panel) -> dict[str, Array]:
    """Where each name is drawn. Where it has both dots and a line, its dots stand for it."""
    to_square, points = axes.transScale + axes.transLimits, {}
    for series in sorted(panel.series, key=lambda series: series.style == "dots"):
        own = to_square.transform(np.column_stack([series.x, series.y]).astype(float))
        own = own[np.isfinite(own).all(axis=1)]
        if len(own):
            points[series.label] = (
                own[own[:, 0].argsort()] if series.style == "dots" else along(own)
            )
    return {s.label: points[s.label] for s in panel.series if s.label in points}


def _name_series(
    axes: Axes, points: dict[str, Array], looks: dict[str, Look], room: Layout
) -> None:
    """Names stand in a column to the right, each with a thread to its series' last point."""
    labels = sorted(points, key=lambda label: points[label][-1, 1])
    ends = [points[label][-1] for label in labels]
    heights = [_height(room.names[label]) / room.height for label in labels]
    middles = spread([end[1] for end in ends], heights)
    x = 1 + 0.8 * LEADER_INCHES * axes.figure.dpi / axes.bbox.width
    threads = LineCollection(
        [[end, (x, y)] for end, y in zip(ends, middles, strict=True)],
        colors=[looks[label].colour for label in labels],
        linewidths=0.9,
        linestyles=":",
        transform=axes.transAxes,
        clip_on=False,
    )
    axes.add_collection(threads, autolim=False)
    for label, y in zip(labels, middles, strict=True):
        name = room.names[label]
        axes.text(x + 0.005, y, name, transform=axes.transAxes, fontsize=NAME_POINTS, va="center")


def _plot(axes: Axes, series: Series, look: Look, is_crowded: bool) -> None:
    """In a crowd, markers are hollow and lines broken, so that what lies beneath shows."""
    if series.style == "span":
        assert series.x_end is not None
        axes.hlines(series.y, series.x, series.x_end, colors=look.colour, linewidth=2)
        return
    styles: dict[str, dict[str, Any]] = {
        "line": {"linestyle": look.dashes},
        "steps": {"drawstyle": "steps-post"},
        "curve": {"marker": look.marker, "markersize": 4, "linestyle": look.dashes},
        "specks": {"marker": look.marker, "markersize": 2.5, "linestyle": ""},
        "crosses": {"marker": "x", "markersize": 6, "linestyle": "", "markeredgewidth": 0.7},
        "dots": {"marker": look.marker, "markersize": 6, "linestyle": ""},
    }
    fill = "none" if is_crowded else "full"
    axes.plot(
        series.x, series.y, color=look.colour, linewidth=1.4, fillstyle=fill, **styles[series.style]
    )
