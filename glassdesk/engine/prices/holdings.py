"""A file of the shares that an account starts with."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from glassdesk.engine.prices.numbers import decimal_mark, read_numbers
from glassdesk.engine.prices.options import Options, QuestionError
from glassdesk.engine.prices.sheets import Sheet, read_sheets
from glassdesk.engine.prices.words import clean_ticker, fold, meaning
from glassdesk.errors import GlassdeskError

CASH = "CASH"
_QUANTITY = re.compile(r"\b(shares|quantity|qty|units|position|holdings?|stuck|stueck|anzahl|cantidad|quantite)\b")
_NOT_A_COUNT = re.compile(r"value|price|cost|weight|%|percent")
_LAYOUT = "It needs a ticker column and a shares column, with rows such as AAPL,100."


def read_holdings(path: Path) -> dict[str, float]:
    """Shares by ticker, with several lots of one ticker added up. A row named `cash` is under `CASH`."""
    for sheet in read_sheets(path, has_number):
        if layout := _layout(sheet):
            return _rows(sheet, *layout)
    raise GlassdeskError(f"No holdings found in {path}. {_LAYOUT}")


def has_number(row: list[str]) -> bool:
    return len(row) > 1 and any(re.fullmatch(r"\W*\d[\d\W]*([eE][-+]?\d+)?", cell) for cell in row[1:] + row[:1])


def is_no_holding(ticker: str, amount: float) -> bool:
    """An empty row, a total or a footnote."""
    return bool(not ticker or re.search(r"\b(TOTALS?|SUM)\b", ticker) or (np.isnan(amount) and " " in ticker))


def _layout(sheet: Sheet) -> tuple[int, int, int] | None:
    """The header's row number and the two columns. Without a header there may be no other column."""
    for number, row in enumerate(sheet.top, 1):
        tickers = sorted((meaning(cell)[1], n) for n, cell in enumerate(row) if meaning(cell)[0] == "ticker")
        names = [fold(cell).replace("_", " ") for cell in row]
        counts = [n for n, name in enumerate(names) if _QUANTITY.search(name) and not _NOT_A_COUNT.search(name)]
        if tickers and counts:
            return number, tickers[0][1], counts[0]
    rows = [row for row in sheet.top if sum(map(bool, row)) > 1]
    return (0, 0, 1) if rows and all(has_number(row) and not any(row[2:]) for row in rows) else None


def _rows(sheet: Sheet, header: int, ticker_column: int, count_column: int) -> dict[str, float]:
    below = sheet.rows > header
    names, cells = (sheet.columns[column].filter(below) for column in (ticker_column, count_column))
    try:
        counts = read_numbers(cells, decimal_mark(sheet, [cells], Options()))
    except QuestionError as doubt:
        raise GlassdeskError(f"{doubt.question} Write the counts without thousands marks.") from None
    holdings: Counter[str] = Counter()
    for row, name, count in zip(sheet.rows[below], names.cast(pa.string()).to_pylist(), counts, strict=True):
        ticker = clean_ticker(name or "")
        if is_no_holding(ticker, count):
            continue
        if ticker == CASH and not np.isfinite(count):
            raise GlassdeskError(f"{sheet.at(row)}: put the amount of cash in the shares column, or remove the row.")
        if not 0 <= count < 1e15:
            raise GlassdeskError(f"{sheet.at(row)}: {ticker} needs a number of shares, zero or more.")
        holdings[ticker] += float(count)  # type: ignore[assignment]
    if not holdings:
        raise GlassdeskError(f"No holdings found in {sheet.label}. {_LAYOUT}")
    return dict(holdings)
