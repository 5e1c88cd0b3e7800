"""Features of the market as a whole: its volatility, its regime and its turbulence."""

from itertools import pairwise

import numpy as np
import pandas as pd

from glassdesk.records.arrays import Dates, Floats
from glassdesk.records.features import MARKET_REGIME, SHOCK, TURBULENCE
from glassdesk.records.prices import Prices

MARKET_INPUTS = ("market_volatility", TURBULENCE, MARKET_REGIME)
REGIME_DAYS = 60
COVARIANCE_DAYS = 252
LEAST_COVARIANCE_DAYS = 40
LONE_MOVE = 2.5
"""How many deviations a ticker may stray from the median move before the rest is put down to its own news."""
STOP_PERCENTILE = 99
STOP_BREADTH = 2.0
"""More than half of the tickers must move this many of their own deviations for the stop to fire."""


def daily_returns(prices: Prices) -> pd.DataFrame:
    """Since each ticker's last bar."""
    closes = pd.DataFrame(prices.adj_close)
    return closes / closes.ffill().shift() - 1


def market_features(prices: Prices) -> dict[str, Floats]:
    """(T,) per feature."""
    returns = daily_returns(prices)
    market = returns.mean(axis="columns").fillna(0)
    distance, breadth = _unusualness(prices.dates, returns.to_numpy())
    past = pd.Series(distance).expanding()
    turbulence = (100 * (past.rank(method="min") - 1) / (past.count() - 1)).fillna(0)
    features = {
        "market_volatility": 100 * market.rolling(30).std(),
        TURBULENCE: turbulence,
        MARKET_REGIME: _regime(market),
        SHOCK: (turbulence >= STOP_PERCENTILE) & (breadth >= STOP_BREADTH),
    }
    return {name: values.to_numpy(np.float32) for name, values in features.items()}


def _regime(market: pd.Series) -> pd.Series:
    """+1 or −1 when the last 60 days' return is over one deviation from what the past would suggest."""
    growth = np.log1p(market)
    surprise = growth.rolling(REGIME_DAYS).sum() - REGIME_DAYS * growth.expanding().mean()
    deviation = growth.expanding().std() * np.sqrt(REGIME_DAYS)
    return np.sign(surprise) * (surprise.abs() > deviation) + 0.0


def _unusualness(dates: Dates, returns: Floats) -> tuple[Floats, Floats]:
    """Each day's distance from the usual moves, and the size of the median ticker's move."""
    distance, breadth = np.full((2, len(dates)), np.nan)
    month = dates.astype("datetime64[M]")
    first = LEAST_COVARIANCE_DAYS + 1
    refreshes = [day for day in range(first, len(dates)) if day == first or month[day] != month[day - 1]]
    for start, stop in pairwise([*refreshes, len(dates)]):
        window = returns[max(start - COVARIANCE_DAYS, 0) : start]
        enough = np.isfinite(window).sum(axis=0) >= LEAST_COVARIANCE_DAYS
        known = np.flatnonzero(enough & (np.nan_to_num(window) != 0).any(axis=0))
        if not len(known):
            continue
        mean, deviation = np.nanmean(window[:, known], axis=0), np.nanstd(window[:, known], axis=0) + 1e-12
        past = np.nan_to_num((window[:, known] - mean) / deviation)
        moves = (returns[start:stop, known] - mean) / deviation
        counted = np.isfinite(moves).sum(axis=1)
        middle = _lower_median(moves, counted)[:, None]
        tamed = np.nan_to_num(np.clip(moves, middle - LONE_MOVE, middle + LONE_MOVE))
        # A fixed number of days keeps each day's rounding the same when later days are added.
        squares = _distances(past, np.pad(tamed, ((0, 31 - len(tamed)), (0, 0))))[: len(tamed)]
        distance[start:stop] = np.where(counted, squares * len(known) / np.maximum(counted, 1), np.nan)
        breadth[start:stop] = _lower_median(np.abs(moves), counted)
    return distance, breadth


def _lower_median(rows: Floats, counted: np.ndarray) -> Floats:
    return np.sort(rows, axis=1)[np.arange(len(rows)), (counted - 1) // 2]


def _distances(past: Floats, days: Floats) -> Floats:
    """Squared Mahalanobis distances, as multiples of what a new day from the same past would have.

    With many tickers or a short past, every new day looks far away. Leaving each past day out shows how far.
    """
    covariance, shrinkage = shrunk_covariance(past)
    both = np.vstack([past, days]).T
    squares = (both * np.linalg.solve(covariance, both)).sum(axis=0)
    own = squares[: len(past)]
    left_out = own / (1 - (1 - shrinkage) * own / len(past))
    return squares[len(past) :] / max(left_out.mean(), 1e-12)


def shrunk_covariance(centred: Floats) -> tuple[Floats, float]:
    """Oracle approximating shrinkage (Chen et al., 2010). scikit-learn's takes longer to import than to run."""
    days, size = centred.shape
    sample = centred.T @ centred / days
    level, square = np.trace(sample) / size + 1e-12, np.mean(sample**2)
    spread = (days + 1) * (square - level**2 / size)
    share = min((square + level**2) / spread, 1.0) if spread > 0 else 1.0
    return (1 - share) * sample + share * level * np.eye(size), share
