"""From price files to `Prices`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from glassdesk.records.prices import PRICE_COLUMNS, Prices


def read_files(paths: Sequence[Path]) -> Prices:
    bars = pd.concat(pd.read_csv(path, parse_dates=["date"]) for path in paths)
    bars = bars.reindex(columns=["date", "tic", *PRICE_COLUMNS])
    wide = bars.fillna({"adj_close": bars["close"]}).pivot(index="date", columns="tic")
    tickers = tuple(wide["close"].columns)
    columns = {column: wide[column].to_numpy(float) for column in PRICE_COLUMNS}
    index = next((ticker for ticker in tickers if ticker.startswith("^")), None)
    return Prices(wide.index.to_numpy().astype("datetime64[D]"), tickers, **columns, index=index)
