"""Scale-free indicators of one ticker. To add one, list it here and in `narrate/vocabulary.py`."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import stockstats

from glassdesk.records.arrays import Floats
from glassdesk.records.prices import Prices

WARM_UP = 60
"""Rows before an indicator is trusted. stockstats fills the first ones with plausible numbers."""

Indicator = Callable[[stockstats.StockDataFrame], pd.Series]


def _band_position(bars: stockstats.StockDataFrame) -> pd.Series:
    """0 on the lower Bollinger band and 100 on the upper."""
    width = bars["boll_ub"] - bars["boll_lb"]
    return (100 * (bars["close"] - bars["boll_lb"]) / width).where(width > 1e-9 * bars["close"], 50)


INDICATORS: dict[str, Indicator] = {
    "macd_percent": lambda bars: 100 * bars["macd"] / bars["close"],
    "rsi": lambda bars: bars["rsi_30"],
    "cci": lambda bars: bars["cci_30"],
    "dx": lambda bars: bars["dx_30"],
    "band_position": _band_position,
    "band_width": lambda bars: 100 * (bars["boll_ub"] - bars["boll_lb"]) / bars["boll"],
    "volatility": lambda bars: 100 * bars["close"].pct_change().rolling(30).std(),
}


def ticker_features(prices: Prices, indicators: Mapping[str, Indicator] = INDICATORS) -> dict[str, Floats]:
    """(T, N) per indicator, from adjusted prices. Each ticker counts its own rows, so a pause is skipped."""
    features = {name: np.full(prices.close.shape, np.nan, np.float32, order="F") for name in indicators}
    for column in range(len(prices.tickers)):
        rows = np.flatnonzero(~np.isnan(prices.close[:, column]))
        if len(rows) <= WARM_UP:
            continue
        bars = _adjusted_bars(prices, rows, column)
        for name, indicator in indicators.items():
            # A price that never moves has no trend, not an undefined one.
            values = np.nan_to_num(indicator(bars).to_numpy(), posinf=0, neginf=0)
            features[name][rows[WARM_UP:], column] = values[WARM_UP:]
    return dict(features)


def _adjusted_bars(prices: Prices, rows: np.ndarray, column: int) -> stockstats.StockDataFrame:
    close = prices.adj_close[rows, column]
    factor = close / prices.close[rows, column]
    high, low = prices.high[rows, column] * factor, prices.low[rows, column] * factor
    return stockstats.wrap(pd.DataFrame({"close": close, "high": np.fmax(high, close), "low": np.fmin(low, close)}))
