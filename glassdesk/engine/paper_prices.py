"""A paper account's own prices. They only ever grow, so a vendor's revision cannot reach a day that was decided."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from glassdesk.errors import GlassdeskError, RescaledError
from glassdesk.formats import listed, number
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.prices import PRICE_COLUMNS, Prices

OVERLAP = 5
"""The last shared bars, whose median ratio tells a rescaling from one corrected price."""
SAME_SCALE = 0.005
DIVIDEND_SIZED = 0.03
_PER_SHARE = ("open", "high", "low", "close", "dividend")


def up_to(prices: Prices, last: np.datetime64) -> Prices:
    """As they stood on a day: without the later rows, and without the adjustment for later splits."""
    kept = _select(prices, prices.dates <= last)
    return _rescaled(kept, _splits(prices, prices.dates > last))


def aligned(fresh: Prices, tickers: tuple[str, ...]) -> Prices:
    """Over just these tickers. One that is missing has no bars."""
    columns = np.array([fresh.tickers.index(ticker) if ticker in fresh.tickers else -1 for ticker in tickers])
    picked = fresh.mapped(lambda table: np.where(columns >= 0, table[:, columns], np.nan), tickers=tickers)
    return _select(picked, np.isfinite(picked.close).sum(axis=1) > 0)


def scales(own: Prices, fresh: Prices, known: Mapping[str, float], confirmed: Collection[str]) -> dict[str, float]:
    """What the vendor's prices of some tickers must be multiplied by to continue ours.

    A listed split explains a new scale, and so does a dividend where only adjusted closes are known.
    """
    later, found, unexplained = _splits(fresh, fresh.dates > own.dates[-1]), dict(known), {}
    _, ours, theirs = np.intersect1d(own.dates, fresh.dates, return_indices=True)
    ratios = _median_ratios(own.close[ours], fresh.close[theirs] * later)
    recent = ours >= len(own.dates) - 4 * OVERLAP
    late_splits = _splits(fresh, theirs[recent]) / _splits(own, ours[recent])
    for column, ticker in enumerate(own.tickers):
        change = ratios[column] / known.get(ticker, 1)
        if not (own.close[:, column] > 0).any() or not (fresh.close[fresh.dates > own.dates[-1], column] > 0).any():
            continue
        only_adjusted = not own.events_known and np.array_equal(
            fresh.close[:, column], fresh.adj_close[:, column], True
        )
        if ticker in confirmed or ticker == own.index or (only_adjusted and 1 + 1e-4 < change < 1 + DIVIDEND_SIZED):
            found[ticker] = float(np.nan_to_num(ratios[column], nan=known.get(ticker, 1)))
        elif not abs(change - 1) <= SAME_SCALE:
            unexplained[ticker] = "no day in common" if np.isnan(change) else f"× {number(1 / change, 3)}"
        elif own.events_known and abs(late_splits[column] - 1) > SAME_SCALE:
            unexplained[ticker] = "a split on a day that is already recorded"
    if unexplained:
        named = listed([f"{ticker} ({how})" for ticker, how in unexplained.items()][:8])
        finding = f"Past prices have been rescaled, and no new split explains it: {named}. Nothing was traded."
        raise RescaledError(finding, list(unexplained))
    return {ticker: scale for ticker, scale in found.items() if scale != 1}


def continued(own: Prices, fresh: Prices, last: np.datetime64, scale: Mapping[str, float]) -> Prices:
    """Our rows, then the vendor's later ones up to a day."""
    factors = np.array([scale.get(ticker, 1.0) for ticker in own.tickers])
    _, ours, theirs = np.intersect1d(own.dates, fresh.dates, return_indices=True)
    adjustment = np.nan_to_num(_median_ratios(own.adj_close[ours], fresh.adj_close[theirs]), nan=1)
    new = up_to(fresh, last)
    new = _rescaled(_select(new, new.dates > own.dates[-1]), factors)
    new = replace(new, adj_close=new.adj_close * adjustment)
    if missing := own.indicators.keys() - new.indicators.keys():
        raise GlassdeskError(f"The new prices lack the columns {listed(sorted(missing))}. Import them as before.")
    own = _rescaled(own, 1 / _splits(new, slice(None)))
    tables: dict[str, Any] = {name: np.vstack([getattr(own, name), getattr(new, name)]) for name in PRICE_COLUMNS}
    indicators = {name: np.vstack([table, new.indicators[name]]) for name, table in own.indicators.items()}
    return replace(own, dates=np.concatenate([own.dates, new.dates]), indicators=indicators, **tables)


def _select(prices: Prices, rows: Mask) -> Prices:
    return prices.mapped(lambda table: table[rows], dates=prices.dates[rows])


def _rescaled(prices: Prices, factors: Floats) -> Prices:
    return replace(prices, **{name: getattr(prices, name) * factors for name in _PER_SHARE})


def _splits(prices: Prices, rows: Mask | Ints | slice) -> Floats:
    return np.where(prices.split[rows] > 0, prices.split[rows], 1.0).prod(axis=0)


def _median_ratios(ours: Floats, theirs: Floats) -> Floats:
    shared = (column[np.isfinite(column)][-OVERLAP:] for column in (ours / theirs).T)
    return np.array([np.median(ratios) if len(ratios) else np.nan for ratios in shared])
