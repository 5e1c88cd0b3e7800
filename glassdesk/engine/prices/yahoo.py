"""Daily prices from Yahoo Finance."""

import logging
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yfinance as yf
from yfinance._http import HTTPError
from yfinance.exceptions import YFException, YFPricesMissingError, YFRateLimitError, YFTzMissingError

from glassdesk.engine.prices.combine import tidy
from glassdesk.engine.prices.events import adjust_for_splits, choose_dividends
from glassdesk.engine.prices.history import History, one_currency
from glassdesk.engine.prices.jumps import find_jumps, settle_jumps
from glassdesk.engine.prices.notes import Notes, some
from glassdesk.engine.prices.options import Answer, Options, QuestionError
from glassdesk.engine.prices.words import role
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.records.progress import Progress, Report

DOW30 = (
    "AAPL", "AMGN", "AXP", "BA", "CAT", "CRM", "CSCO", "CVX", "DIS", "DOW", "GS", "HD", "HON", "IBM", "INTC",
    "JNJ", "JPM", "KO", "MCD", "MMM", "MRK", "MSFT", "NKE", "PG", "TRV", "UNH", "V", "VZ", "WBA", "WMT",
)  # fmt: skip
DOW_INDEX = "^DJI"
DELISTED = ("WBA",)
"""Members of that list which Yahoo may have dropped."""
DEFAULT_YEARS = 15
PAUSES = (2, 8, 30)
"""Seconds to wait after each rate limit in a row."""
_NO_PRICES = re.compile("no data|not found|delisted|doesn.t exist", re.IGNORECASE)


def download(
    tickers: Sequence[str],
    stored: Mapping[str, History],
    optional: set[str],
    options: Options,
    cache: Path,
    notes: Notes,
    report: Report,
) -> dict[str, History]:
    """Whole histories, so that none mixes two of Yahoo's adjustments. `optional` tickers may be missing."""
    _prepare_yfinance(cache)
    default = (pd.Timestamp.now() - pd.DateOffset(years=DEFAULT_YEARS)).date()
    since = options.since or min((history.dates[0].item() for history in stored.values()), default=default)
    histories: dict[str, History] = {}
    for done, ticker in enumerate(tickers):
        step = Progress("Downloading", done, len(tickers), ticker)
        if history := _download_patiently(ticker, since, step, report):
            histories[ticker] = history = tidy(history, notes)
            one_currency(h for h in histories.values() if h.ticker != options.index and h.ticker[0] != "^")
            if ticker in stored:
                _refuse_shrunken(history, stored[ticker], since)
            adjust_for_splits(history, notes)
    _settle_missing([t for t in tickers if t not in histories], bool(histories), optional, options, notes)
    report(Progress("Downloading", len(tickers), len(tickers)))
    jumps = [jump for history in histories.values() for jump in find_jumps(history)]
    settle_jumps(jumps, _with_earlier_answers(options, stored), notes)
    return histories


def _prepare_yfinance(cache: Path) -> None:
    yf.config.debug.hide_exceptions = False  # Otherwise every failure is the same empty frame.
    yf.set_tz_cache_location(str(cache))
    yf.data.YfData.cache_get.cache_clear()  # It remembers error pages for as long as the app runs.
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)


def _download_patiently(ticker: str, since: date, step: Progress, report: Report) -> History | None:
    for pause in (0, *PAUSES):
        for left in range(pause, 0, -1):  # A second at a time, so that the user can cancel.
            report(replace(step, note=f"Yahoo asks for a pause: {left} s"))
            time.sleep(1)
        report(step)
        try:
            return _download(ticker, since)
        except YFRateLimitError:
            continue
    raise TryLaterError("Yahoo is limiting requests from this address. Try again in some minutes.")


def _download(ticker: str, since: date) -> History | None:
    """None if Yahoo has no prices under this symbol."""
    source = yf.Ticker(ticker)
    try:
        frame = _frame(source, since)
        about = source.get_history_metadata()
    except YFRateLimitError:
        raise
    except YFPricesMissingError as error:
        if source.get_history_metadata().get("currency") or _NO_PRICES.search(error.yahoo_reason or ""):
            return None
        raise _garbled(ticker) from error
    except (YFException, HTTPError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise _garbled(ticker) from error
    except OSError as error:  # Both of yfinance's HTTP libraries derive their errors from it.
        raise TryLaterError("Cannot reach Yahoo. Check the network connection and try again.") from error
    return _history(ticker, frame, about) if len(frame) else None


def _frame(source: yf.Ticker, since: date) -> pd.DataFrame:
    try:
        return source.history(start=since, auto_adjust=False, keepna=True)
    except YFTzMissingError:
        source.history(period="5d")  # This needs no time zone, so it fails with Yahoo's own reason.
        raise


def _history(ticker: str, frame: pd.DataFrame, about: Mapping[str, Any]) -> History | None:
    frame = frame[frame.index.date <= _last_finished_day(frame.index.tz, about)]
    frame = frame[~frame.index.duplicated(keep="last")].sort_index()
    if frame.empty:
        return None
    columns = {role(name): frame[name].to_numpy(float) for name in frame if role(name)}
    dates = frame.index.tz_localize(None).to_numpy("datetime64[D]")
    history = History(ticker, dates, columns, events_known=True, currency=about.get("currency"))
    if np.isnan(history["adj_close"]).all():
        raise _incomplete(history, "it has no adjusted closes")
    _refuse_partial(history, about.get("regularMarketTime"))
    if "Capital Gains" in frame:  # Some funds' dividends include them already.
        gains = frame["Capital Gains"].fillna(0).to_numpy(float)
        choose_dividends(history, history["dividend"] + gains, history["dividend"])
    history.blank(np.isin(history["split"], (0, 1)), "split")
    history.blank(history["dividend"] == 0, "dividend")
    return history


def _now(zone: Any) -> pd.Timestamp:
    return pd.Timestamp.now(zone)


def _last_finished_day(zone: Any, about: Mapping[str, Any]) -> date:
    """Yahoo stamps a bar in progress like a finished one, so only the exchange's hours can tell."""
    now = _now(zone)
    closing = about.get("currentTradingPeriod", {}).get("regular", {}).get("end")
    closed = closing is not None and closing.date() == now.date() and now > closing + timedelta(minutes=30)
    return now.date() - timedelta(days=0 if closed else 1)


def _refuse_partial(history: History, last_trade: pd.Timestamp | None) -> None:
    if (impossible := (history["close"] <= 0) | (history["adj_close"] <= 0)).any():
        raise GlassdeskError(
            f"Yahoo gives a price of zero or less for {history.at(np.flatnonzero(impossible)[-1])}. "
            "Leave the ticker out, or start after that day with --from."
        )
    priced = history.dates[~np.isnan(history["close"])]
    if 4 * len(priced) < 3 * len(history.dates):
        raise _incomplete(history, f"only {len(priced):,} of {len(history.dates):,} days have a price")
    if last_trade is not None and (last_trade.date() - priced[-1].item()).days > 14:
        raise _incomplete(history, f"it stops on {priced[-1]}, though it last traded on {last_trade.date()}")


def _refuse_shrunken(history: History, stored: History, since: date) -> None:
    expected = stored.dates[stored.dates >= np.datetime64(since)]
    lost = np.setdiff1d(expected, history.dates)
    # Yahoo does withdraw the odd bar.
    if len(lost) > 0.01 * len(expected) or history.dates[-1] < stored.dates[-1]:
        raise _incomplete(history, f"it lacks {len(lost):,} of the stored days", ", or start afresh with --replace")


def _incomplete(history: History, how: str, otherwise: str = "") -> TryLaterError:
    return TryLaterError(f"Yahoo's reply for {history.ticker} is incomplete: {how}. Try again later{otherwise}.")


def _garbled(ticker: str) -> TryLaterError:
    return TryLaterError(f"Yahoo sent an error page instead of prices for {ticker}. Try again later.")


def _settle_missing(missing: list[str], any_found: bool, optional: set[str], options: Options, notes: Notes) -> None:
    needed = [ticker for ticker in missing if ticker not in optional]
    problem = (
        f"Yahoo has no prices for {some(needed or missing)} in that period. The symbol may be delisted or "
        "misspelt: Yahoo writes BRK-B, SAP.DE and BTC-USD."
    )
    if not any_found:
        raise GlassdeskError(problem)
    if needed and not options.skip_missing:
        label = "go on without new prices for " + some(needed)
        raise QuestionError(problem, Answer(label, "--skip-missing", replace(options, skip_missing=True)))
    for ticker in missing:
        notes.add("nothing was downloaded, since Yahoo has no prices under this symbol", ticker)


def _with_earlier_answers(options: Options, stored: Mapping[str, History]) -> Options:
    """An update brings back the jumps that the user settled before, and the stored prices show how."""
    splits = [f"{ticker}:{day}" for ticker, old in stored.items() for day in old.dates[old["split"] > 0]]
    moves = [jump.key for old in stored.values() for jump in find_jumps(old)]
    return replace(options, splits=(*options.splits, *splits), real_moves=(*options.real_moves, *moves))
