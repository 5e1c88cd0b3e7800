"""What an agent knows after a close, and the form in which its networks read that."""

from dataclasses import dataclass

import numpy as np
from array_api_compat import array_namespace

from glassdesk.engine.network import AVAILABLE, HOLDING, HOLDING_UNIT, Array
from glassdesk.records.arrays import Floats, Ints, Mask

CLIP = 4.0
"""Scaled inputs stop at this many deviations, so that a crash cannot push a network far from what it knows."""


@dataclass(frozen=True)
class State:
    """B states in natural units. A ticker whose features are NaN is masked: it is neither scored nor traded.

    Gradient methods fill one with torch tensors, so whatever an agent does with a state must suit both kinds.
    """

    ticker: Floats
    """(B, N, F)."""
    market: Floats
    """(B, G)."""
    holding: Floats
    """(B, N). This and the cash are shares of the account's value, but counts and money for a flat agent."""
    cash: Floats
    """(B,)."""

    @property
    def available(self) -> Mask:
        return ~array_namespace(self.ticker).isnan(self.ticker[..., 0])

    @property
    def parts(self) -> tuple[Floats, ...]:
        return self.ticker, self.market, self.holding, self.cash

    def rows(self, rows: Ints | slice) -> "State":
        return State(*(part[rows] for part in self.parts))

    def columns(self, columns: Ints) -> "State":
        return State(self.ticker[:, columns], self.market, self.holding[:, columns], self.cash)


@dataclass(frozen=True)
class Scaler:
    """Means and deviations over the training days: the ticker features' first, then the market's."""

    mean: Floats
    deviation: Floats

    @classmethod
    def fit(cls, ticker: Floats, market: Floats) -> "Scaler":
        available = ~np.isnan(ticker[..., 0])
        samples = ticker[available].astype(float), market[available.any(axis=1)].astype(float)
        mean = np.concatenate([sample.mean(axis=0) for sample in samples])
        deviation = np.concatenate([sample.std(axis=0) for sample in samples])
        return cls(mean.astype(np.float32), np.where(deviation > 1e-9, deviation, 1).astype(np.float32))

    def scale(self, ticker: Array, market: Array) -> Array:
        """(B, N, columns) observations that hold nothing yet."""
        xp, size = array_namespace(ticker), ticker.shape[-1]
        # Columns are contiguous in memory, which is the fast way round for both this and `Perceptron`.
        features = xp.empty((len(self.mean), *ticker.shape[:2]), dtype=xp.float32)
        features[:size], features[size:] = xp.moveaxis(ticker, -1, 0), market.T[..., None]
        features -= xp.asarray(self.mean[:, None, None])
        features /= xp.asarray(self.deviation[:, None, None])
        available = ~xp.isnan(features[0])
        columns = xp.zeros((len(self.mean) + 2, *available.shape), dtype=xp.float32)
        columns[:HOLDING] = (features if available.all() else xp.nan_to_num(features)).clip(-CLIP, CLIP)
        columns[AVAILABLE] = available
        return xp.moveaxis(columns, 0, -1)


def hold(observation: Array, weights: Array) -> Array:
    """Write holdings into observations: 0 is equal weight."""
    count = observation[..., AVAILABLE].sum(axis=1, keepdims=True)
    observation[..., HOLDING] = ((weights * count - 1) / HOLDING_UNIT).clip(max=CLIP)
    return observation
