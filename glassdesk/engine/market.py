"""Everything that agents and accounts need from a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from glassdesk.engine.quotes import Quotes, quotes_of
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Dates, Ints, Mask
from glassdesk.records.features import DAILY_RETURN, Features
from glassdesk.records.prices import Prices


@dataclass(frozen=True)
class Market:
    dates: Dates
    tickers: tuple[str, ...]
    quotes: Quotes
    features: Features

    def available(self, card: AgentCard) -> Mask:
        """(T, N): where the agent has all of its features."""
        return ~np.isnan(self.features.read_by(card, self.tickers)[0][..., 0])

    def cut(self, days: slice, columns: Ints | None = None) -> "Market":
        columns = np.arange(len(self.tickers)) if columns is None else columns
        tickers = tuple(self.tickers[column] for column in columns)
        return Market(self.dates[days], tickers, self.quotes.cut(days, columns), self.features.on(days).of(columns))

    def delisting(self, first_days_without: Mapping[str, date]) -> "Market":
        """On each of these days, that ticker's shares turn into cash at its last close."""
        quotes = self.quotes
        split, dividend = quotes.split.copy(), quotes.dividend.copy()
        for ticker, day in first_days_without.items():
            cell = self.dates == np.datetime64(day), self.tickers.index(ticker)
            split[cell], dividend[cell] = 0, quotes.close[cell]
        return replace(self, quotes=Quotes.of(quotes.fill, quotes.close, split, dividend))


def tradable(prices: Prices, until: np.datetime64 | None = None) -> Prices:
    """The prices up to a date, without the index and the days on which only it has a bar.

    Where tickers that rest at weekends are mixed with some that do not, weekends are left out too.
    """
    columns = np.flatnonzero([ticker != prices.index for ticker in prices.tickers])
    bars = ~np.isnan(prices.close[:, columns])
    weekend = ~np.is_busday(prices.dates)
    rests = ~np.logical_or.accumulate(bars & weekend[:, None])
    days = bars.any(axis=1) & ~(weekend & (rests & is_active(bars)).any(axis=1))
    if until is not None:
        days &= prices.dates <= until
    if days.all() and prices.index is None:
        return prices
    cells = np.ix_(np.flatnonzero(days), columns)
    tickers = tuple(prices.tickers[column] for column in columns)
    return prices.mapped(lambda table: table[cells], dates=prices.dates[days], tickers=tickers, index=None)


def is_active(bars: Mask) -> Mask:
    """(T, N): whether each ticker has a bar on that day or the six before, as it has across a holiday."""
    counts = bars.cumsum(axis=0, dtype=np.int32)
    return counts > np.vstack([np.zeros_like(counts[:7]), counts[:-7]])


def build_market(prices: Prices, cards: Sequence[AgentCard] = (), until: np.datetime64 | None = None) -> Market:
    """From `tradable` prices, with the usual features and any others that these agents read."""
    # These need pandas, which training workers and explanations can do without.
    from glassdesk.engine.conditions import daily_returns, market_features
    from glassdesk.engine.flat_features import flat_features
    from glassdesk.engine.indicators import ticker_features

    # Later splits are part of the vendor's adjustment, so they are undone before the later days are cut off.
    quotes, prices = quotes_of(prices, is_traded_as_quoted(prices, cards)), tradable(prices, until)
    flat = flat_features(prices, cards)
    returns = {DAILY_RETURN: (100 * daily_returns(prices)).to_numpy(np.float32)}
    features = Features(
        {**ticker_features(prices), **flat.ticker, **returns}, {**market_features(prices), **flat.market}
    )
    return Market(prices.dates, prices.tickers, quotes.until(len(prices.dates)), features)


def is_traded_as_quoted(prices: Prices, cards: Sequence[AgentCard]) -> bool:
    """A flat agent counts in shares at adjusted prices, so beside one every account does."""
    return prices.events_known and not any(card.flat for card in cards)
