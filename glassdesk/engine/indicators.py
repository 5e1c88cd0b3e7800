"""Scale-free indicators of each ticker. To add one, list it here and in `narrate/vocabulary.py`.

The definitions are stockstats', and a test holds them to it. It takes one ticker at a time, and ten times as long.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glassdesk.records.arrays import Floats
from glassdesk.records.features import BAND_POSITION, BAND_WIDTH
from glassdesk.records.prices import Prices

WARM_UP = 60
"""Rows before an indicator is trusted."""
TICKERS_AT_ONCE = 32


@dataclass(frozen=True)
class Bars:
    """Adjusted prices, a column per ticker. Each column starts at that ticker's first bar and has no gaps."""

    close: pd.DataFrame
    high: pd.DataFrame
    low: pd.DataFrame


Indicator = Callable[[Bars], pd.DataFrame]


def _smoothed(moves: pd.DataFrame) -> pd.DataFrame:
    return moves.ewm(alpha=1 / 30).mean()


def _rsi(bars: Bars) -> pd.DataFrame:
    change = bars.close.diff().fillna(0)
    return (100 * _smoothed(change.where(change > 0, 0)) / _smoothed(change.abs())).fillna(50)


def _cci(bars: Bars) -> pd.DataFrame:
    typical = (bars.close + bars.high + bars.low) / 3
    average, values = typical.rolling(30).mean(), np.pad(typical.to_numpy(), ((29, 0), (0, 0)))
    deviation = sum(np.abs(values[lag : lag + len(typical)] - average.to_numpy()) for lag in range(30)) / 30
    return ((typical - average) / (0.015 * deviation)).where(deviation > 1e-12 * typical, 0)


def _dx(bars: Bars) -> pd.DataFrame:
    rise, fall = bars.high.diff(), -bars.low.diff()
    up, down = (_smoothed(move.where((move > 0) & (move > other), 0)) for move, other in ((rise, fall), (fall, rise)))
    return 100 * (up - down).abs() / (up + down)


def _band_position(bars: Bars) -> pd.DataFrame:
    """0 on the lower Bollinger band and 100 on the upper."""
    average, width = bars.close.rolling(20).mean(), 4 * bars.close.rolling(20).std()
    return (50 + 100 * (bars.close - average) / width).where(width > 1e-9 * bars.close, 50)


INDICATORS: dict[str, Indicator] = {
    "macd_percent": lambda bars: 100 * (bars.close.ewm(span=12).mean() - bars.close.ewm(span=26).mean()) / bars.close,
    "rsi": _rsi,
    "cci": _cci,
    "dx": _dx,
    BAND_POSITION: _band_position,
    BAND_WIDTH: lambda bars: 400 * bars.close.rolling(20).std() / bars.close.rolling(20).mean(),
    "volatility": lambda bars: 100 * bars.close.pct_change().rolling(30).std(),
}


def from_stockstats(name: str) -> Indicator:
    """Any of its indicators, by its own name, as FinRL computes them."""
    import stockstats

    def compute(bars: Bars) -> pd.DataFrame:
        prices = {part: table.to_numpy().T for part, table in vars(bars).items()}
        tables = (pd.DataFrame(dict(zip(prices, own, strict=True))) for own in zip(*prices.values(), strict=True))
        return pd.concat([stockstats.wrap(table)[name] for table in tables], axis="columns")

    return compute


def ticker_features(prices: Prices, indicators: Mapping[str, Indicator] = INDICATORS) -> dict[str, Floats]:
    """(T, N) per indicator. Each ticker counts its own rows, so a pause is skipped."""
    features = {name: np.full(prices.close.shape, np.nan, np.float32) for name in indicators}
    counts = (~np.isnan(prices.close)).sum(axis=0)
    ready = np.flatnonzero(counts > WARM_UP)
    for columns in np.array_split(ready, range(TICKERS_AT_ONCE, len(ready), TICKERS_AT_ONCE)) if len(ready) else ():
        rows = np.argsort(np.isnan(prices.close[:, columns]), axis=0, kind="stable")
        close, quoted, high, low = (
            table[rows, columns] for table in (prices.adj_close, prices.close, prices.high, prices.low)
        )
        bars = Bars(
            *map(pd.DataFrame, (close, np.fmax(high * (close / quoted), close), np.fmin(low * (close / quoted), close)))
        )
        trusted = ~np.isnan(close) & (np.arange(len(close)) >= WARM_UP)[:, None]
        for name, indicator in indicators.items():
            # A price that never moves has no trend, not an undefined one.
            values = np.nan_to_num(indicator(bars).to_numpy(), posinf=0, neginf=0)
            features[name][rows, columns] = np.where(trusted, values, np.nan)
    return dict(features)
