"""Recording one account's run through a market."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.engine.rollout import View, decide
from glassdesk.engine.simulator import Accounts, Fills
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import OrderLog, Result, Terms
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import Track

NO_ORDERS = tuple(np.zeros(0, kind) for kind in (int, int, float, float, float, float, float, int))
_RECORDED = ("action", "proposal", "gain", "cost", "preference")


@dataclass(frozen=True)
class Choice:
    """One evening's decision for one account."""

    action: int
    proposal: Floats
    target: Floats
    gain: float = np.nan
    cost: float = np.nan
    preference: float = np.nan


Strategy = Callable[[Accounts, Choice | None], Choice]
"""Given the account after a close and yesterday's choice, if there was one."""


def following(agent: Agent, market: Market) -> Strategy:
    view = View(market, agent.card)

    def choose(account: Accounts, last: Choice | None) -> Choice:
        evening = decide(agent, view, account, agent.card.eta, None if last is None else np.array([last.action]))
        verdict = evening.verdict
        parts = verdict.gain[0], verdict.cost[0], evening.preference[0]
        return Choice(evening.action[0], verdict.wanted[0], evening.target[0], *parts)

    return choose


def run_backtest(name: str, strategy: Strategy, market: Market, terms: Terms, report: Report = silent) -> Track:
    """Run over all of the market's days."""
    days = len(market.dates)
    account = Accounts(market.quotes, terms, np.zeros(1, int))
    account.shares[0] = [terms.holdings.get(ticker, 0) for ticker in market.tickers]
    cash, value, shares = np.empty(days), np.empty(days), np.empty((days, len(market.tickers)))
    choices: list[Choice] = []
    orders = [NO_ORDERS]
    for day in range(days):
        if day % 250 == 0:
            report(Progress(name, day, days))
        cash[day], value[day], shares[day] = account.cash[0], account.value()[0], account.shares[0]
        choices.append(strategy(account, choices[-1] if choices else None))
        target = choices[-1].target[None]
        estimate = None if np.isnan(target).all() else account.estimate(target)
        if day + 1 < days:
            account.next_day()
        if estimate is not None:
            orders.append(_orders(day, estimate, account.rebalance(target) if day + 1 < days else _pending(estimate)))
    report(Progress(name, days, days))
    stages = {stage: np.array([getattr(choice, stage) for choice in choices]) for stage in _RECORDED}
    log = OrderLog(*map(np.concatenate, zip(*orders, strict=True)))
    return Track(cash=cash, value=value, shares=shares, orders=log, **stages)


def _pending(estimate: Floats) -> Fills:
    nothing = np.zeros_like(estimate)
    return Fills(estimate, nothing, nothing + np.nan, nothing, np.where(estimate != 0, Result.PENDING, Result.NONE))


def _orders(day: int, estimate: Floats, fills: Fills) -> tuple[np.ndarray, ...]:
    """One day's part of an `OrderLog`."""
    result = np.where((fills.result == Result.NONE) & (estimate != 0), Result.ROUNDED_TO_NOTHING, fills.result)
    sent = np.flatnonzero(result[0])
    columns = estimate, fills.requested, fills.filled, fills.price, fills.fee, result
    return np.full(len(sent), day), sent, *(values[0, sent] for values in columns)
