"""The real FinRL package, as the reference for tests and benchmarks."""

import importlib
import importlib.util
import os
import sys
from functools import partial

import numpy as np
import pandas as pd

INDICATORS = ["macd", "boll_ub", "boll_lb", "rsi_30", "cci_30", "dx_30", "close_30_sma", "close_60_sma"]


class StableNumpy:
    """NumPy with a stable argsort. FinRL breaks ties between orders differently on different processors."""

    argsort = staticmethod(partial(np.argsort, kind="stable"))

    def __getattr__(self, name):
        return getattr(np, name)


def finrl_module(name):
    """FinRL's own `__init__` imports brokers' packages that are not installed, so an empty one stands in."""
    if "finrl" not in sys.modules:
        sys.modules["finrl"] = importlib.util.module_from_spec(importlib.util.find_spec("finrl"))
    os.environ.setdefault("YF_DISABLE_CURL_CFFI", "1")  # FinRL imports yfinance, which the download tests need so.
    return importlib.import_module(f"finrl.{name}")


def finrl_defaults(algorithm):
    return getattr(finrl_module("config"), f"{algorithm.upper()}_PARAMS")


def long_frame(prices):
    """Adjusted prices in the layout of FinRL's downloader."""
    day, column = np.nonzero(~np.isnan(prices.close))
    factor = prices.adj_close / prices.close
    bars = {name: (getattr(prices, name) * factor)[day, column] for name in ("open", "high", "low")}
    close = prices.adj_close[day, column]
    bars = {name: np.where(np.isnan(values), close, values) for name, values in bars.items()} | {"close": close}
    return pd.DataFrame({"date": prices.dates.astype(str)[day], "tic": np.array(prices.tickers)[column], **bars})


def processed(prices, turbulence=False):
    engineer = finrl_module("meta.preprocessor.preprocessors").FeatureEngineer(True, INDICATORS, False, turbulence)
    return engineer.preprocess_data(long_frame(prices).assign(volume=1.0))


def trading_env(frame, indicators=INDICATORS, cash=1_000_000, **options):
    frame = frame.sort_values(["date", "tic"]).set_axis(frame.sort_values("date")["date"].factorize()[0])
    count = frame["tic"].nunique()
    fees, size = [0.001] * count, 1 + (2 + len(indicators)) * count
    module = finrl_module("meta.env_stock_trading.env_stocktrading")
    module.np = StableNumpy()
    settings = {"print_verbosity": 10**9} | options
    return module.StockTradingEnv(
        frame, count, 100, cash, [0] * count, fees, fees, 1e-4, size, count, indicators, **settings
    )
