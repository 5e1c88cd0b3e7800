"""Decisions as games: who the players are, and what the agent would do with only some of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import Fees
from glassdesk.engine.state import State
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.explanation import HOLDINGS, OTHER_STOCKS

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
    """A ticker's proposed weight or order: its own features, the market, its holding, and all other stocks."""
    own, market, account = agent.card.ticker_features, agent.card.market_features, agent.proposer.account_players
    players = (*own, *market, *account, OTHER_STOCKS)
    ticker, holding = (np.full(part.shape[1:], len(players) - 1) for part in (today.ticker, today.holding))
    ticker[column], holding[column] = range(len(own)), players.index(account[0])

    def readings(state: State) -> Floats:
        held = [state.holding[:, column], state.cash] if agent.card.flat else [100 * state.holding[:, column]]
        return np.column_stack([state.ticker[:, column], state.market, *held, state.cash * np.nan])

    owners = ticker, len(own) + np.arange(len(market)), holding, np.array(players.index(account[-1]))
    return Game(players, owners, today, background, lambda state: agent.proposer.output(state)[:, column], readings)


def preference_game(agent: Agent, today: State, background: State, fees: Fees) -> Game:
    """The preference in basis points: each feature across all tickers, the market, and the holdings."""
    own, market = agent.card.ticker_features, agent.card.market_features
    players = (*own, *market, HOLDINGS)
    ticker = np.broadcast_to(np.arange(len(own)), today.ticker.shape[1:])

    def readings(state: State) -> Floats:
        average = np.nansum(state.ticker, axis=1) / np.maximum(state.available.sum(axis=1, keepdims=True), 1)
        return np.column_stack([average, state.market, 100 * agent.proposer.propose(state).held.sum(axis=1)])

    holdings = np.array(len(players) - 1)
    owners = ticker, len(own) + np.arange(len(market)), holdings.repeat(today.holding.shape[1]), holdings
    return Game(players, owners, today, background, lambda s: agent.judge(s, fees).preference(agent.card.eta), readings)
