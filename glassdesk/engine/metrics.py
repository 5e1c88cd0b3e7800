"""Scores of an account's run. Definitions follow empyrical and pyfolio, with no risk-free rate."""

import numpy as np

from glassdesk.records.arrays import Dates, Floats, Ints
from glassdesk.records.track import CHOICES, Action, Track, worst_fall

RESAMPLES = 2000
LEAST_DAYS_TO_COMPARE = 30


def days_per_year(dates: Dates) -> int:
    """The data's own calendar. Counts close to the conventional 252 and 365 are taken to mean them."""
    span = (dates[-1] - dates[0]).astype(int)
    measured = 365.25 * (len(dates) - 1) / span if span else 252
    return next((usual for usual in (252, 365) if abs(measured / usual - 1) < 0.015), round(measured))


def score(track: Track, days_per_year: int) -> dict[str, float | None]:
    """Shares are fractions, and a score that is undefined is None."""
    value, orders = track.value, track.orders
    counted = orders.day < len(value) - 1  # The final value is from before the last day's orders.
    traded = np.nansum(counted * np.abs(orders.filled) * orders.price / value[orders.day])
    choices = np.isin(track.action, (*CHOICES, Action.ALWAYS)) & ~np.isnan(track.preference)
    with np.errstate(all="ignore"):
        scores = {"final_value": value[-1], **_performance(value, days_per_year)} | {
            "turnover": traded / 2 * days_per_year / np.float64(len(value) - 1),
            "fees": orders.fee[counted].sum(),
            "stay_share": (choices & (track.action == Action.STAY)).sum() / choices.sum(),
        }
    return {name: float(number) if np.isfinite(number) else None for name, number in scores.items()}


def _performance(value: Floats, year: int) -> dict[str, float]:
    returns = value[1:] / value[:-1] - 1 if len(value) > 1 else np.full(1, np.nan)
    days, centred = np.float64(len(returns)), returns - returns.mean()
    deviation, spread = np.sqrt((centred**2).sum() / (days - 1)), np.mean(centred**2)
    annual_return = (value[-1] / value[0]) ** (year / days) - 1
    drawdown = worst_fall(value)
    time, growth = (series - series.mean() for series in (np.arange(days), np.log(value[-len(returns) :])))
    low, high = np.percentile(returns, [5, 95])
    return {
        "total_return": value[-1] / value[0] - 1,
        "annual_return": annual_return,
        "volatility": deviation * np.sqrt(year),
        "sharpe": returns.mean() / deviation * np.sqrt(year),
        "sortino": returns.mean() / np.sqrt(np.mean(returns.clip(max=0) ** 2)) * np.sqrt(year),
        "max_drawdown": drawdown,
        "calmar": annual_return / drawdown,
        "stability": (time @ growth) ** 2 / ((time @ time) * (growth @ growth)),
        "omega": returns.clip(min=0).sum() / -returns.clip(max=0).sum(),
        "skew": np.mean(centred**3) / spread**1.5,
        "kurtosis": np.mean(centred**4) / spread**2 - 3,
        "tail_ratio": abs(high / low),
        "value_at_risk": low,
    }


def sharpe_gap_interval(value: Floats, baseline: Floats, days_per_year: int) -> tuple[float, float] | None:
    """A 95% interval for one account's Sharpe ratio less another's, by a paired circular block bootstrap."""
    returns = np.stack([series[1:] / series[:-1] - 1 for series in (value, baseline)])
    days = returns.shape[1]
    if days < LEAST_DAYS_TO_COMPARE:
        return None
    length = round(1.5 * days ** (1 / 3))
    blocks = (np.arange(days)[:, None] + np.arange(length)) % days
    drawn = np.random.default_rng(0).integers(days, size=(RESAMPLES, round(days / length)))
    mean, square = ((returns**power)[:, blocks].mean(axis=-1)[:, drawn].mean(axis=-1) for power in (1, 2))
    with np.errstate(all="ignore"):
        ours, theirs = mean / np.sqrt(square - mean**2) * np.sqrt(days_per_year)
    gaps = (ours - theirs)[np.isfinite(ours - theirs)]
    if len(gaps) < 0.9 * RESAMPLES:
        return None
    low, high = np.percentile(gaps, [2.5, 97.5])
    return float(low), float(high)


def block_resamples(days: int, length: int, count: int = 500) -> Ints:
    """(count, days) positions, drawn in runs so that each resample keeps what neighbouring days share."""
    starts = np.random.default_rng(0).integers(days, size=(count, -(-days // length), 1))
    return (starts + np.arange(length)).reshape(count, -1)[:, :days] % days
