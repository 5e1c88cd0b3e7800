"""One ticker's bars, the unit in which prices are checked and joined."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.prices.notes import Notes, some
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.arrays import Dates, Floats, Ints, Mask
from glassdesk.records.prices import PRICE_COLUMNS, Prices

RANGE = ("open", "high", "low")
EVENTS = ("split", "dividend")
MOST_CELLS = 30_000_000
"""Days times tickers: twelve times the 500 tickers and 20 years that Glassdesk is built for."""


@dataclass
class History:
    """A column that the source did not have is absent, and reads as NaN. So does a day with no event."""

    ticker: str
    dates: Dates
    columns: dict[str, Floats]
    events_known: bool = False
    currency: str | None = None

    def __getitem__(self, column: str) -> Floats:
        return self.columns[column] if column in self.columns else np.full(len(self.dates), np.nan)

    def select(self, days: Mask | Ints) -> "History":
        columns = {name: values[days] for name, values in self.columns.items()}
        return replace(self, dates=self.dates[days], columns=columns)

    def scale(self, factor: float | Floats, *columns: str) -> None:
        for column in self.columns.keys() & columns:
            self.columns[column] = self.columns[column] * factor

    def scale_shares(self, factor: float | Floats) -> None:
        """Restate the traded prices for a share that is `factor` times as large."""
        self.scale(factor, *RANGE, "close")
        self.scale(1 / factor, "volume")

    def blank(self, days: Mask, *columns: str) -> None:
        self.scale(np.where(days, np.nan, 1), *columns)

    def at(self, day: int | np.integer) -> str:
        return f"{self.ticker} on {self.dates[day]}"


def stacked(parts: Sequence[History]) -> History:
    """The rows of several histories of one ticker, one after the other."""
    names = dict.fromkeys(name for part in parts for name in part.columns)
    return History(
        parts[0].ticker,
        np.concatenate([part.dates for part in parts]),
        {name: np.concatenate([part[name] for part in parts]) for name in names},
        all(part.events_known for part in parts),
        one_currency(parts),
    )


def rounding(prices: Floats) -> Floats:
    """How far each price may be off, as a share of itself, for having been written with few decimals."""
    sample = prices[:: len(prices) // 50 + 1]
    digits = next((n for n in (2, 3, 4) if np.abs(sample - sample.round(n)).max() < 1e-9), 6)
    return 0.5 * 10.0**-digits / prices


def one_currency(histories: Iterable[History]) -> str | None:
    examples = {history.currency: history.ticker for history in histories if history.currency}
    if len(examples) > 1:
        found = some([f"{ticker} is in {currency}" for currency, ticker in examples.items()])
        raise GlassdeskError(f"An account has one currency, but {found}. Make a data set for each.")
    return next(iter(examples), None)


def to_histories(prices: Prices) -> dict[str, History]:
    matrices = {column: getattr(prices, column) for column in PRICE_COLUMNS} | dict(prices.indicators)
    histories = {}
    for n, ticker in enumerate(prices.tickers):
        columns = {name: matrix[:, n] for name, matrix in matrices.items()}
        whole = History(ticker, prices.dates, columns, prices.events_known, prices.currency)
        histories[ticker] = whole.select(~np.isnan(whole["close"]))
    return histories


def to_prices(histories: dict[str, History], index: str | None, notes: Notes) -> Prices:
    tickers = tuple(sorted(histories))
    index = _choose_index(tickers, index, notes)
    traded = [histories[ticker] for ticker in tickers if ticker != index]
    dates = np.unique(np.concatenate([history.dates for history in histories.values()]))
    if len(dates) * len(tickers) > MOST_CELLS:
        raise GlassdeskError(
            f"{len(tickers):,} tickers on {len(dates):,} days are more than a data set holds "
            f"({MOST_CELLS:,} tickers times days). Use fewer tickers or a shorter period."
        )
    names = {*PRICE_COLUMNS, *(name for history in traded for name in history.columns)}
    matrices = {name: np.full((len(dates), len(tickers)), np.nan, order="F") for name in sorted(names)}
    for n, ticker in enumerate(tickers):
        days = np.searchsorted(dates, histories[ticker].dates)
        for name in names & histories[ticker].columns.keys():
            matrices[name][days, n] = histories[ticker][name]
    return Prices(
        dates,
        tickers,
        **{column: matrices.pop(column) for column in PRICE_COLUMNS},
        events_known=all(history.events_known for history in traded),
        currency=one_currency(traded),
        index=index,
        indicators=matrices,
    )


def _choose_index(tickers: Sequence[str], chosen: str | None, notes: Notes) -> str | None:
    marked = [ticker for ticker in tickers if ticker.startswith("^")]
    if chosen is None and len(marked) == 1 < len(tickers):
        chosen = marked[0]
    if chosen is not None:
        if chosen not in tickers:
            raise UnknownNameError("ticker", chosen, tickers, "--index takes one of the data set's tickers.")
        if len(tickers) == 1:
            raise GlassdeskError(f"With {chosen} as the index, nothing is left to trade. Leave out --index.")
        notes.add("the index, shown as a baseline and never traded", chosen)
    for ticker in marked:
        if ticker != chosen and len(marked) < len(tickers):
            notes.add("traded like any other ticker, since only the one named by --index is a baseline", ticker)
    return chosen
