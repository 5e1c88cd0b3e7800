"""Shapley values by sampled orders of arrival."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats, Ints, Mask

Payoff = Callable[[Ints, Mask], Floats]
"""Given (R,) background rows and (R, P) flags of who has today's value, the (R,) outputs."""


@dataclass(frozen=True)
class Estimate:
    base_value: float
    values: Floats
    errors: Floats


def estimate(payoff: Payoff, players: int, rows: Ints, output: float, rng: np.random.Generator) -> Estimate:
    """Give each background row one random order and its reverse, and evaluate every prefix in one batch.

    Each order's gains run from its row's output to `output`, so the values add up exactly. The reversed
    order cancels interactions between pairs. The error covers the choice of both rows and orders.
    """
    arrival = rng.permuted(np.tile(np.arange(players), (len(rows), 1)), axis=1)
    arrival = np.stack([arrival, players - 1 - arrival], axis=1)
    present = arrival[:, :, None, :] < np.arange(1, players)[:, None]
    path = np.empty((len(rows), 2, players + 1))
    path[..., 0] = payoff(rows, np.zeros((len(rows), players), bool))[:, None]
    path[..., 1:-1] = payoff(rows.repeat(2 * (players - 1)), present.reshape(-1, players)).reshape(len(rows), 2, -1)
    path[..., -1] = output
    gains = np.take_along_axis(np.diff(path), arrival, axis=-1).mean(axis=1)
    return Estimate(float(path[:, 0, 0].mean()), gains.mean(axis=0), gains.std(axis=0, ddof=1) / np.sqrt(len(rows)))
