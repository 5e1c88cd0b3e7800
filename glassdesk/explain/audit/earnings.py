"""Layer 4: what made or lost the money."""

from collections.abc import Mapping, Sequence

import numpy as np

from glassdesk.engine.ledger import Ledger, in_cents
from glassdesk.engine.metrics import block_resamples
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.audit import LEAST_REGRESSION_DAYS, WINDOW, Interval, Regression, defined, mean
from glassdesk.records.motifs import FEES, INDICATOR_MOTIFS, ROUNDING, RULES, STAYING, TYPICAL_MIX, membership
from glassdesk.records.track import Action, Track

BLOCK = 5
EARLIER_DAYS = 2
"""A day's profit follows from the decisions of the two evenings before it."""


def exact_account(
    track: Track, books: Ledger, days: range, weights: Mapping[int, Floats], motifs: Sequence[str], advising: bool
) -> dict[str, float]:
    """Each proposal is its base value plus its bars, so what it would have earned splits the same way.

    What the account earned beyond that is due to whatever kept it from the proposal. `weights` holds each day's
    (Q + 1, N) bars and base values, and `motifs` names each player's.
    """
    names, members = membership(motifs)
    tilts, departures = np.zeros(len(motifs) + 1), dict.fromkeys((STAYING, RULES, ROUNDING), 0.0)
    for day in days:
        for leg in books.legs:
            earned = leg.profit[day].sum()
            if (decided := day - leg.lag) < 0:  # It holds what it opened with until its first fill.
                departures[RULES] += earned
                continue
            parts, action = leg.capital[day] * weights[decided] @ leg.returns[day], track.action[decided]
            cause = RULES if action == Action.STOP else STAYING if action == Action.STAY and not advising else ROUNDING
            tilts += parts
            departures[cause] += earned - parts.sum()
    account = {TYPICAL_MIX: tilts[-1], **dict(zip(names, members @ tilts[:-1], strict=True)), **departures}
    account[FEES] = -books.fees[days].sum()
    return dict(zip(account, in_cents(np.array([*account.values()]), track.profit(days)).tolist(), strict=True))


def regress(track: Track, days: range, explained: Ints, effects: Floats, motifs: Sequence[str]) -> Regression | None:
    """`effects` holds the (Q, N) bars of each of the `explained` days."""
    if len(days) < LEAST_REGRESSION_DAYS:
        return None
    names, members = membership(motifs)
    kept = [name in INDICATOR_MOTIFS for name in names]
    importance = mean(np.abs(members[kept] @ effects), axis=-1)
    starts = np.arange(days.start, days.stop - WINDOW)
    inside = (explained >= starts[:, None]) & (explained < starts[:, None] + WINDOW) & np.isfinite(importance[:, 0])
    starts, inside = starts[inside.any(axis=1)], inside[inside.any(axis=1)]
    if len(starts) < LEAST_REGRESSION_DAYS - WINDOW:
        return None
    sizes = inside @ np.nan_to_num(importance) / inside.sum(axis=1, keepdims=True)
    scaled = (sizes - sizes.min(axis=0)) / np.ptp(sizes, axis=0).clip(min=1e-9)
    returns = 10_000 * (track.value[days][1:] / track.value[days][:-1] - 1)

    def windowed(daily: Floats) -> Floats:
        totals = np.insert(daily.cumsum(axis=0), 0, 0, axis=0)
        return (totals[starts - days.start + WINDOW] - totals[starts - days.start]) / WINDOW

    x, y = np.column_stack([np.ones(len(starts)), scaled]), windowed(returns)

    def fit(rows: Ints | slice) -> Floats:
        return np.linalg.lstsq(x[rows], y[rows])[0]

    def r2(fitted: slice, judged: slice) -> float | None:
        spread = np.square(y[judged] - y[fitted].mean()).sum()
        return defined(1 - np.square(y[judged] - x[judged] @ fit(fitted)).sum() / spread) if spread else None

    half, every = (len(y) - WINDOW) // 2, slice(None)
    # Windows overlap, so it is the days that are resampled. Resampled windows would give far too narrow a range.
    noise = windowed((returns - returns.mean())[block_resamples(len(returns), BLOCK)].T)
    bounds = fit(every) + np.percentile(np.linalg.lstsq(x, noise)[0], [2.5, 97.5], axis=1)
    slopes = [Interval(*figures) for figures in np.vstack([fit(every), bounds]).T[1:].tolist()]
    named = dict(zip((name for name in names if name in INDICATOR_MOTIFS), slopes, strict=True))
    return Regression(named, r2(every, every), r2(slice(half), slice(half + WINDOW, None)), len(y))
