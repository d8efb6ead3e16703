"""Does experiment 3's near-zero cosine hold for other initial weights?"""

import math

import numpy as np

from harness.core.network import PARAMETERS
from harness.judge.charts import Chart, Panel, Series
from harness.judge.findings import Result, Share
from harness.study.experiments.divergence import geometry
from harness.study.experiments.lab import Lab, estimate

CHANCE = 3 / math.sqrt(PARAMETERS)  # three standard deviations between random directions


def run(lab: Lab) -> Result:
    cosines = [row["cosine"] for row in lab.over_seeds(geometry)]
    own = geometry(lab.seed)["cosine"]
    ordered = np.sort(cosines)
    row = {
        "seeds": len(cosines),
        "cosine": estimate(cosines),
        "lowest": min(cosines),
        "median": float(np.median(cosines)),
        "highest": max(cosines),
        "within_chance": Share(np.mean(abs(ordered) < CHANCE)),
        "below_this_seed": Share(np.mean(ordered < own)),
    }
    curve = Series("init seeds", ordered, np.linspace(0, 100, len(ordered) + 1)[1:], "steps")
    panel = Panel("", "cosine", "seeds at or below, %", [curve], x_mark=own)
    return Result(
        "The cosine over init seeds",
        f"Experiment 3 from each init. Seed {lab.seed} gives {own:z.4f}; two random directions "
        f"would lie within ±{CHANCE:.2f}.",
        {"distribution": [row]},
        [Chart("cosine", f"The line is seed {lab.seed}.", [panel])],
    )
