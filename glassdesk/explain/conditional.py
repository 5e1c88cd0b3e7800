"""Conditional Shapley values (Aas, Jullum and Løland, 2021): absent players take values that suit the present ones.

A game's background stands for the training days here, so it should have many rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.state import State
from glassdesk.explain import shapley
from glassdesk.explain.games import Game
from glassdesk.records.arrays import Floats, Ints, Mask

ORDERS, DRAWS = 64, 8
"""Pairs of orders, and the draws of the absent players that each order uses for all of its sets."""
BANDWIDTH = 0.1
BANDWIDTHS = np.geomspace(0.05, 3.2, 7)
KEPT_WEIGHT, MOST_NEIGHBOURS = 0.95, 1000
AICC_ROWS = 160
RIDGE = 1e-4
"""Added to the correlations' diagonal, because weights that sum to one make them singular."""


@dataclass(frozen=True)
class Table:
    """States as standardised coordinates. A player with one feature of many tickers is known by its average.

    Holdings that are taken together have no coordinate: they come whole from a training day.
    """

    rows: Floats
    today: Floats
    owners: Ints
    """The player of each coordinate."""
    deviation: Floats
    places: tuple[Ints, ...]
    """For each part of a state, each input's coordinate, or −1."""
    bounds: tuple[tuple[Floats, Floats], ...]

    @classmethod
    def of(cls, game: Game) -> "Table":
        ticker, market, holding, cash = game.owners
        size, alone = ticker.shape[1], np.bincount(holding, minlength=len(game.players))
        kinds = size + 3
        keys = (
            ticker * kinds + np.arange(size),
            market * kinds + size,
            np.where(alone[holding] == 1, holding * kinds + size + 1, -1),
            np.where(alone[cash] == 0, cash * kinds + size + 2, -1),
        )
        flat = np.concatenate([key.ravel() for key in keys])
        names = np.unique(flat[flat >= 0])
        members = (flat[:, None] == names).astype(np.float32)
        inputs = np.vstack([_flattened(game.today), _flattened(game.background)])
        means = np.ma.divide(np.nan_to_num(inputs) @ members, np.isfinite(inputs) @ members).astype(float)
        centre, deviation = means[1:].mean(axis=0).filled(0), means[1:].std(axis=0).filled(0)
        varies = deviation > 1e-6 * np.abs(centre)
        scaled = ((means - centre)[:, varies] / deviation[varies]).filled(0)
        names = names[varies]
        places = tuple(np.where(np.isin(key, names), np.searchsorted(names, key), -1) for key in keys)
        seen = map(np.concatenate, zip(game.today.parts, game.background.parts, strict=True))
        bounds = tuple((np.fmin.reduce(values), np.fmax.reduce(values)) for values in seen)
        return cls(scaled[1:], scaled[0], names // kinds, deviation[varies], places, bounds)

    def shifted(self, state: State, change: Floats) -> State:
        """With (B, C) added to the coordinates, as far as each input has ever gone. A price cannot be negative."""
        steps = np.pad(change * self.deviation, ((0, 0), (0, 1))).astype(np.float32)
        parts = zip(state.parts, self.places, self.bounds, strict=True)
        return State(*((part + steps[:, place]).clip(*bounds) for part, place, bounds in parts))


def empirical(game: Game, rng: np.random.Generator, by_aicc: bool = False) -> shapley.Estimate:
    """Absent players come from training days that resemble today in the present ones."""
    table, players = Table.of(game), len(game.players)
    bandwidths = _by_aicc(game, table, rng) if by_aicc else np.full(players + 1, BANDWIDTH)
    # Evenly spaced through the neighbours' weight, which samples them without bias at a fixed cost.
    quantiles = (np.arange(DRAWS) + rng.random((ORDERS, 1))) / DRAWS
    gaps = table.rows - table.today
    products = (gaps[:, :, None] * gaps[:, None, :]).reshape(len(gaps), -1).T.astype(np.float32)

    def states(orders: Ints, present: Mask) -> Callable[[slice], State]:
        sets, position = _distinct(present)
        squares = _metrics(table, sets).reshape(len(sets), -1).astype(np.float32) @ products
        nearest = squares.argsort(axis=1)[:, :MOST_NEIGHBOURS]
        squares = np.take_along_axis(squares, nearest, axis=1)
        spread = 2 * bandwidths[sets.sum(axis=1), None] ** 2
        weight = np.exp(np.maximum((squares[:, :1] - squares) / spread, -60)).cumsum(axis=1)
        # A set that says nothing about the coordinates has no nearest rows, and keeps them all.
        kept = weight[:, -1] * np.where(squares[:, -1] > 0, KEPT_WEIGHT, 1)
        marks = (quantiles[orders] * kept[position, None]).tolist()
        ranks = np.array([weight[row].searchsorted(mark) for row, mark in zip(position, marks, strict=True)])
        rows, flags = nearest[position[:, None], ranks].ravel(), present.repeat(DRAWS, axis=0)
        return lambda part: game.mix(rows[part], flags[part])

    return _estimate(game, states, rng)


def gaussian(game: Game, rng: np.random.Generator) -> shapley.Estimate:
    """Absent players are drawn from their conditional normal distribution."""
    table = Table.of(game)
    covariance = _covariance(table.rows)
    half = rng.standard_normal((ORDERS, DRAWS // 2, len(covariance))) @ np.linalg.cholesky(covariance).T
    noise, days = np.hstack([half, -half]), rng.choice(game.rows, (ORDERS, DRAWS))
    follow_tickers = _ticker_dependence(game)

    def states(orders: Ints, present: Mask) -> Callable[[slice], State]:
        known, rows, flags = present[:, table.owners], days[orders].ravel(), present.repeat(DRAWS, axis=0)
        # A free draw, moved by its regression on how far it misses the known values, is a conditional draw.
        drawn = noise[orders] + (table.today - noise[orders]) @ _precisions(covariance, known) @ covariance
        change = ((drawn - table.rows[days[orders]]) * ~known[:, None]).reshape(len(rows), -1)
        return lambda part: table.shifted(follow_tickers(rows[part], flags[part]), change[part])

    return _estimate(game, states, rng)


def _estimate(
    game: Game, states: Callable[[Ints, Mask], Callable[[slice], State]], rng: np.random.Generator
) -> shapley.Estimate:
    def payoff(orders: Ints, present: Mask) -> Floats:
        outputs = game.in_batches(DRAWS * len(orders), states(orders, present))
        return outputs.reshape(len(orders), DRAWS, *outputs.shape[1:]).mean(axis=1)

    return shapley.estimate(shapley.by_prefixes(payoff, game.outcome), len(game.players), np.arange(ORDERS), rng)


def _ticker_dependence(game: Game) -> Callable[[Ints, Mask], State]:
    """`Game.mix`. Where players span the tickers, how each ticker differs from the average is conditioned too."""
    owners = game.owners[0]
    if len(owners) == 1 or (owners != owners[0]).any():
        return game.mix
    now, then = (
        (masked - masked.mean(axis=1, keepdims=True)).filled(0)
        for masked in map(np.ma.masked_invalid, (game.today.ticker, game.background.ticker))
    )
    deviation = then.std(axis=(0, 1)) + 1e-9
    covariance = _covariance((then / deviation).reshape(-1, len(deviation)))

    def mix(rows: Ints, present: Mask) -> State:
        sets, position = _distinct(present[:, owners[0]])
        slopes = _precisions(covariance, sets) @ covariance * ~sets[:, None] * deviation / deviation[:, None]
        state = game.mix(rows, present)
        return replace(state, ticker=state.ticker + (now - then[rows]) @ slopes[position].astype(np.float32))

    return mix


def _by_aicc(game: Game, table: Table, rng: np.random.Generator) -> Floats:
    """The bandwidth for each size of set that minimises the corrected Akaike criterion of one such set."""
    players, rows = len(game.players), rng.permutation(game.rows)[:AICC_ROWS]
    sets = rng.permuted(np.arange(players) < np.arange(players + 1)[:, None], axis=1)
    outputs = game.payoff(np.tile(rows, len(sets)), sets.repeat(len(rows), axis=0)).reshape(len(sets), len(rows), -1)
    inner = (table.rows[rows] @ _metrics(table, sets) @ table.rows[rows].T).astype(np.float32)
    own = inner.diagonal(axis1=1, axis2=2)
    squares, criteria = own[:, :, None] + own[:, None] - 2 * inner, []
    for bandwidth in BANDWIDTHS.tolist():
        kernel = np.exp(np.maximum(-squares / (2 * bandwidth**2), -60))
        hat = kernel / kernel.sum(axis=2, keepdims=True)
        freedom, error = hat.trace(axis1=1, axis2=2), np.square(outputs - hat @ outputs).mean(axis=(1, 2))
        room = 1 - (freedom + 2) / len(rows)
        criteria.append(np.log(error + 1e-30) + (1 + freedom / len(rows)) / room.clip(min=1e-9))
    return BANDWIDTHS[np.argmin(criteria, axis=0)]


def _metrics(table: Table, sets: Mask) -> Floats:
    """(S, C, C) matrices M, such that dᵀMd is a row's scaled squared distance on each set."""
    known = sets[:, table.owners]
    return _precisions(_covariance(table.rows), known) / known.sum(axis=1).clip(min=1)[:, None, None] ** 2


def _precisions(covariance: Floats, known: Mask) -> Floats:
    """For each row of flags, the inverse of the known coordinates' covariance, with zeros for the others."""
    both = known[:, :, None] & known[:, None, :]
    return np.linalg.inv(np.where(both, covariance, np.eye(len(covariance)))) * both


def _covariance(centred: Floats) -> Floats:
    return centred.T @ centred / len(centred) + RIDGE * np.eye(centred.shape[1])


def _distinct(sets: Mask) -> tuple[Mask, Ints]:
    _, first, position = np.unique(sets @ 2.0 ** np.arange(sets.shape[1]), return_index=True, return_inverse=True)
    return sets[first], position


def _flattened(state: State) -> Floats:
    return np.hstack([part.reshape(len(part), -1) for part in state.parts], dtype=np.float32)
