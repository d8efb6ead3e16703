"""A scheduler on a made-up display, in plain Python, for what the simulator does not model."""

import math

import numpy as np

from harness.catalogue.schedulers import find_scheduler
from harness.core import frame as f
from harness.core.display import judge, new_display


class Screen:
    def __init__(self, scheduler="forecast"):
        self.scheduler = find_scheduler(scheduler)
        self.state = self.scheduler.start(1)
        self.display = new_display(True, 16.67)
        self.frame = np.zeros(f.SIGNALS)
        self.rng = np.random.default_rng(1)

    def play(self, seconds, hz=60, main=3.0, fixed=0.3, compositor=0.0, fixed_compositor=0.0):
        """Returns each frame's level, and the vsyncs missed."""
        frame, period, levels, missed = self.frame, 1000 / hz, [], 0
        while seconds > 0:
            judge(self.display, frame)
            level = self.scheduler.module.decide(self.state, frame)
            share = f.MULTIPLIERS[level] * self.rng.normal(1, 0.02)
            cost = main * share + fixed
            lag = frame[f.LAG_MS] % period
            end = max(lag + max(cost, compositor * share + fixed_compositor), period)
            step = math.floor(end / period) * period
            frame[[f.LEVEL, f.COST_MS, f.STEP_MS]] = level, cost, step
            frame[[f.INTERVAL_MS, f.LAG_MS]] = end - lag, end - step
            levels.append(level)
            missed += round(step / period) - 1
            seconds -= (end - lag) / 1000
        return np.array(levels), missed

    @property
    def hz(self):
        return 1000 / self.frame[f.BUDGET_MS]
