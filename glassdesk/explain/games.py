"""Decisions as games: who the players are, and what the agent would do with only some of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import Fees
from glassdesk.engine.network import Array
from glassdesk.engine.state import State
from glassdesk.explain.shapley import Walk
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.explanation import HOLDINGS, OTHER_STOCKS, input_name
from glassdesk.records.goal import LAST_RETURN, MIX_SHARE, WEALTH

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
    output: Callable[[State], Array]
    """(B,), or (B, O) for several outputs."""
    readings: Callable[[State], Floats]
    """(B, players) natural values, NaN for a player that has no single value."""
    blank: Floats | None = None
    """(N, F) features that a flat network cannot tell from a masked ticker's."""
    shortcut: Callable[["Game"], Walk] | None = None
    """A faster way along orders of the players, for all of the outputs that the game began with."""

    @cached_property
    def outcome(self) -> Floats:
        return self.output(self.today)[0]

    @property
    def rows(self) -> Ints:
        return np.arange(len(self.background.cash))

    @property
    def batch(self) -> int:
        return max(CELLS_AT_ONCE // self.today.holding.shape[1], 1)

    def only(self, columns: Ints | int) -> "Game":
        """The game for some of the outputs, or for one."""
        whole = self.shortcut

        def shortcut(game: Game) -> Walk:
            assert whole
            return lambda rows, orders: whole(game)(rows, orders)[..., columns]

        return replace(self, output=lambda state: self.output(state)[:, columns], shortcut=whole and shortcut)

    def payoff(self, rows: Ints, present: Mask) -> Floats:
        return self.in_batches(len(rows), lambda part: self.mix(rows[part], present[part]))

    def worth(self, coalitions: Mask) -> Floats:
        """The mean output over the background for each of (S, P) sets of players."""
        outputs = self.payoff(np.tile(self.rows, len(coalitions)), coalitions.repeat(len(self.rows), axis=0))
        return outputs.reshape(len(coalitions), len(self.rows), *outputs.shape[1:]).mean(axis=1)

    def in_batches(self, count: int, states: Callable[[slice], State]) -> Floats:
        return np.concatenate([self.output(states(slice(s, s + self.batch))) for s in range(0, count, self.batch)])

    def mix(self, rows: Ints, present: Mask) -> State:
        parts = zip(self.owners, self.today.parts, self.background.parts, strict=True)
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
    return Game(players, owners, today, background, agent.proposer.output, readings, agent.proposer.blank).only(column)


def goal_game(agent: Agent, today: State, background: State) -> Game:
    """Every proposed weight in percent, then the preference in points. Each input is a player of its own."""
    assets = agent.card.tickers
    players = (WEALTH, *agent.card.market_features)
    players += tuple(input_name(asset, kind) for kind in (LAST_RETURN, MIX_SHARE) for asset in assets)
    market, returns, mix = np.split(np.arange(len(players)), [-2 * len(assets), -len(assets)])

    def readings(state: State) -> Floats:
        return np.hstack([state.market, state.ticker[..., 0], 100 * state.holding])

    output = portfolio_game(agent, today, background, Fees(0.0)).output
    return Game(players, (returns[:, None], market, mix, mix[-1]), today, background, output, readings)


def portfolio_game(agent: Agent, today: State, background: State, fees: Fees) -> Game:
    """Every proposed weight in percent, then a flat agent's orders in shares, then the preference in basis points.

    The players are each feature across all tickers, each market feature, and the holdings.
    """
    own, market = agent.card.ticker_features, agent.card.market_features
    players = (*own, *market, HOLDINGS)
    ticker = np.broadcast_to(np.arange(len(own)), today.ticker.shape[1:])

    def output(state: State) -> Array:
        verdict = agent.judge(state, fees)
        orders = [agent.card.flat.hmax * verdict.proposal.scores] if agent.card.flat else []
        parts = [100 * verdict.proposal.wanted, *orders, verdict.preference(agent.card.eta)[:, None]]
        return array_namespace(state.cash).hstack(parts)

    def readings(state: State) -> Floats:
        average = np.nansum(state.ticker, axis=1) / np.maximum(state.available.sum(axis=1, keepdims=True), 1)
        return np.column_stack([average, state.market, 100 * agent.proposer.propose(state).held.sum(axis=1)])

    holdings = np.array(len(players) - 1)
    owners = ticker, len(own) + np.arange(len(market)), holdings.repeat(today.holding.shape[1]), holdings
    return Game(players, owners, today, background, output, readings, agent.proposer.blank)
