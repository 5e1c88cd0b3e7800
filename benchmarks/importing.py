"""How long `glassdesk data import` takes for 500 tickers and 20 years, in each layout."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import empty_home, measure

TICKERS, DAYS = 500, 5_040


def run() -> None:
    print(f"{'import':24}{'rows':>11}{'seconds':>9}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from its parent's, so this process must not hold the prices.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            cases = pool.submit(_write_cases, Path(scratch)).result()
        for label, path, rows in cases:
            with empty_home():
                seconds, megabytes = measure("data", "import", path, "--name", "big", "--json")
            print(f"{label:24}{rows:11,}{seconds:9.1f}{megabytes:9,.0f}", flush=True)


def _bars() -> pd.DataFrame:
    random = np.random.default_rng(0)
    close = 100 * np.exp(random.normal(0, 0.015, (DAYS, TICKERS)).cumsum(axis=0))
    opened = close * np.exp(random.normal(0, 0.005, close.shape))
    columns = {
        "open": opened,
        "high": np.maximum(opened, close) * 1.004,
        "low": np.minimum(opened, close) * 0.996,
        "close": close,
        "adj_close": close * np.linspace(0.7, 1, DAYS)[:, None],
        "volume": random.integers(10**5, 10**7, close.shape),
    }
    days = pd.bdate_range("2005-01-03", periods=DAYS).strftime("%Y-%m-%d")
    index = pd.MultiIndex.from_product([days, [f"T{n:03}" for n in range(TICKERS)]], names=["date", "ticker"])
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index).reset_index()


def _write_cases(folder: Path) -> list[tuple[str, Path, int]]:
    bars = _bars()
    tenth = bars[bars["ticker"] < f"T{TICKERS // 10:03}"]
    small = "long CSV, a tenth", _write_csv(tenth, folder / "tenth.csv"), len(tenth)
    return [small, *((label, path, len(bars)) for label, path in _layouts(bars, folder))]


def _layouts(bars: pd.DataFrame, folder: Path) -> Iterator[tuple[str, Path]]:
    yield "long CSV", _write_csv(bars, folder / "long.csv")
    yield "long CSV, gzip", _write_csv(bars.round(4), folder / "long.csv.gz")
    bars.to_parquet(folder / "long.parquet")
    yield "Parquet", folder / "long.parquet"
    wide = bars.pivot(index="date", columns="ticker")
    yield "wide, closes", _write_csv(wide["close"].reset_index(), folder / "closes.csv")
    wide.columns = [f"{ticker}.{field}" for field, ticker in wide.columns]
    yield "wide, all columns", _write_csv(wide.reset_index(), folder / "wide.csv")
    (folder / "each").mkdir()
    for ticker, rows in bars.groupby("ticker"):
        _write_csv(rows.drop(columns="ticker"), folder / "each" / f"{ticker}.csv")
    yield f"folder of {TICKERS} files", folder / "each"


def _write_csv(frame: pd.DataFrame, path: Path) -> Path:
    with pa.output_stream(path) as file:
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file)
    return path


if __name__ == "__main__":
    run()
