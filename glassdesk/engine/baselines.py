"""What the agents are measured against."""

import numpy as np

from glassdesk.engine.backtest import NO_ORDERS, Choice, Strategy
from glassdesk.engine.market import Market
from glassdesk.engine.simulator import Accounts
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import OrderLog
from glassdesk.records.prices import Prices
from glassdesk.records.session import Action, Track


def buy_and_hold(weights: Floats) -> Strategy:
    """Trade to some weights on the first day and never again. The turbulence stop does not apply."""

    def choose(account: Accounts, last: Choice | None) -> Choice:
        if last is None:
            return Choice(Action.OPEN, weights, np.where(account.priced[0], weights, np.nan))
        # A ticker whose market was shut on the day of the fill is bought as soon as it can be.
        missed = ~np.isnan(last.target) & (weights > 0) & ~account.priced[0]
        return Choice(Action.STAY, weights, np.where(missed, weights, np.nan))

    return choose


def equal_weights(market: Market) -> Floats:
    """Over the tickers that have a price on the first day."""
    priced = ~np.isnan(market.quotes.fill[0])
    return priced / priced.sum()


def index_track(prices: Prices, market: Market, opening_value: float) -> Track | None:
    """The index from the first close, without fees. None unless it covers the market's days."""
    if prices.index is None:
        return None
    level = prices.adj_close[:, prices.tickers.index(prices.index)]
    dates, level = prices.dates[~np.isnan(level)], level[~np.isnan(level)]
    if dates[0] > market.dates[0] or dates[-1] < market.dates[-1] - np.timedelta64(5, "D"):
        return None
    level = level[np.searchsorted(dates, market.dates, side="right") - 1]
    days, nothing = len(level), np.zeros(market.quotes.close.shape)
    unknown, value = np.full(days, np.nan), opening_value * level / level[0]
    return Track(
        np.full(days, Action.STAY),
        unknown,
        unknown,
        unknown,
        0 * value,
        value,
        nothing,
        nothing,
        OrderLog(*NO_ORDERS),
    )
