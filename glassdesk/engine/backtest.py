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
from glassdesk.records.track import Carry, Track

NO_ORDERS = tuple(np.zeros(0, kind) for kind in (int, int, float, float, float, float, float, int))
SATURATED = 0.99
_RECORDED = ("action", "proposal", "gain", "cost", "preference", "saturation", "novelty")


@dataclass(frozen=True)
class Choice:
    """One evening's decision for one account. `Track` describes the fields that are recorded."""

    action: int
    proposal: Floats
    instruction: Floats
    in_shares: bool = False
    gain: float = np.nan
    cost: float = np.nan
    preference: float = np.nan
    saturation: float = np.nan
    novelty: float = np.nan
    request: Floats | None = None
    """The proposer's own instruction, whatever became of it."""
    unrounded: Floats | None = None
    """A flat agent's orders before they are cut to whole shares."""
    staying: Floats | float = np.nan
    """The instruction that goes with staying."""


Strategy = Callable[[Accounts, Choice | None], Choice]
"""Given the account after a close and yesterday's choice, if there was one."""


def following(agent: Agent, market: Market) -> Strategy:
    view = View(market, agent.card)

    def choose(account: Accounts, last: Choice | None) -> Choice:
        evening = decide(agent, view, account, agent.card.eta, None if last is None else np.array([last.action]))
        verdict, columns = evening.verdict, evening.columns
        wanted, request = np.zeros(len(market.tickers)), np.full(len(market.tickers), np.nan)
        wanted[columns], request[columns] = verdict.proposal.wanted[0], verdict.proposal.instruction[0]
        unrounded = None
        if agent.card.flat:
            unrounded = np.zeros(len(market.tickers))
            unrounded[columns] = agent.card.flat.hmax * verdict.proposal.scores[0]
            trial = account.take(np.zeros(1, int))
            trial.trade(request[None])
            wanted = trial.weights()[0]
        judged = view.available[account.days[0], columns]
        count = max(judged.sum(), 1)
        saturation = (np.abs(verdict.proposal.scores[0, judged]) > SATURATED).sum() / count
        changed = np.nan if last is None or last.request is None else np.abs(request - last.request) > 1e-6
        parts = verdict.gain[0], verdict.cost[0], evening.preference[0], saturation, np.sum(changed) / count
        others = request, unrounded, evening.staying[0]
        return Choice(evening.action[0], wanted, evening.instruction[0], view.in_shares, *parts, *others)

    return choose


def run_backtest(
    name: str, strategy: Strategy, market: Market, terms: Terms, report: Report = silent, earlier: Track | None = None
) -> Track:
    """Run over all of the market's days. Given `earlier`, the first is its last, and that decision stands."""
    days = len(market.dates)
    account = Accounts(market.quotes, terms, np.zeros(1, int))
    account.shares[0] = [terms.holdings.get(ticker, 0) for ticker in market.tickers]
    cash, value, shares = np.empty(days), np.empty(days), np.empty((days, len(market.tickers)))
    choices = [_resume(account, earlier)] if earlier else []
    orders = [NO_ORDERS]
    for day in range(days):
        if day % 250 == 0:
            report(Progress(name, day, days))
        cash[day], value[day], shares[day] = account.cash[0], account.value()[0], account.shares[0]
        if len(choices) == day:
            choices.append(strategy(account, choices[-1] if choices else None))
        if sent := _send(account, choices[-1], is_last=day + 1 == days):
            orders.append(_orders(day, *sent))
    report(Progress(name, days, days))
    stages = {stage: np.array([getattr(choice, stage) for choice in choices]) for stage in _RECORDED}
    log = OrderLog(*map(np.concatenate, zip(*orders, strict=True)))
    carry = Carry(choices[-1].instruction, choices[-1].in_shares, choices[-1].request, account.missed[0])
    return Track(cash=cash, value=value, shares=shares, orders=log, carry=carry, **stages)


def _resume(account: Accounts, earlier: Track) -> Choice:
    carry = earlier.carry
    assert carry, "only a paper account's tracks can go on"
    account.holding(earlier.cash[-1], earlier.shares[-1]).missed[0] = carry.missed
    return Choice(earlier.action[-1], earlier.proposal[-1], carry.instruction, carry.in_shares, request=carry.request)


def _send(account: Accounts, choice: Choice, is_last: bool) -> tuple[Floats, Fills] | None:
    """Take the account to the next close, and return the evening's estimate and the fills, if there are orders."""
    instruction = choice.instruction[None]
    if np.isnan(instruction).all():
        if not is_last:
            account.next_day()
        return None
    estimate = np.nan_to_num(instruction) if choice.in_shares else account.estimate(instruction)
    if not is_last:
        return estimate, account.advance(instruction, choice.in_shares)
    if choice.in_shares:
        return estimate, account.trade(instruction)
    nothing = np.zeros_like(estimate)
    return estimate, Fills(estimate, nothing, nothing + np.nan, nothing, (estimate != 0) * Result.PENDING)


def _orders(day: int, estimate: Floats, fills: Fills) -> tuple[np.ndarray, ...]:
    """One day's part of an `OrderLog`."""
    result = np.where((fills.result == Result.NONE) & (estimate != 0), Result.ROUNDED_TO_NOTHING, fills.result)
    sent = np.flatnonzero(result[0])
    columns = estimate, fills.requested, fills.filled, fills.price, fills.fee, result
    return np.full(len(sent), day), sent, *(values[0, sent] for values in columns)
