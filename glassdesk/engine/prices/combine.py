"""One history for each ticker out of the rows of all sheets."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from glassdesk.engine.prices.bars import Bars
from glassdesk.engine.prices.history import RANGE, History, stacked
from glassdesk.engine.prices.notes import Notes
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Floats, Ints, Mask


def drop_foreign_ranges(sheet: Sequence[Bars], notes: Notes) -> None:
    """Remove opens, highs and lows that are not on the scale of their closes.

    The factor between the scales is unknown and moves with every dividend, and an estimate of it would
    give fills at prices that never traded. Once it shows in a good share of a sheet's tickers, it holds for
    the others too, whose factor is just too near 1 to show.
    """
    histories = [bars.history for bars in sheet if bars.history.columns.keys() & RANGE]
    foreign = [history for history in histories if _has_foreign_range(history)]
    for history in histories if 5 * len(foreign) >= len(histories) else foreign:
        history.columns = {name: values for name, values in history.columns.items() if name not in RANGE}
        remark = "the close is adjusted but open, high and low are not, so they are left out"
        notes.add(f"{remark} and orders fill at the close", history.ticker)


def _has_foreign_range(history: History) -> bool:
    if "adj_close" in history.columns and not np.array_equal(history["adj_close"], history["close"]):
        return False
    close, opened = history["close"], _positive(history["open"])
    low, high = _positive(history["low"]), _positive(history["high"])
    below = np.sum(close < np.where(np.isnan(low), 0.97 * opened, 0.999 * low))
    above = np.sum(close > np.where(np.isnan(high), 1.03 * opened, 1.001 * high))
    fewer, more = sorted((int(below), int(above)))  # Careless highs and lows miss on both sides.
    return more >= max(min(3, len(close)), 0.02 * len(close), 4 * fewer)


def _positive(prices: Floats) -> Floats:
    return np.where(prices > 0, prices, np.nan)


def combine(parts: Sequence[Bars], notes: Notes) -> dict[str, History]:
    by_ticker = defaultdict(list)
    for bars in parts:
        by_ticker[bars.history.ticker].append(bars)
    histories = {}
    for ticker, its_parts in by_ticker.items():
        history = _one_row_a_day(its_parts, notes)
        if np.isnan(history["close"]).all():
            notes.add("has events but no prices, so it is left out", ticker)
        else:
            histories[ticker] = tidy(history, notes)
            _refuse_sparse(histories[ticker], its_parts[0])
    return histories


def tidy(history: History, notes: Notes) -> History:
    """Only days with a close, each with its events and with a range that can be believed."""
    priced = ~np.isnan(history["close"])
    bars = history.select(priced)
    for day in np.flatnonzero(~priced):  # An event on a day without a bar shows in the next one.
        if 0 < (following := np.searchsorted(bars.dates, history.dates[day])) < len(bars.dates):
            if (split := history["split"][day]) > 0:
                bars["split"][following] = np.nanprod([bars["split"][following], split])
            if (dividend := history["dividend"][day]) > 0:
                bars["dividend"][following] = np.nansum([bars["dividend"][following], dividend])
    if given := [name for name in RANGE if name in bars.columns]:
        bars.columns |= {name: _positive(bars[name]) for name in given}
        missing = np.any([np.isnan(bars[name]) for name in given], axis=0)
        _note_days(bars, missing, "Kept {} with a zero or missing open, high or low", notes)
        ends = bars["open"], bars["close"]
        outside = (np.fmin(*ends) < 0.99 * bars["low"]) | (np.fmax(*ends) > 1.01 * bars["high"])
        _note_days(bars, outside, "Kept only the close of {} where open or close is outside high and low", notes)
        bars.blank(outside, *RANGE)
    return bars


def _note_days(history: History, days: Mask, remark: str, notes: Notes) -> None:
    if days.any():
        notes.add_rows(remark, int(days.sum()), history.at(days.argmax()))


def _one_row_a_day(parts: Sequence[Bars], notes: Notes) -> History:
    """Rows of one day may repeat or complete each other, but not disagree."""
    rows = stacked([bars.history for bars in parts])
    _refuse_stray_close(rows, parts)
    dates, firsts, days = np.unique(rows.dates, return_index=True, return_inverse=True)
    history = rows.select(firsts)
    if len(dates) == len(days):
        return history
    for name, values in rows.columns.items():
        given = np.flatnonzero(~np.isnan(values))
        history[name][days[given[::-1]]] = values[given[::-1]]
        if len(clashes := given[~np.isclose(history[name][days[given]], values[given], rtol=1e-6, atol=0)]):
            earlier = given[days[given] == days[clashes[0]]][0]
            raise _conflict(rows, parts, name, np.array([earlier, clashes[0]]), len(clashes))
    priced = np.flatnonzero(~np.isnan(rows["close"]))
    if len(repeats := np.delete(priced, np.unique(days[priced], return_index=True)[1])):
        notes.add_rows("Skipped {} that repeated an earlier one", len(repeats), _place(parts, repeats[0]))
    return history


def _place(parts: Sequence[Bars], position: int | np.integer) -> str:
    for bars in parts:
        if position < len(bars.rows):
            break
        position -= len(bars.rows)
    return bars.at(position)


def _conflict(rows: History, parts: Sequence[Bars], name: str, pair: Ints, total: int) -> GlassdeskError:
    first, second = (f"{rows[name][row]:.10g} ({_place(parts, row)})" for row in pair)
    remedy = "Remove the wrong row."
    if len(parts) == 1 and 3 * total >= len(rows.dates) > 3:
        remedy = (
            "These look like intraday bars, and Glassdesk needs one bar a day. Export daily prices."
            if parts[0].source.timed
            else "If the rows are different tickers, name their column `ticker`. Else keep one row a day."
        )
    return GlassdeskError(f"{rows.at(pair[0])} has two values for the {name}: {first} and {second}. {remedy}")


def _refuse_stray_close(rows: History, parts: Sequence[Bars]) -> None:
    """Far from an open, high and low that agree with each other, it is the close that is wrong."""
    close, opened, high, low = (rows[name] for name in ("close", *RANGE))
    stray = (low > 0) & (low <= opened) & (opened <= high) & ((close > 1.5 * high) | (1.5 * close < low))
    if stray.any():
        row = stray.argmax()
        raise GlassdeskError(
            f"{_place(parts, row)}: the close of {close[row]:.10g} is far outside the day's range of "
            f"{low[row]:.10g} to {high[row]:.10g}. Correct or remove the row."
        )


def _refuse_sparse(history: History, first: Bars) -> None:
    steps = np.diff(history.dates).astype(int)
    if len(steps) >= 10 and np.quantile(steps, 0.1) >= 5:
        raise GlassdeskError(
            f"The bars of {history.ticker} in {first.source.label} are about {np.median(steps):.0f} days "
            "apart, and Glassdesk needs one for every trading day. Export daily prices."
        )
