"""The prices that accounts trade and are valued at."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.prices import Prices


@dataclass(frozen=True)
class Quotes:
    """(T, N) each. Only `fill` has gaps."""

    fill: Floats
    """The open, or the close where there is none. NaN on a day without a bar."""
    close: Floats
    """The last known close, and 0 before a ticker lists."""
    split: Floats
    """New shares per old share, applied before the open. 1 on most days."""
    dividend: Floats
    """Paid before the open, per share held the evening before."""
    carry: Floats
    """What a share held at this close is worth at the next day's fill, with its split and dividend."""

    @classmethod
    def of(cls, fill: Floats, close: Floats, split: Floats, dividend: Floats) -> "Quotes":
        last_bar = np.maximum.accumulate(np.where(np.isnan(close), 0, np.arange(len(close))[:, None]))
        known = np.nan_to_num(np.take_along_axis(close, last_bar, axis=0))
        morning = split * np.where(np.isnan(fill), known, fill) + dividend
        return cls(fill, known, split, dividend, np.vstack([morning[1:], known[-1:]]))

    @cached_property
    def has_events(self) -> bool:
        return bool((self.split != 1).any() or self.dividend.any())

    def until(self, days: int) -> "Quotes":
        """With no trace of the later ones."""
        return Quotes.of(self.fill[:days], self.close[:days], self.split[:days], self.dividend[:days])

    def cut(self, days: slice | Ints, columns: Ints | slice = slice(None)) -> "Quotes":
        return Quotes(*(np.ascontiguousarray(getattr(self, f.name)[days, columns]) for f in fields(self)))


def quotes_of(prices: Prices, as_traded: bool) -> Quotes:
    return traded_quotes(prices) if as_traded else adjusted_quotes(prices)


def traded_quotes(prices: Prices) -> Quotes:
    """The prices of the day: the vendor's split adjustment undone, and each event counted once."""
    split = np.where(prices.split > 0, prices.split, 1.0)
    later_splits = np.cumprod(split[::-1], axis=0)[::-1] / split
    dividend = np.nan_to_num(prices.dividend) * later_splits * split
    return Quotes.of(_opens(prices) * later_splits, prices.close * later_splits, split, dividend)


def adjusted_quotes(prices: Prices) -> Quotes:
    """Adjusted prices, which already hold every split and dividend."""
    fill = _opens(prices) * (prices.adj_close / prices.close)
    return Quotes.of(fill, prices.adj_close, np.ones_like(fill), np.zeros_like(fill))


def _opens(prices: Prices) -> Floats:
    return np.where(prices.open > 0, prices.open, prices.close)
