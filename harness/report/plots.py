"""Draws charts with matplotlib, in Okabe and Ito's palette for colour-blind readers."""

import io
import math
import re
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from harness.core.frame import LEVEL_NAMES
from harness.judge.charts import Chart, Panel, Series

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8a8a")
MARKERS = "os^DvP*X<>"
GLYPHS = "●■▲◆▼✚★✖◀▶"
LEVEL_COLOURS = ("#56b4e9", "#f0e442", "#d55e00")
INK = "#333334"  # stands for the page's text colour in SVG
PANEL_INCHES = 4.2, 2.9
ROW_INCHES = 0.19  # for each named row
NAMES_WIDTH = 0.27  # of a panel, for the names of its dots
STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tempo",
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.alpha": 0.12,
} | dict.fromkeys(
    ["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"],
    INK,
)

Look = tuple[str, int]  # colour, marker


def legend(chart: Chart) -> dict[str, Look]:
    if any(panel.levels is not None for panel in chart.panels):
        return {name: (colour, 1) for name, colour in zip(LEVEL_NAMES, LEVEL_COLOURS, strict=True)}
    labels = dict.fromkeys(series.label for panel in chart.panels for series in panel.series)
    return {name: (COLOURS[i % len(COLOURS)], i % len(MARKERS)) for i, name in enumerate(labels)}


def png(chart: Chart) -> bytes:
    count = len(chart.panels)
    columns = 3 if count % 3 == 0 and count != 6 else min(2, count)
    rows, looks = math.ceil(count / columns), legend(chart)
    with matplotlib.rc_context(STYLE):
        size = (
            max(6, PANEL_INCHES[0] * columns),
            max(map(_height, chart.panels)) * rows + 0.5 + len(looks) / 16,
        )
        figure = Figure(size, layout="constrained")
        for index, panel in enumerate(chart.panels, 1):
            _draw(figure.add_subplot(rows, columns, index), panel, looks)
        keys = [Line2D([], [], color=c, marker=MARKERS[m], linestyle="") for c, m in looks.values()]
        figure.legend(keys, looks, loc="outside lower center", ncols=columns + 1, frameon=False)
        out = io.BytesIO()
        figure.savefig(out, format="png", dpi=110)
    return out.getvalue()


def svg(panel: Panel, looks: dict[str, Look]) -> str:
    """One panel, to stand inside a page that lays the panels out and gives the legend."""
    with matplotlib.rc_context(STYLE):
        height = _height(panel)
        figure = Figure((PANEL_INCHES[0], height))
        left = min(0.5, max([0.16, *(0.04 + 0.02 * len(tick) for tick in panel.y_ticks)]))
        right = 0.97 - NAMES_WIDTH if panel.names_dots else 0.97
        bottom, top = 0.49 / height, 1 - 0.32 / height
        _draw(figure.add_axes((left, bottom, right - left, top - bottom)), panel, looks)
        out = io.StringIO()
        figure.savefig(out, format="svg", transparent=True)
    text = out.getvalue()
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.DOTALL)
    text = re.sub(r"(?<=<g) id=\"[^\"]*\"|font-family: [^;\"]*;?", "", text)
    return re.sub(r"\s*\n\s*", " ", text).replace(INK, "currentColor")


def _height(panel: Panel) -> float:
    return max(PANEL_INCHES[1], 0.8 + ROW_INCHES * len(panel.y_ticks))


def _name_dots(axes: Axes, panel: Panel, looks: dict[str, Look]) -> None:
    """Names stand in a column to the right, each with a line to its dot."""
    dots = [series for series in panel.series if series.style == "dots"]
    dots.sort(key=lambda series: float(np.mean(np.asarray(series.y))))
    for index, series in enumerate(dots):
        line = {"arrowstyle": "-", "color": looks[series.label][0], "linestyle": ":"}
        axes.annotate(
            series.label[-18:],
            (np.ravel(series.x)[0], np.ravel(series.y)[0]),
            (1.04, (index + 0.5) / len(dots)),
            textcoords="axes fraction",
            fontsize=8,
            arrowprops=line | {"relpos": (0, 0.5)},
        )


def _draw(axes: Axes, panel: Panel, looks: dict[str, Look]) -> None:
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    if panel.levels is not None:
        edges = [np.linspace(0, panel.extent, n + 1) for n in panel.levels.shape[::-1]]
        colours = ListedColormap(LEVEL_COLOURS)
        axes.pcolormesh(*edges, panel.levels, cmap=colours, vmin=0, vmax=2, rasterized=True)
    for series in panel.series:
        _plot(axes, series, *looks[series.label])
    for mark, line in ((panel.x_mark, axes.axvline), (panel.y_mark, axes.axhline)):
        if mark is not None:
            line(mark, color=INK, linewidth=0.8, linestyle="--")
    if panel.y_ticks:
        axes.set_yticks(range(len(panel.y_ticks)), panel.y_ticks)
        axes.set_ylim(len(panel.y_ticks) - 0.5, -0.5)
    if panel.x_scale == "log":
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
    if panel.y_scale == "symlog":
        axes.set_yscale("symlog", linthresh=0.1)
        axes.set_ylim(-0.01, max(1, 1.6 * axes.dataLim.ymax))
        axes.yaxis.set_major_formatter("{x:g}")
    if panel.names_dots:
        _name_dots(axes, panel, looks)
    if panel.y_label == "jank, %" and axes.get_ylim()[1] < 0.1:
        axes.set_ylim(-0.05, 1)  # no jank at all: do not magnify the zero
    axes.minorticks_off()


def _plot(axes: Axes, series: Series, colour: str, marker: int) -> None:
    if series.style == "span":
        assert series.x_end is not None
        axes.hlines(series.y, series.x, series.x_end, colors=colour, linewidth=2)
        return
    looks: dict[str, dict[str, Any]] = {
        "line": {},
        "steps": {"drawstyle": "steps-post"},
        "curve": {"marker": MARKERS[marker], "markersize": 4},
        "specks": {"marker": MARKERS[marker], "markersize": 2.5, "linestyle": ""},
        "dots": {"marker": MARKERS[marker], "markersize": 6, "linestyle": "", "alpha": 0.75},
    }
    axes.plot(series.x, series.y, color=colour, linewidth=1.4, **looks[series.style])
