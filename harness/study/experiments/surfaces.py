"""Experiment 4: each network's decisions over a slice of its inputs, beside B1's."""

from typing import Any

from harness.core.frame import Array
from harness.judge.charts import Chart, Panel
from harness.judge.findings import Result, Share
from harness.study.experiments.imitation import (
    GRID_EXTENT,
    GRID_SHAPE,
    b1_levels,
    distilled,
    grid_agreement,
    learned_online,
    network_levels,
    probe_grid,
    untrained,
)
from harness.study.experiments.lab import Lab

GLYPHS = ".+#"


def networks(seed: int) -> dict[str, Array]:
    """The study trains this online network from the next seed."""
    return {
        "random": untrained(seed),
        "online": learned_online(seed + 1),
        "distilled": distilled(seed).values,
    }


def surfaces(named: dict[str, Array]) -> dict[str, Any]:
    levels = {"b1": b1_levels(probe_grid())}
    levels |= {name: network_levels(values, probe_grid()) for name, values in named.items()}
    return {name: flat.reshape(GRID_SHAPE) for name, flat in levels.items()}


def surface_chart(name: str, named: dict[str, Array]) -> Chart:
    panels = [
        Panel(title, "ema_fast", "ema_slow", levels=levels, extent=GRID_EXTENT)
        for title, levels in surfaces(named).items()
    ]
    return Chart(name, "The level chosen at each point, with the other inputs at rest.", panels)


def run(lab: Lab) -> Result:
    named = networks(lab.seed)
    rows = [{"network": n, "agreement": Share(grid_agreement(v))} for n, v in named.items()]
    return Result(
        "Experiment 4: decision surfaces",
        f"ema_fast runs across and ema_slow upward, each from 0 to {GRID_EXTENT}. "
        "In the text panels, . is full, + is reduce and # is degrade.",
        {"agreement": rows},
        [surface_chart("surfaces", named)],
        {
            name: "\n".join("".join(GLYPHS[level] for level in row) for row in levels[::-1])
            for name, levels in surfaces(named).items()
        },
    )
