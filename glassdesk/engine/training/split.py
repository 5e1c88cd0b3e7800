"""Which days an agent learns from, and which judge it."""

from datetime import date

import numpy as np

from glassdesk.engine.indicators import WARM_UP
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import Split
from glassdesk.records.arrays import Dates
from glassdesk.records.prices import Prices

LEAST_DAYS = 120
"""With features, to learn from and validate on."""
VALIDATION_SHARE = 0.15


def last_training_day(dates: Dates, until: date | None) -> np.datetime64:
    """Without a date, the last fifth of the days is left untouched."""
    return dates[max(len(dates) * 4 // 5 - 1, 0)] if until is None else np.datetime64(until)


def training_split(prices: Prices, since: date | None, last: np.datetime64) -> Split:
    bars = ~np.isnan(prices.close[prices.dates <= last])
    days = prices.dates[: len(bars)][(bars & (bars.cumsum(axis=0) > WARM_UP)).any(axis=1)]
    if len(days) < LEAST_DAYS:
        needed = WARM_UP + LEAST_DAYS
        raise GlassdeskError(
            f"Too little history: training needs {needed} days of prices ({WARM_UP} to warm up the indicators and "
            f"{LEAST_DAYS} to learn from), and there are {bars.sum(axis=0).max()} up to {last}. Add earlier prices or "
            f"train until a later date. By default, which keeps a fifth for testing, it takes {needed * 5 // 4} in all."
        )
    days = days[days >= np.datetime64(since or date.min)]
    if len(days) < LEAST_DAYS:
        raise GlassdeskError(f"Training needs {LEAST_DAYS} days, and there are {len(days)} from {since} to {last}.")
    return split_of(days)


def split_of(days: Dates) -> Split:
    validating = max(round(VALIDATION_SHARE * len(days)), min(20, len(days) // 4))
    return Split(days[0].item(), days[-validating].item(), days[-1].item())
