"""A file of someone's own allocation: percentages, amounts of money, or shares."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from glassdesk.engine.prices.holdings import has_number, is_no_holding, read_holdings
from glassdesk.engine.prices.numbers import read_percentages
from glassdesk.engine.prices.sheets import Sheet, read_sheets
from glassdesk.engine.prices.words import clean_ticker, fold, meaning
from glassdesk.errors import GlassdeskError

PERCENT, MONEY, SHARES = "percent", "money", "shares"
_KINDS = {PERCENT: r"weight|allocation|^(%|percent\w*|pct)$|(%|percent) of|^share$", MONEY: r"^(market )?value|^amount"}


def read_allocation(path: Path) -> tuple[str, dict[str, float]]:
    """The kind of amount, and each ticker's."""
    for sheet in read_sheets(path, has_number):
        for number, row in enumerate(sheet.top, 1):
            names = [fold(cell).replace("_", " ") or cell for cell in row]
            tickers = [n for n, cell in enumerate(row) if meaning(cell)[0] == "ticker" or names[n].startswith("asset")]
            for kind, words in _KINDS.items():
                if tickers and (amounts := [n for n, name in enumerate(names) if re.search(words, name)]):
                    return kind, _rows(sheet, number, tickers[0], amounts[0], kind)
        if all(has_number(row) for row in sheet.top if sum(map(bool, row)) > 1):
            raise GlassdeskError(f"{sheet.label} needs a header: ticker, and then weight, value or shares.")
    return SHARES, read_holdings(path)


def _rows(sheet: Sheet, header: int, ticker_column: int, amount_column: int, kind: str) -> dict[str, float]:
    below = sheet.rows > header
    names, cells = (sheet.columns[column].filter(below) for column in (ticker_column, amount_column))
    (amounts,), (marked,) = (part.T for part in read_percentages(sheet, [cells]))
    found: Counter[str] = Counter()
    for row, name, amount in zip(sheet.rows[below], names.cast(pa.string()).to_pylist(), amounts, strict=True):
        if is_no_holding(ticker := clean_ticker(name or ""), amount):
            continue
        if not 0 <= amount < 1e15:
            raise GlassdeskError(f"{sheet.at(row)}: {ticker} needs a number, zero or more.")
        found[ticker] += float(amount)  # type: ignore[assignment]
    if not found:
        raise GlassdeskError(f"{sheet.label} names no ticker with an amount.")
    total = sum(found.values())
    if kind != PERCENT or marked.any() or total > 1.001:
        return dict(found)
    if not np.isclose(total, 1, atol=0.001):
        raise GlassdeskError(f"The weights in {sheet.label} come to {total:g}. Write them like 30%, or add the cash.")
    return {ticker: 100 * weight / total for ticker, weight in found.items()}
