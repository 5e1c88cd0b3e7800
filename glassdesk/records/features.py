"""What agents can see of the market."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats, Ints

MARKET_REGIME = "market_regime"
TURBULENCE = "turbulence"
DAILY_RETURN = "daily_return"
"""In percent, with dividends. It is recorded for explanations, and no agent reads it."""
SHOCK = "shock"
"""1 on the days when the turbulence stop fires."""

REGIMES = {-1: "bear", 0: "sideways", 1: "bull"}


@dataclass(frozen=True)
class Features:
    """Float32 values in natural units, each known at its day's close. NaN means no price, or warming up."""

    ticker: Mapping[str, Floats]
    """(T, N) each."""
    market: Mapping[str, Floats]
    """(T,) each."""

    def on(self, days: slice | Ints) -> "Features":
        return Features(
            {name: values[days] for name, values in self.ticker.items()},
            {name: values[days] for name, values in self.market.items()},
        )

    def of(self, columns: Ints) -> "Features":
        return Features({name: values[:, columns] for name, values in self.ticker.items()}, self.market)

    def stacked(self, ticker_names: Sequence[str], market_names: Sequence[str]) -> tuple[Floats, Floats]:
        """(T, N, F) and (T, G). A ticker that lacks any one value on a day lacks them all."""
        ticker = np.ascontiguousarray(np.stack([self.ticker[name] for name in ticker_names], axis=-1))
        market = np.empty((len(ticker), len(market_names)), np.float32)
        for position, name in enumerate(market_names):
            market[:, position] = self.market[name]
        ticker[np.isnan(ticker).any(axis=-1) | np.isnan(market).any(axis=-1, keepdims=True)] = np.nan
        return ticker, market
