"""Stored prices."""

from typing import Any

import numpy as np

from glassdesk.records.arrays import Floats
from glassdesk.records.prices import PRICE_COLUMNS, DataSet, Prices, TickerSpan
from glassdesk.records.session import PAPER
from glassdesk.store.database import NOW, Connection, append, fetch_columns

_DESCRIBE = """
    SELECT name, snapshot, source, tickers, first_date, last_date, events_known, currency, index_ticker, created
    FROM snapshots"""

_POSITIONS = """
    (SELECT unnest(tickers) AS ticker, generate_subscripts(tickers, 1) - 1 AS position
     FROM snapshots WHERE snapshot = $1)"""


def list_datasets(connection: Connection) -> dict[str, DataSet]:
    rows = connection.execute(f"{_DESCRIBE} WHERE is_current ORDER BY name").fetchall()
    return {row[0]: _dataset(*row) for row in rows}


def find_snapshot(connection: Connection, snapshot: int) -> DataSet:
    [row] = connection.execute(f"{_DESCRIBE} WHERE snapshot = ?", [snapshot]).fetchall()
    return _dataset(*row)


def save_prices(connection: Connection, name: str, prices: Prices, source: str) -> DataSet:
    """Store a new snapshot under a name. Older ones stay for as long as an agent or a session pins them."""
    connection.execute("UPDATE snapshots SET is_current = false WHERE name = ?", [name])
    drop_unused_snapshots(connection)
    return find_snapshot(connection, add_snapshot(connection, name, prices, source, is_current=True))


def add_snapshot(
    connection: Connection, name: str, prices: Prices, source: str = PAPER, is_current: bool = False
) -> int:
    """By default, a paper account's own."""
    import pyarrow as pa

    span = prices.dates[0].item(), prices.dates[-1].item()
    [(snapshot,)] = connection.execute(
        f"""INSERT INTO snapshots VALUES (nextval('snapshot_ids'), ?, ?, ?, ?, ?, ?, ?, ?, ?, {NOW})
           RETURNING snapshot""",
        [name, is_current, source, list(prices.tickers), *span, prices.events_known, prices.currency, prices.index],
    ).fetchall()
    column, day = np.nonzero(~np.isnan(prices.close.T))
    keys = {"ticker": pa.DictionaryArray.from_arrays(column, prices.tickers), "date": prices.dates[day]}
    bars = {field: getattr(prices, field)[day, column] for field in PRICE_COLUMNS}
    append(connection, "prices", keys | bars, snapshot=snapshot)
    for indicator, values in prices.indicators.items():
        append(connection, "indicators", keys | {"value": values[day, column]}, snapshot=snapshot, name=indicator)
    return int(snapshot)


def load_prices(connection: Connection, dataset: DataSet) -> Prices:
    def select(table: str, fields: str, *name: str) -> dict[str, Any]:
        query = f"""SELECT date, position, {fields} FROM {table} JOIN {_POSITIONS} USING (ticker)
                    WHERE snapshot = $1"""
        return fetch_columns(connection, query + " AND name = $2" * len(name), dataset.snapshot, *name)

    def matrices(rows: dict[str, Any]) -> dict[str, Floats]:
        cells = np.searchsorted(dates, rows.pop("date").astype("datetime64[D]")), rows.pop("position")
        filled = {field: np.full((len(dates), len(dataset.tickers)), np.nan) for field in rows}
        for field, matrix in filled.items():
            matrix[cells] = rows[field]
        return dict(filled)

    days = "SELECT DISTINCT date FROM prices WHERE snapshot = ? ORDER BY date"
    dates = fetch_columns(connection, days, dataset.snapshot)["date"].astype("datetime64[D]")
    names = connection.execute("SELECT DISTINCT name FROM indicators WHERE snapshot = ?", [dataset.snapshot])
    indicators = [name for (name,) in sorted(names.fetchall())]
    return Prices(
        dates,
        dataset.tickers,
        **matrices(select("prices", ", ".join(PRICE_COLUMNS))),
        events_known=dataset.events_known,
        currency=dataset.currency,
        index=dataset.index,
        indicators={name: matrices(select("indicators", "value", name))["value"] for name in indicators},
    )


def ticker_spans(connection: Connection, dataset: DataSet) -> dict[str, TickerSpan]:
    rows = connection.execute(
        """SELECT ticker, count(*), min(date), max(date), arg_max(adj_close, date)
           FROM prices WHERE snapshot = ? GROUP BY ticker ORDER BY ticker""",
        [dataset.snapshot],
    ).fetchall()
    return {ticker: TickerSpan(*span) for ticker, *span in rows}


def _dataset(name: str, snapshot: int, source: str, tickers: list[str], *rest: Any) -> DataSet:
    return DataSet(name, snapshot, source, tuple(tickers), *rest)


def drop_unused_snapshots(connection: Connection) -> None:
    unused = connection.execute(
        """SELECT snapshot FROM snapshots WHERE NOT is_current
           EXCEPT SELECT snapshot FROM agents EXCEPT SELECT snapshot FROM sessions"""
    ).fetchall()
    for snapshot in unused:
        for table in ("prices", "indicators", "snapshots"):
            connection.execute(f"DELETE FROM {table} WHERE snapshot = ?", snapshot)
