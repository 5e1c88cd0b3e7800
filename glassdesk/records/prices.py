"""Daily prices as the vendor gave them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any

from glassdesk.records.arrays import Dates, Floats

PRICE_COLUMNS = ("open", "high", "low", "close", "adj_close", "volume", "split", "dividend")


@dataclass(frozen=True)
class Prices:
    """One (T, N) float64 matrix per column, NaN where a ticker has no bar or the column is unknown.

    `dates` are ascending `datetime64[D]` and `tickers` are sorted. Open, high, low and close share one
    split-adjusted scale. `adj_close` is known wherever `close` is, and equals it when the source had none.
    `split` (new shares per old share) and `dividend` (per split-adjusted share) sit on their ex-dates.
    """

    dates: Dates
    tickers: tuple[str, ...]
    open: Floats
    high: Floats
    low: Floats
    close: Floats
    adj_close: Floats
    volume: Floats
    split: Floats
    dividend: Floats
    events_known: bool = False
    """No close is adjusted for dividends and every event is listed, so the day's own prices can be traded."""
    currency: str | None = None
    index: str | None = None
    """The ticker that is shown as a baseline and never traded."""
    indicators: Mapping[str, Floats] = field(default_factory=dict)
    """Indicator columns that came with the prices, such as a processed FinRL file's `macd`."""

    def mapped(self, change: Callable[[Floats], Floats], **others: Any) -> "Prices":
        """With every matrix changed in the same way."""
        others |= {name: change(getattr(self, name)) for name in PRICE_COLUMNS}
        return replace(self, indicators={name: change(table) for name, table in self.indicators.items()}, **others)


@dataclass(frozen=True)
class TickerSpan:
    """How much history one ticker has. The close is the adjusted one."""

    rows: int
    first_date: date
    last_date: date
    last_close: float


@dataclass(frozen=True)
class DataSet:
    """A name for the newest snapshot of some prices. Snapshots never change, so sessions can pin them."""

    name: str
    snapshot: int
    source: str
    """`sample`, `files` or `yahoo`."""
    tickers: tuple[str, ...]
    first_date: date
    last_date: date
    events_known: bool
    currency: str | None
    index: str | None
    created: datetime | None
    """In UTC. Format 1 did not record it."""
