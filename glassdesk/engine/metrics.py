"""Scores of an account's run. Definitions follow empyrical, with no risk-free rate."""

import numpy as np

from glassdesk.records.arrays import Dates
from glassdesk.records.session import Action, Track


def days_per_year(dates: Dates) -> int:
    """The data's own calendar. Counts close to the conventional 252 and 365 are taken to mean them."""
    span = (dates[-1] - dates[0]).astype(int)
    measured = 365.25 * (len(dates) - 1) / span if span else 252
    return next((usual for usual in (252, 365) if abs(measured / usual - 1) < 0.015), round(measured))


def score(track: Track, days_per_year: int) -> dict[str, float | None]:
    """Shares are fractions, and a score that is undefined is None."""
    value, orders = track.value, track.orders
    returns = value[1:] / value[:-1] - 1
    years = len(returns) / days_per_year
    traded = np.nansum(np.abs(orders.filled) * orders.price / value[orders.day])
    choices = np.isin(track.action, (Action.STAY, Action.SWITCH)) & ~np.isnan(track.preference)
    with np.errstate(all="ignore"):
        deviation = returns.std(ddof=1) if len(returns) > 1 else np.nan
        scores = {
            "final_value": value[-1],
            "total_return": value[-1] / value[0] - 1,
            "sharpe": returns.sum() / len(returns) / deviation * np.sqrt(days_per_year),
            "max_drawdown": (1 - value / np.maximum.accumulate(value)).max(),
            "turnover": traded / 2 / np.float64(years),
            "fees": orders.fee.sum(),
            "stay_share": (choices & (track.action == Action.STAY)).sum() / choices.sum(),
        }
    return {name: float(number) if np.isfinite(number) else None for name, number in scores.items()}
