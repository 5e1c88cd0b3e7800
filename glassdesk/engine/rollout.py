"""An agent at work: proposal, preference, rules and fills, day after day."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent, Verdict, live_columns, state_of
from glassdesk.engine.controller import Fees
from glassdesk.engine.market import Market
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.state import State
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.features import SHOCK
from glassdesk.records.session import Action


class View:
    """A market as one agent sees it."""

    def __init__(self, market: Market, card: AgentCard) -> None:
        self.market = market
        self.ticker, self.conditions = market.features.stacked(card.ticker_features, card.market_features)
        self.available = ~np.isnan(self.ticker[..., 0])

    def state(self, accounts: Accounts) -> State:
        own, conditions = accounts.today(self.ticker), self.conditions[accounts.days]
        return state_of(own, conditions, accounts.shares, accounts.close, accounts.value())


@dataclass(frozen=True)
class Evening:
    """The decisions of B accounts after a close."""

    state: State
    verdict: Verdict
    preference: Floats
    action: Ints
    target: Floats
    """(B, N) weights to trade to, and NaN where no order is sent."""


def decide(agent: Agent, view: View, accounts: Accounts, eta: Floats | float, previous: Ints | None) -> Evening:
    """`previous` holds yesterday's actions, and is None on the accounts' first day."""
    state = view.state(accounts)
    verdict = _judge(agent, state, Fees.of(accounts.terms, accounts.value()))
    preference = verdict.preference(eta)
    action = np.where(preference < 0, Action.SWITCH, Action.STAY)
    if previous is None:
        action[(action == Action.STAY) & ~accounts.shares.any(axis=1)] = Action.OPEN
    else:
        action[previous == Action.STOP] = Action.RESUME
    target = np.where((action != Action.STAY)[:, None] & state.available, verdict.wanted, np.nan)
    if accounts.terms.stop and (stopped := view.market.features.market[SHOCK][accounts.days] > 0).any():
        action[stopped] = Action.STOP
        target[stopped] = np.where(accounts.priced, 0, np.nan)[stopped]
    return Evening(state, verdict, preference, action, target)


def roll(agent: Agent, view: View, accounts: Accounts, eta: Floats | float, days: int) -> Iterator[Evening]:
    """Run the accounts through some days. The last evening's orders are left pending."""
    evening = decide(agent, view, accounts, eta, None)
    yield evening
    for _ in range(days - 1):
        accounts.next_day()
        accounts.rebalance(evening.target)
        evening = decide(agent, view, accounts, eta, evening.action)
        yield evening


def _judge(agent: Agent, state: State, fees: Fees) -> Verdict:
    live = live_columns(state)
    if len(live) in (0, state.holding.shape[1]):
        return agent.judge(state, fees)
    verdict = agent.judge(state.columns(live), fees)
    wanted = np.zeros(state.holding.shape)
    wanted[:, live] = verdict.wanted
    return Verdict(wanted, verdict.gain, verdict.cost)
