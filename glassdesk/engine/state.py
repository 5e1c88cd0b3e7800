"""What an agent knows after a close, and the form in which its networks read that."""

from dataclasses import dataclass, fields

import numpy as np

from glassdesk.engine.network import AVAILABLE, HOLDING, HOLDING_UNIT
from glassdesk.records.arrays import Floats, Ints, Mask

CLIP = 4.0
"""Scaled inputs stop at this many deviations, so that a crash cannot push a network far from what it knows."""


@dataclass(frozen=True)
class State:
    """B states in natural units. A ticker whose features are NaN is masked: it is neither scored nor traded."""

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
        return ~np.isnan(self.ticker[..., 0])

    def rows(self, rows: Ints) -> "State":
        return State(*(getattr(self, field.name)[rows] for field in fields(self)))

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

    def scale(self, ticker: Floats, market: Floats) -> Floats:
        """(B, N, columns) observations that hold nothing yet."""
        size, available = ticker.shape[-1], ~np.isnan(ticker[..., 0])
        # Columns are contiguous in memory, which is the fast way round for both this and `Perceptron`.
        columns = np.zeros((len(self.mean) + 2, *available.shape), np.float32)
        features = columns[:HOLDING]
        features[:size], features[size:] = np.moveaxis(ticker, -1, 0), market.T[..., None]
        features -= self.mean[:, None, None]
        features /= self.deviation[:, None, None]
        features.clip(-CLIP, CLIP, out=features)
        if not available.all():
            np.copyto(features, 0, where=np.isnan(features))
        columns[AVAILABLE] = available
        return np.moveaxis(columns, 0, -1)


def hold(observation: Floats, weights: Floats) -> Floats:
    """Write holdings into observations: 0 is equal weight."""
    count = observation[..., AVAILABLE].sum(axis=1, keepdims=True)
    observation[..., HOLDING] = np.minimum((weights * count - 1) / HOLDING_UNIT, CLIP)
    return observation
