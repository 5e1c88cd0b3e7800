"""Shapley values by sampled orders of arrival."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats, Ints, Mask

Payoff = Callable[[Ints, Mask], Floats]
"""Given (R,) background rows and (R, P) flags of who has today's value, the (R, …) outputs."""
Walk = Callable[[Ints, Ints], Floats]
"""Given (R,) rows and (R, P) orders of the players, the (R, 2, P + 1, …) outputs along each order and its reverse."""


@dataclass(frozen=True)
class Estimate:
    """Where there are several outputs, they are the last axis."""

    base_value: Floats
    values: Floats
    errors: Floats
    samples: int

    @classmethod
    def of(cls, base_value: Floats, draws: Floats, samples: int) -> "Estimate":
        """From independent (R, P, …) draws of the values."""
        errors = draws.std(axis=0, ddof=min(len(draws) - 1, 1)) / np.sqrt(len(draws))
        return cls(base_value, draws.mean(axis=0, dtype=float), errors, samples)


def estimate(walk: Walk, players: int, rows: Ints, rng: np.random.Generator) -> Estimate:
    """Give each background row one random order and its reverse.

    Each order's gains run from its row's output to today's, so the values add up exactly. The reversed
    order cancels interactions between pairs. The error covers the choice of both rows and orders.
    """
    orders = rng.permuted(np.tile(np.arange(players), (len(rows), 1)), axis=1)
    path = walk(rows, orders)
    steps = np.diff(path, axis=2)
    gains = np.empty_like(steps[:, 0])
    gains[np.arange(len(rows))[:, None], orders] = (steps[:, 0] + steps[:, 1, ::-1]) / 2
    return Estimate.of(path[:, 0, 0].mean(axis=0, dtype=float), gains, 2 * len(rows))


def by_prefixes(payoff: Payoff, output: Floats) -> Walk:
    """The walk that suits any game: every prefix of every order, evaluated in one batch."""

    def walk(rows: Ints, orders: Ints) -> Floats:
        count, players = orders.shape
        arrival = orders.argsort(axis=1)
        present = np.stack([arrival, players - 1 - arrival], axis=1)[:, :, None, :] < np.arange(1, players)[:, None]
        path = np.empty((count, 2, players + 1, *np.shape(output)))
        path[:, :, 0] = payoff(rows, np.zeros((count, players), bool))[:, None]
        inner = payoff(rows.repeat(2 * (players - 1)), present.reshape(-1, players))
        path[:, :, 1:-1] = inner.reshape(path[:, :, 1:-1].shape)
        path[:, :, -1] = output
        return path

    return walk
