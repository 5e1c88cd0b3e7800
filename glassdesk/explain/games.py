"""Decisions as games: who the players are, and what the agent would do with only some of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import Fees
from glassdesk.engine.state import State
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.explanation import HOLDING, HOLDINGS, OTHER_STOCKS

CELLS_AT_ONCE = 16_384
"""Tickers times states in one evaluation. More would spill out of the processor's cache."""


@dataclass(frozen=True)
class Game:
    """Each input belongs to one player, and takes today's value when that player is present."""

    players: tuple[str, ...]
    owners: tuple[Ints, ...]
    """For each part of a state, the position in `players` of each input's owner."""
    today: State
    background: State
    output: Callable[[State], Floats]
    readings: Callable[[State], Floats]
    """(B, players) natural values, NaN for a player that has no single value."""

    def payoff(self, rows: Ints, present: Mask) -> Floats:
        batch = max(CELLS_AT_ONCE // self.today.holding.shape[1], 1)
        starts = range(0, len(rows), batch)
        return np.concatenate([self.output(self._mix(rows[s : s + batch], present[s : s + batch])) for s in starts])

    def _mix(self, rows: Ints, present: Mask) -> State:
        parts = zip(self.owners, vars(self.today).values(), vars(self.background).values(), strict=True)
        return State(
            *(np.where(present.take(owner, axis=1), now, then.take(rows, axis=0)) for owner, now, then in parts)
        )


def ticker_game(agent: Agent, today: State, background: State, column: int) -> Game:
    """A ticker's proposed weight in percent: its own features, its holding, the market, and all other stocks."""
    own, market = agent.card.ticker_features, agent.card.market_features
    players = (*own, *market, HOLDING, OTHER_STOCKS)
    ticker, holding = (np.full(part.shape[1:], len(players) - 1) for part in (today.ticker, today.holding))
    ticker[column], holding[column] = range(len(own)), players.index(HOLDING)

    def readings(state: State) -> Floats:
        held = 100 * state.holding[:, column, None]
        return np.hstack([state.ticker[:, column], state.market, held, np.full_like(held, np.nan)])

    owners = (ticker, len(own) + np.arange(len(market)), holding)
    return Game(
        players,
        owners,
        today,
        background,
        lambda state: 100 * agent.propose(state).wanted[:, column],
        readings,
    )


def preference_game(agent: Agent, today: State, background: State, fees: Fees) -> Game:
    """The preference in basis points: each feature across all tickers, the market, and the holdings."""
    own, market = agent.card.ticker_features, agent.card.market_features
    players = (*own, *market, HOLDINGS)
    ticker = np.broadcast_to(np.arange(len(own)), today.ticker.shape[1:])

    def readings(state: State) -> Floats:
        average = np.nansum(state.ticker, axis=1) / np.maximum(state.available.sum(axis=1, keepdims=True), 1)
        return np.hstack([average, state.market, 100 * state.holding.sum(axis=1, keepdims=True)])

    owners = (ticker, len(own) + np.arange(len(market)), np.full(today.holding.shape[1], len(players) - 1))
    return Game(
        players,
        owners,
        today,
        background,
        lambda s: agent.judge(s, fees).preference(agent.card.eta),
        readings,
    )
