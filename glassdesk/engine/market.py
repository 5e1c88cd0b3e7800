"""Everything that agents and accounts need from a data set."""

from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.quotes import Quotes, adjusted_quotes, traded_quotes
from glassdesk.records.arrays import Dates, Ints
from glassdesk.records.features import Features
from glassdesk.records.prices import PRICE_COLUMNS, Prices


@dataclass(frozen=True)
class Market:
    dates: Dates
    tickers: tuple[str, ...]
    quotes: Quotes
    features: Features

    def cut(self, days: slice, columns: Ints | None = None) -> "Market":
        columns = np.arange(len(self.tickers)) if columns is None else columns
        tickers = tuple(self.tickers[column] for column in columns)
        return Market(self.dates[days], tickers, self.quotes.cut(days, columns), self.features.on(days).of(columns))


def tradable(prices: Prices, until: np.datetime64 | None = None) -> Prices:
    """The prices up to a date, without the index and the days on which only it has a bar."""
    columns = np.flatnonzero([ticker != prices.index for ticker in prices.tickers])
    days = ~np.isnan(prices.close[:, columns]).all(axis=1)
    if until is not None:
        days &= prices.dates <= until
    if days.all() and prices.index is None:
        return prices
    cells = np.ix_(np.flatnonzero(days), columns)
    return replace(
        prices,
        dates=prices.dates[days],
        tickers=tuple(prices.tickers[column] for column in columns),
        index=None,
        indicators={name: values[cells] for name, values in prices.indicators.items()},
        **{name: getattr(prices, name)[cells] for name in PRICE_COLUMNS},
    )


def build_market(prices: Prices) -> Market:
    """From `tradable` prices."""
    # These need pandas, which training workers and explanations can do without.
    from glassdesk.engine.conditions import market_features
    from glassdesk.engine.indicators import ticker_features

    quotes = traded_quotes(prices) if prices.events_known else adjusted_quotes(prices)
    return Market(prices.dates, prices.tickers, quotes, Features(ticker_features(prices), market_features(prices)))
