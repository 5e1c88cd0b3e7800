"""An agent at work: proposal, preference, rules and fills, day after day."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent, Verdict
from glassdesk.engine.controller import Fees
from glassdesk.engine.market import Market
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.state import State
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.features import SHOCK
from glassdesk.records.track import Action


class View:
    """A market as one agent sees it."""

    def __init__(self, market: Market, card: AgentCard) -> None:
        self.market, self.in_shares = market, card.flat is not None
        self.ticker, self.conditions = market.features.read_by(card, market.tickers)
        self.available = ~np.isnan(self.ticker[..., 0])
        if card.flat is None:
            self.stops = market.features.market[SHOCK] > 0
        elif card.flat.stop_feature:
            self.stops = market.features.market[card.flat.stop_feature] >= card.flat.stop_level
        else:
            self.stops = np.zeros(len(market.dates), bool)

    def state(self, agent: Agent, accounts: Accounts) -> State:
        features = accounts.today(self.ticker), self.conditions[accounts.days]
        return agent.proposer.state(*features, accounts.shares, accounts.cash, accounts.close, accounts.value())


@dataclass(frozen=True)
class Evening:
    """The decisions of B accounts after a close."""

    state: State
    columns: Ints
    """The tickers that the verdict is about."""
    verdict: Verdict
    preference: Floats
    action: Ints
    instruction: Floats
    """(B, N) for `Accounts.advance`."""
    staying: Floats
    """The instruction that goes with staying."""


def decide(agent: Agent, view: View, accounts: Accounts, eta: Floats | float, previous: Ints | None) -> Evening:
    """`previous` holds yesterday's actions, and is None on the accounts' first day."""
    state = view.state(agent, accounts)
    columns = agent.proposer.columns(state, view.market.tickers)
    verdict = agent.judge(state.columns(columns), Fees.of(accounts.terms, accounts.value(), accounts.close[:, columns]))
    preference = verdict.preference(eta)
    action = np.where(preference < 0, Action.SWITCH, Action.STAY)
    instruction, staying = np.full((2, *accounts.shares.shape), np.nan)
    instruction[:, columns], staying[:, columns] = verdict.proposal.instruction, verdict.proposal.staying
    stopped = view.stops[accounts.days] & accounts.terms.stop
    if view.in_shares:
        # It trades whatever the controller advises. FinRL exempts the first day from the stop.
        stopped &= previous is not None
        instruction[stopped] = -accounts.shares[stopped]
    else:
        idle = (action == Action.STAY) & (not agent.card.falls_back)
        if agent.card.all_actor:
            action[:] = Action.ALWAYS
        elif previous is None:
            action[idle & ~accounts.shares.any(axis=1)] = Action.OPEN
        else:
            action[idle & (accounts.missed & state.available).any(axis=1)] = Action.RETRY
            action[previous == Action.STOP] = Action.RESUME
        instruction[action == Action.STAY] = staying[action == Action.STAY]
        instruction[stopped] = np.where(accounts.priced[stopped], 0, np.nan)
    action[stopped] = Action.STOP
    return Evening(state, columns, verdict, preference, action, instruction, staying)


def roll(agent: Agent, view: View, accounts: Accounts, eta: Floats | float, days: int) -> Iterator[Evening]:
    """Run the accounts through some days. The last evening's orders are not sent."""
    evening = decide(agent, view, accounts, eta, None)
    yield evening
    for _ in range(days - 1):
        accounts.advance(evening.instruction, view.in_shares)
        evening = decide(agent, view, accounts, eta, evening.action)
        yield evening
