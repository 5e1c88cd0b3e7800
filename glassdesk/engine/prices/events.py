"""Bringing prices onto one convention, in which each split and dividend counts once."""

import numpy as np

from glassdesk.engine.prices.history import EVENTS, History, rounding
from glassdesk.engine.prices.jumps import split_ratio
from glassdesk.engine.prices.notes import Notes
from glassdesk.records.arrays import Floats


def adjust_for_splits(history: History, notes: Notes) -> bool | None:
    """Take out the jumps at known splits. Returns whether there were any, or None if no split could tell."""
    if "adj_close" in history.columns:
        _complete_adjusted(history)
        _find_splits_in_drift(history, notes)
    ratio = np.log(history["split"][1:])
    if not len(days := np.flatnonzero(~np.isnan(ratio))):
        return None
    ratio, fall = ratio[days], -np.diff(np.log(history["close"]))[days]
    # A small stock dividend drowns in the day's move, so it follows the ticker's other splits.
    large = np.abs(ratio) > 0.2
    raw = np.where(large, fall / ratio > 0.5, fall @ ratio / (ratio @ ratio) > 0.5)
    if "adj_close" in history.columns:
        shown = _drift(history)[days] / ratio > 0.5
        raw = shown | (raw & large)
        history.scale(_before(history, days[raw & ~shown]), "adj_close")
    if raw.any():
        factor = _before(history, days[raw])
        history.scale_shares(factor)
        if "dividend" in history.columns:  # They may be per share of their day, or restated already.
            choose_dividends(history, history["dividend"] * factor, history["dividend"])
        notes.add("the closes jumped at splits, so earlier prices were divided by the splits", history.ticker)
    return bool(raw.any()) if large.any() else None


def choose_dividends(history: History, *candidates: Floats) -> None:
    """Keep the dividends that fit the adjusted close best, or the first where it cannot tell."""

    def misfit(dividends: Floats) -> float:
        return float(np.nansum(np.abs(_drift(history) - _yields(history, dividends))))

    history.columns["dividend"] = min(candidates, key=misfit)


def settle_dividends(history: History, unadjusted: bool, notes: Notes) -> None:
    """Give the history its adjusted close, and decide whether its events are all known.

    `unadjusted` says that the source's closes jump at splits, and so cannot have dividends folded in.
    """
    listed = all(event in history.columns for event in EVENTS)
    if "adj_close" in history.columns:
        history.events_known = listed and _dividends_explain_drift(history)
        if listed and not history.events_known:
            remark = "the dividends do not explain the adjusted close, so sessions will use adjusted prices"
            notes.add(remark, history.ticker)
        return
    history.columns["adj_close"] = history["close"]
    if unadjusted and listed:
        later = np.cumsum(_yields(history, history["dividend"])[::-1])[::-1]
        history.scale(np.exp(-np.append(later, 0)), "adj_close")
        history.events_known = True
    elif not np.isnan(history["dividend"]).all():
        notes.add("with no adjusted close to compare, the close is taken to include the dividends", history.ticker)


def _drift(history: History) -> Floats:
    """How much more the adjusted close gains than the close from each day to the next, as a logarithm."""
    return np.diff(np.log(history["adj_close"] / history["close"]))


def _yields(history: History, dividends: Floats) -> Floats:
    """The drift that these dividends would cause."""
    return -np.log1p(-np.minimum(np.nan_to_num(dividends[1:]) / history["close"][:-1], 0.99))


def _before(history: History, steps: np.ndarray) -> Floats:
    """The factor that restates each day for the splits that follow it, of those at `steps`."""
    ratios = np.ones(len(history.dates))
    ratios[steps] = history["split"][steps + 1]
    return 1 / np.cumprod(ratios[::-1])[::-1]


def _complete_adjusted(history: History) -> None:
    """A day without an adjusted close keeps the factor of the day before."""
    factor = history["adj_close"] / history["close"]
    if not len(known := np.flatnonzero(~np.isnan(factor))):
        del history.columns["adj_close"]
    elif len(known) < len(factor):
        nearest = known[np.maximum(np.searchsorted(known, np.arange(len(factor)), "right") - 1, 0)]
        filled = history["close"] * factor[nearest]
        history.columns["adj_close"] = np.where(np.isnan(factor), filled, history["adj_close"])


def _find_splits_in_drift(history: History, notes: Notes) -> None:
    """An unlisted split shows as a clean ratio by which the close falls and the adjusted close does not."""
    unexplained = _drift(history) - _yields(history, history["dividend"])
    for step in np.flatnonzero((np.abs(unexplained) > 0.2) & np.isnan(history["split"][1:])):
        ratio = split_ratio(np.exp(unexplained[step]))
        fall = np.log(history["close"][step] / history["close"][step + 1])
        if abs(unexplained[step] / np.log(ratio) - 1) < 0.02 and fall / np.log(ratio) > 0.5:
            history.columns["split"] = history["split"].copy()
            history["split"][step + 1] = ratio
            notes.add("the adjusted close shows a split that is not listed", history.at(step + 1))


def _dividends_explain_drift(history: History) -> bool:
    expected = _yields(history, history["dividend"])
    noise = rounding(history["adj_close"]) + rounding(history["close"])
    allowed = 1e-4 + noise[1:] + noise[:-1] + 0.15 * expected  # Vendors differ on the price they divide by.
    return bool((np.abs(_drift(history) - expected) <= allowed).all())
