"""Orders, and what became of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum

import numpy as np

from glassdesk.records.arrays import Floats, Ints


@dataclass(frozen=True)
class Terms:
    """The rules of an account. Agents and baselines in a session all trade on the same terms."""

    cash: float = 1_000_000.0
    fee_bp: float = 10.0
    fee_per_order: float = 0.0
    fractional: bool = False
    stop: bool = True
    holdings: Mapping[str, float] = field(default_factory=dict)
    """Shares held on the first day, on top of the cash."""


class Result(IntEnum):
    """Why an order filled as it did."""

    NONE = 0
    FILLED = 1
    PENDING = 2
    ROUNDED_TO_NOTHING = 3
    NO_PRICE = 4
    SHORT_OF_CASH = 5
    SHORT_OF_SHARES = 6
    FEE_TOO_HIGH = 7


REASONS = {
    Result.PENDING: "not yet filled",
    Result.ROUNDED_TO_NOTHING: "rounds to no shares",
    Result.NO_PRICE: "no price that day",
    Result.SHORT_OF_CASH: "not enough cash",
    Result.SHORT_OF_SHARES: "not enough shares",
    Result.FEE_TOO_HIGH: "the fee exceeds the sale",
}


@dataclass(frozen=True)
class Order:
    """Share counts are signed. `estimate` is the evening's count; `requested` is the count sized at the fill."""

    ticker: str
    fill_date: date | None
    estimate: float
    requested: float
    filled: float
    price: float | None
    fee: float
    result: Result

    @property
    def status(self) -> str:
        if self.result in (Result.FILLED, Result.PENDING):
            return self.result.name.lower()
        if self.result == Result.ROUNDED_TO_NOTHING:
            return "skipped"
        return "partial" if self.filled else "unfilled"

    @property
    def fell_short(self) -> bool:
        """Rounding is not a shortfall."""
        return self.status in ("partial", "unfilled")


@dataclass(frozen=True)
class OrderLog:
    """One account's orders as columns, sorted by the day of the decision and then by ticker."""

    day: Ints
    column: Ints
    estimate: Floats
    requested: Floats
    filled: Floats
    price: Floats
    fee: Floats
    result: Ints

    def rows(self, day: int) -> range:
        return range(*np.searchsorted(self.day, [day, day + 1]))

    def table(self, part: str, day: int, width: int) -> Floats:
        """One of a day's columns, by ticker."""
        values, rows = np.zeros(width), self.rows(day)
        values[self.column[rows]] = getattr(self, part)[rows]
        return values
