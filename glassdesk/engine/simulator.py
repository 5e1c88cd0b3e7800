"""A batch of accounts moving through a market. Training, backtests and baselines all use it."""

from dataclasses import dataclass

import numpy as np

from glassdesk.engine import fills
from glassdesk.engine.quotes import Quotes
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.orders import Result, Terms


@dataclass(frozen=True)
class Fills:
    """(B, N) each. Share counts are signed, and `result` holds `Result` codes."""

    requested: Floats
    filled: Floats
    price: Floats
    fee: Floats
    result: Ints


class Accounts:
    """B accounts, each on its own day. Given `columns` (B, M), each sees only its own M tickers."""

    def __init__(self, quotes: Quotes, terms: Terms, days: Ints, columns: Ints | None = None) -> None:
        self.quotes = quotes
        self.terms = terms
        self.days = np.array(days)
        self.columns = columns
        self.cash = np.full(len(self.days), float(terms.cash))
        self.shares = np.zeros(self.close.shape)
        self.missed = np.zeros(self.shares.shape, bool)
        """The tickers whose last weight order found no price."""
        self._fees = terms.fee_bp / 10_000, float(terms.fee_per_order), terms.fractional

    def today(self, table: np.ndarray) -> np.ndarray:
        """Each account's own part of a (T, N, …) table."""
        return table[self.days] if self.columns is None else table[self.days[:, None], self.columns]

    @property
    def close(self) -> Floats:
        return self.today(self.quotes.close)

    @property
    def priced(self) -> Mask:
        return ~np.isnan(self.today(self.quotes.fill))

    def value(self) -> Floats:
        return fills.worth(self.cash, self.shares, self.close)

    def weights(self) -> Floats:
        return self.shares * self.close / self.value()[:, None]

    def value_at_next_fill(self) -> Floats:
        """Tomorrow's prices: for rewards, never for decisions."""
        return fills.worth(self.cash, self.shares, self.today(self.quotes.carry))

    def take(self, rows: Ints) -> "Accounts":
        """Copies of some of the accounts."""
        taken = Accounts(self.quotes, self.terms, self.days[rows], None if self.columns is None else self.columns[rows])
        return taken.holding(self.cash[rows], self.shares[rows])

    def holding(self, cash: Floats | float, shares: Floats) -> "Accounts":
        """These accounts, given this cash and these shares."""
        self.cash[:], self.shares[:] = cash, shares
        return self

    def next_day(self) -> None:
        """Move to the next morning, and apply its splits and dividends."""
        self.days += 1
        if not self.quotes.has_events:
            return
        split = self.today(self.quotes.split)
        self.cash = fills.worth(self.cash, self.shares, self.today(self.quotes.dividend))
        self.shares *= split
        if not self.terms.fractional and (split != 1).any():
            # Brokers pay cash in lieu of the fraction that a split leaves.
            whole = np.where(split != 1, np.floor(self.shares + 1e-9), self.shares)
            fraction = np.maximum(self.shares - whole, 0)
            self.cash = fills.worth(self.cash, fraction, np.nan_to_num(self.today(self.quotes.fill)))
            self.shares = whole

    def advance(self, instruction: Floats, in_shares: bool) -> Fills:
        """Go from one close to the next. Share counts fill at this close, and weights at the next open."""
        if not in_shares:
            self.next_day()
            return self.rebalance(instruction)
        done = self.trade(instruction)
        self.next_day()
        return done

    def trade(self, shares: Floats) -> Fills:
        """Buy and sell share counts at today's close."""
        requested = np.where(np.isnan(shares), 0.0, shares).astype(float, order="C", copy=False)
        return self._fill(requested, np.zeros(requested.shape, np.int8), np.where(self.priced, self.close, np.nan))

    def estimate(self, target: Floats) -> Floats:
        """The shares that `rebalance` would trade if prices stayed at today's close."""
        return self._size(target, self.close)[0]

    def rebalance(self, target: Floats) -> Fills:
        """Trade to target weights at today's fill prices. A NaN target leaves that ticker alone."""
        price = self.today(self.quotes.fill)
        done = self._fill(*self._size(target, np.where(np.isnan(price), self.close, price)), price)
        np.copyto(self.missed, done.result == Result.NO_PRICE.value, where=~np.isnan(target))
        return done

    def _size(self, target: Floats, price: Floats) -> tuple[Floats, Ints]:
        return fills.size_orders(self.cash, self.shares, price, np.ascontiguousarray(target, float), *self._fees)

    def _fill(self, requested: Floats, result: Ints, price: Floats) -> Fills:
        filled, fee = fills.fill_orders(self.cash, self.shares, price, requested, result, *self._fees)
        return Fills(requested, filled, price, fee, result)
