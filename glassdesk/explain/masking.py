"""Testing bars by masking: giving players their background values, and seeing what the agent then does."""

from collections.abc import Callable

import numpy as np

from glassdesk.explain.games import Game
from glassdesk.records.arrays import Floats, Ints, Mask

LEADING_BARS = 4
MOST_POINTS = 12


def trust(game: Game, values: Floats) -> tuple[float | None, float | None, float | None]:
    """For one output's bars, the three trust figures of an `Attribution`. None if masking does nothing.

    The leading one, two, three and four bars are masked, and then all but those.
    """
    leading = ranks(values) < np.arange(1, min(LEADING_BARS, len(values) - 1) + 1)[:, None]
    masked = np.vstack([leading, ~leading])
    actual = game.outcome - game.worth(~masked)
    if abs(actual).sum() < 1e-6:
        return None, None, None
    leaders, others = abs(actual.reshape(2, -1)[:, 1]).tolist()
    return max(1 - float(abs(actual - masked @ values).sum() / abs(actual).sum()), 0.0), leaders, others


def ranks(values: Floats) -> Ints:
    """0 for the largest in size, along the last axis."""
    return np.argsort(-np.abs(values), kind="stable").argsort()


def mask_counts(players: int) -> Ints:
    """From none to all: every count, or evenly spaced ones where there are many players."""
    return np.linspace(0, players, min(players, MOST_POINTS) + 1).round().astype(int)


def masks(values: Floats, rng: np.random.Generator) -> Mask:
    """(…, 3, counts, P): the largest bars first (AIM), a random order, and the smallest first (AUM)."""
    rank, players = ranks(values), values.shape[-1]
    orders = np.stack([rank, rng.permuted(0 * rank + np.arange(players), axis=-1), players - 1 - rank], axis=-2)
    return orders[..., None, :] < mask_counts(players)[:, None]


def changes(game: Game) -> Callable[[Mask], Floats]:
    """How far (…, P) masks move each output. Methods mostly agree on the order, so results are remembered."""
    known: dict[bytes, Floats] = {}

    def change(masked: Mask) -> Floats:
        sets = masked.reshape(-1, masked.shape[-1])
        if fresh := {key: flags for flags in sets if (key := flags.tobytes()) not in known}:
            known.update(zip(fresh, abs(game.worth(~np.array([*fresh.values()])) - game.outcome), strict=True))
        return np.array([known[flags.tobytes()] for flags in sets]).reshape(*masked.shape[:-1], -1)

    return change
