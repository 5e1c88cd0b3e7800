"""Made-up bars whose true values are known."""

import numpy as np
import pandas as pd

from glassdesk.records.prices import PRICE_COLUMNS

OHLC = ["open", "high", "low", "close"]


def bars(days=40, seed=0, level=1200.0, start="2021-03-01"):
    random = np.random.default_rng(seed)
    close = level * np.exp(random.normal(0, 0.01, days).cumsum())
    opened = np.append(level, close[:-1]) * np.exp(random.normal(0, 0.002, days))
    columns = opened, np.maximum(opened, close) * 1.004, np.minimum(opened, close) * 0.996, close
    frame = pd.DataFrame(dict(zip(OHLC, columns, strict=True))).round(2)
    frame.insert(0, "date", pd.bdate_range(start, periods=days))
    return frame.assign(volume=random.integers(1_000, 1_500, days) * 1_000)


def with_events(frame, splits=(), dividends=()):
    """Yahoo's convention, given events as {row: value}."""
    frame = frame.assign(split=pd.Series(dict(splits), dtype=float), dividend=pd.Series(dict(dividends), dtype=float))
    kept = (1 - frame["dividend"] / frame["close"].shift()).fillna(1)
    return frame.assign(adj_close=frame["close"] * _product_of_later(kept))


def as_traded(frame):
    """The prices of each day, which jump at splits."""
    later = _product_of_later(frame["split"].fillna(1))
    raw = {name: frame[name] * later for name in (*OHLC, "dividend")}
    return frame.assign(**raw, volume=frame["volume"] / later)


def _product_of_later(values):
    return values[::-1].cumprod()[::-1].shift(-1, fill_value=1)


def assert_bars(history, frame, tolerance=1e-9):
    np.testing.assert_array_equal(history.dates, frame["date"].to_numpy("datetime64[D]"))
    for name in frame.columns.intersection(PRICE_COLUMNS):
        np.testing.assert_allclose(history[name], frame[name], rtol=tolerance, err_msg=name)
