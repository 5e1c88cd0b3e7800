"""What agents can see of the market."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats, Ints

MARKET_REGIME = "market_regime"
TURBULENCE = "turbulence"
BAND_POSITION, BAND_WIDTH = "band_position", "band_width"
DAILY_RETURN = "daily_return"
"""In percent, with dividends. It is recorded for explanations, and no agent reads it."""
STATIC_WEIGHT = "static_weight"
"""A ticker's percentage of an agent's static mix. As an input, it follows the ticker into any universe."""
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

    def read_by(self, card: AgentCard, tickers: Sequence[str]) -> tuple[Floats, Floats]:
        """(T, N, F) and (T, G). A ticker that lacks any one value on a day lacks them all."""
        mix = dict(zip(card.tickers, card.mix, strict=False))
        tables = {**self.ticker, STATIC_WEIGHT: np.array([100 * mix.get(name, 0) for name in tickers], np.float32)}
        layers = np.broadcast_arrays(*(tables[name] for name in card.ticker_features))
        ticker = np.ascontiguousarray(np.stack(layers, axis=-1))
        market = np.empty((len(ticker), len(card.market_features)), np.float32)
        for position, name in enumerate(card.market_features):
            market[:, position] = self.market[name]
        ticker[np.isnan(ticker).any(axis=-1) | np.isnan(market).any(axis=-1, keepdims=True)] = np.nan
        return ticker, market
