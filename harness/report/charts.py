"""The charts of runs' figures, in a report on measured runs."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from harness.judge.cells import group, values
from harness.judge.charts import Chart, Panel, Series
from harness.judge.comparisons import Comparison
from harness.records.runs import Arm, Run

T = TypeVar("T")


class Arrangement:
    """A panel for each workload, with a series for each scheduler.

    With one scheduler, as in a gate, it is the workloads that share a panel.
    """

    def __init__(self, runs: Sequence[Run]) -> None:
        workloads, schedulers = zip(*group(runs), strict=True) if runs else ((), ())
        self.by_scheduler = len(set(schedulers)) == 1 and len(workloads) > 1
        self.labels = list(dict.fromkeys(workloads if self.by_scheduler else schedulers))

    def panels(self, cells: Mapping[Arm, T]) -> dict[str, dict[str, T]]:
        """By the panel's title, and then by the series' label."""
        found: dict[str, dict[str, T]] = {}
        for arm, cell in cells.items():
            title, label = arm[::-1] if self.by_scheduler else arm
            found.setdefault(title, {})[label] = cell
        return found


def trade_off(runs: Sequence[Run]) -> Chart:
    arrangement, panels = Arrangement(runs), []
    for title, cells in arrangement.panels(group(runs)).items():
        janks = {label: 100 * values(members, "jank") for label, members in cells.items()}
        qualities = {label: 100 * values(members, "quality") for label, members in cells.items()}
        if any(np.isnan(each).any() for each in qualities.values()):
            dots = [
                Series(label, jank, np.full(len(jank), row), "dots")
                for row, (label, jank) in enumerate(janks.items())
            ]
            panels.append(Panel(title, "jank, %; quality is unknown", "", dots, y_ticks=[*cells]))
        else:
            dots = [Series(label, qualities[label], janks[label], "dots") for label in cells]
            panels.append(Panel(title, "quality, %", "jank, %", dots))
    description = "A dot is a run. Less jank and more quality are better."
    return Chart("trade-off", description, panels, order=arrangement.labels)


def differences(comparisons: Sequence[Comparison]) -> Chart:
    judged = [c for c in comparisons if c.jank_diff_ci_pp]
    paired, panels = any(c.quality_diff_ci_pp for c in judged), []
    for workload in dict.fromkeys(c.workload for c in judged):
        own = [c for c in judged if c.workload == workload]
        rows = [f"{c.a} − {c.b}" for c in own]
        for metric in ("jank", "quality") if paired else ("jank",):
            found = [
                (row, getattr(c, f"{metric}_diff_pp"), *interval)
                for row, c in enumerate(own)
                if (interval := getattr(c, f"{metric}_diff_ci_pp"))
            ]
            row, mean, low, high = np.reshape(found, (-1, 4)).T
            series = [Series(metric, low, row, "span", high), Series(metric, mean, row, "dots")]
            panels.append(Panel(workload, f"{metric}, points", "", series, y_ticks=rows, x_mark=0))
    description = "The first scheduler minus the second. A bar is the interval."
    return Chart("differences", description, panels, paired)
