"""Charts as SVG and PNG, in Okabe and Ito's palette for colour-blind readers."""

import io
import math
import re
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from harness.core.frame import LEVEL_NAMES
from harness.judge.charts import Chart, Panel
from harness.report.lettering import fonts_for, spelled_out, wrapped
from harness.report.panels import INK, LEVEL_COLOURS, Look, draw, layout

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8a8a")
MARKERS = "os^DvP*X<>"
GLYPHS = dict(zip(MARKERS + "x", "●■▲◆▼✚★✖◀▶×", strict=True))
DASHES = ("-", "--", "-.")
# In inches: a panel's width and the height of its axes, by how many panels share a row.
USUAL_SIZE = 4.2, 2.1
WIDE_SIZES = {1: (10.5, 3.0), 2: (6.0, 2.4)}
LEFT, RIGHT, BOTTOM, TOP = 0.72, 0.22, 0.5, 0.1  # the margins for ticks and labels
STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tempo",
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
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


class Drawing(NamedTuple):
    svg: str
    remark: str


def legend(chart: Chart) -> dict[str, Look]:
    if any(panel.levels is not None for panel in chart.panels):
        return {name: Look(c, "s") for name, c in zip(LEVEL_NAMES, LEVEL_COLOURS, strict=True)}
    styles = {series.label: series.style for panel in chart.panels for series in panel.series}
    looks = {}
    for i, label in enumerate(dict.fromkeys([*chart.order, *styles])):
        if styles.get(label) == "crosses":
            looks[label] = Look(INK, "x")
        elif label in styles:
            looks[label] = Look(*(each[i % len(each)] for each in (COLOURS, MARKERS, DASHES)))
    return looks


def columns(count: int) -> int:
    """How many of these panels or pictures share a row, where there is room."""
    return 3 if count in (5, 6, 9) else min(count, 4)


def chart_columns(chart: Chart) -> int:
    count = len(chart.panels)
    if chart.paired:
        return 4 if count % 4 == 0 else 2
    if count > 3 and any(panel.names_series for panel in chart.panels):
        return 2 if count == 4 else 3  # the names need room
    return columns(count)


def svg(panel: Panel, looks: dict[str, Look], size: tuple[float, float] = USUAL_SIZE) -> Drawing:
    """One panel, for a page that lays the panels out and gives their titles and legend."""
    width, room = size[0], layout(panel, *size)
    height = room.height + BOTTOM + TOP
    left = room.left + 0.04 if room.rows else LEFT
    inner_width = width - left - max(RIGHT, room.right + 0.04)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|.* not support")  # the browser draws it
        figure = Figure((width, height))
        box = left / width, BOTTOM / height, inner_width / width, room.height / height
        remark = draw(figure.add_axes(box), panel, looks, room)
        out = io.StringIO()
        figure.savefig(out, format="svg", transparent=True)
    text = out.getvalue()
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], flags=re.DOTALL)
    text = re.sub(r"(?<=<g) id=\"[^\"]*\"|font-family: [^;\"]*;?", "", text)
    return Drawing(re.sub(r"\s*\n\s*", " ", text).replace(INK, "currentColor"), remark)


def png(chart: Chart) -> bytes:
    names = [text for panel in chart.panels for text in (panel.title, *panel.y_ticks)]
    families, lacking = fonts_for("".join([*names, *legend(chart)]))
    chart = replace(chart, panels=[_drawable(panel, lacking) for panel in chart.panels])
    count, looks = len(chart.panels), legend(chart)
    across = 3 if count % 3 == 0 and count != 6 else min(2, count)
    down, (width, height) = math.ceil(count / across), WIDE_SIZES[2]
    rooms = [layout(panel, width, height) for panel in chart.panels]
    with matplotlib.rc_context(STYLE | {"font.family": families}):
        height = down * (max(room.height for room in rooms) + 1.2) + 0.4
        figure = Figure((width * across, height), layout="constrained")
        for index, (panel, room) in enumerate(zip(chart.panels, rooms, strict=True), 1):
            axes = figure.add_subplot(down, across, index)
            remark = draw(axes, panel, looks, room)
            axes.set_title(wrapped(panel.title, 20))
            if remark:
                axes.set_xlabel(f"{panel.x_label}\n{wrapped(remark, 24)}")
        if not all(panel.names_series for panel in chart.panels):
            keys = [Line2D([], [], color=c, marker=m, linestyle="") for c, m, _ in looks.values()]
            figure.legend(keys, looks, loc="outside lower center", ncols=3, frameon=False)
        out = io.BytesIO()
        figure.savefig(out, format="png", dpi=100)
    return out.getvalue()


def _drawable(panel: Panel, lacking: set[str]) -> Panel:
    return replace(
        panel,
        title=spelled_out(panel.title, lacking),
        y_ticks=[spelled_out(name, lacking) for name in panel.y_ticks],
        series=[replace(s, label=spelled_out(s.label, lacking)) for s in panel.series],
    )
