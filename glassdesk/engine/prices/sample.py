"""The sample prices that ship in skfolio: adjusted closes of 20 US stocks, 1990 to 2022."""

from importlib.metadata import distribution
from typing import Any

import numpy as np
import pandas as pd

from glassdesk.records.prices import PRICE_COLUMNS, Prices


def sample_prices() -> Prices:
    # Importing skfolio would load its optimisers, which takes seconds.
    path = distribution("skfolio").locate_file("skfolio/datasets/data/sp500_dataset.csv.gz")
    closes = pd.read_csv(str(path), index_col=0, parse_dates=True).sort_index(axis="columns")
    columns: dict[str, Any] = {column: np.full(closes.shape, np.nan) for column in PRICE_COLUMNS}
    columns["close"] = columns["adj_close"] = closes.to_numpy(float)
    dates = closes.index.to_numpy().astype("datetime64[D]")
    return Prices(dates, tuple(closes.columns), **columns, currency="USD")
