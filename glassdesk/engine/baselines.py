"""What the agents are measured against. The turbulence stop does not apply to them."""

from dataclasses import replace
from datetime import date

import numpy as np

from glassdesk.engine.backtest import NO_ORDERS, Choice, Strategy
from glassdesk.engine.conditions import COVARIANCE_DAYS, LEAST_COVARIANCE_DAYS, daily_returns, shrunk_covariance
from glassdesk.engine.simulator import Accounts
from glassdesk.records.arrays import Dates, Floats
from glassdesk.records.orders import OrderLog
from glassdesk.records.prices import Prices
from glassdesk.records.track import Action, Track


def equal_weight(account: Accounts, last: Choice | None) -> Choice:
    """Buy the same amount of everything that has a price on the first day, and hold it."""
    if last is None:
        priced = account.priced[0]
        return Choice(Action.OPEN, priced / priced.sum(), np.where(priced, 1 / priced.sum(), np.nan))
    return _holding(account, last)


def _holding(account: Accounts, last: Choice) -> Choice:
    """An order that found its market shut is sent again once that has reopened, as an agent's is."""
    return Choice(Action.STAY, last.proposal, np.where(account.missed[0] & account.priced[0], last.proposal, np.nan))


def minimum_variance(prices: Prices, start: int) -> Strategy:
    """Each month, move to the long-only mix that varied least over the past year. `start` is the first day."""
    returns, months = daily_returns(prices).to_numpy(), prices.dates.astype("datetime64[M]")

    def choose(account: Accounts, last: Choice | None) -> Choice:
        day, priced = start + account.days[0], account.priced[0]
        if last is not None and months[day] == months[day - 1]:
            return _holding(account, last)
        window = returns[max(day + 1 - COVARIANCE_DAYS, 0) : day + 1]
        known = priced & (np.isfinite(window).sum(axis=0) >= LEAST_COVARIANCE_DAYS)
        weights = account.weights()[0] * ~priced
        if known.any():
            centred = np.nan_to_num(window[:, known] - np.nanmean(window[:, known], axis=0))
            weights[known] = least_variance(shrunk_covariance(100 * centred)[0]) * (1 - weights.sum())
        return Choice(Action.SWITCH, weights, np.where(priced, weights, np.nan))

    return choose


def least_variance(covariance: Floats) -> Floats:
    """Minimising x'Σx − 2·sum(x) over x ≥ 0 is a least-squares problem, and x has the right proportions."""
    from scipy.optimize import nnls  # Slow to import, and a paper step needs it once a month.

    root = np.linalg.cholesky(covariance)
    weights, _ = nnls(root.T, np.linalg.solve(root, np.ones(len(root))))
    return weights / weights.sum()


def at_same_close(strategy: Strategy) -> Strategy:
    """The same strategy on the terms of flat agents: filled at the close just seen."""

    def choose(account: Accounts, last: Choice | None) -> Choice:
        choice = strategy(account, last)
        return replace(choice, instruction=account.estimate(choice.instruction[None])[0], in_shares=True)

    return choose


def has_index(prices: Prices, dates: Dates) -> bool:
    """Whether there is one that covers these days."""
    if prices.index is None:
        return False
    known, _ = _index_levels(prices)
    return bool(known[0] <= dates[0] and known[-1] >= dates[-1] - np.timedelta64(5, "D"))


def _index_levels(prices: Prices) -> tuple[Dates, Floats]:
    level = prices.adj_close[:, prices.tickers.index(prices.index)]
    return prices.dates[~np.isnan(level)], level[~np.isnan(level)]


def index_track(prices: Prices, dates: Dates, opened: date, opening_value: float) -> Track:
    """The index since the close on which the accounts opened, without fees."""
    known, level = _index_levels(prices)
    level = level[np.searchsorted(known, np.append(dates, np.datetime64(opened)), side="right") - 1]
    nothing, value = np.zeros((len(dates), len(prices.tickers) - 1)), opening_value * level[:-1] / level[-1]
    unknown = dict.fromkeys(("gain", "cost", "preference", "saturation", "novelty"), value * np.nan)
    held = {"cash": 0 * value, "value": value, "shares": nothing, "proposal": nothing}
    return Track(action=np.full(len(value), Action.STAY), orders=OrderLog(*NO_ORDERS), **unknown, **held)
