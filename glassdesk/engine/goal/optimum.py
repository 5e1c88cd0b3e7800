"""The best chance of reaching a goal, by dynamic programming (Das, Ostrov, Radhakrishnan and Srivastav, 2019)."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.goal import Goal

STEP, REACH = 0.004, 2048
"""The grid of log wealth has this many steps on either side of the goal."""


@dataclass(frozen=True)
class Optimum:
    chance: float
    choices: Ints
    """(years, grid) the best portfolio for each wealth."""
    grid: Floats

    def choose(self, year: int, wealth: Floats) -> Ints:
        return self.choices[year, np.searchsorted(self.grid * np.exp(STEP / 2), wealth).clip(max=len(self.grid) - 1)]


def solve(goal: Goal, drifts: Floats, spreads: Floats) -> Optimum:
    """Given the mean and deviation of each portfolio's yearly log growth. Years must be independent."""
    levels = STEP * (np.arange(-REACH, REACH) + 0.5)
    grid, margin = goal.target * np.exp(levels), REACH // 2
    edges = STEP * (np.arange(margin, -margin - 2, -1) + 0.5)
    chances = -np.diff(ndtr((edges - drifts[:, None]) / spreads[:, None].clip(min=1e-9)), axis=1)
    size = 2 * len(grid)
    kernels = np.fft.rfft(chances, size)
    after_flow = np.log(np.maximum(grid + goal.flow, 1e-300) / goal.target)
    value, choices = (levels > 0).astype(float), np.empty((goal.years, len(grid)), np.int8)
    for year in reversed(range(goal.years)):
        landed = np.interp(after_flow, levels, value) * (grid + goal.flow > 0)
        padded = np.fft.rfft(np.pad(landed, margin, "edge"), size)
        options = np.fft.irfft(kernels * padded, size)[:, 2 * margin : 2 * margin + len(grid)]
        choices[year], value = options.argmax(axis=0), options.max(axis=0)
    return Optimum(float(np.interp(np.log(goal.wealth / goal.target), levels, value).clip(0, 1)), choices, grid)


def log_moments(growth: Floats, mixes: Floats) -> tuple[Floats, Floats]:
    """Of each mix's yearly growth, over (rows, N) draws."""
    logs = np.log((mixes @ growth.T).clip(min=1e-6))
    return logs.mean(axis=1), logs.std(axis=1)
