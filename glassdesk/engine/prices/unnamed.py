"""What columns hold when their names are missing or unknown, told from their values."""

import re
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from glassdesk.engine.prices.history import RANGE
from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Dates, Floats


def name_by_values(columns: Sequence[Floats], dates: Dates, label: str) -> dict[str, int]:
    """The place of each field among a close and perhaps a volume, or four prices and what follows them."""
    order = np.argsort(dates)
    columns = [column[order] for column in columns]
    for start in range(len(columns) - 3):
        if _is_bar(*columns[start : start + 4]):
            return dict(zip(_bar_names(*columns[start:]), range(start, len(columns)), strict=False))
    if len(columns) == 1 or (len(columns) == 2 and _is_count(columns[1])):
        return dict(zip(("close", "volume"), range(len(columns)), strict=False))
    raise GlassdeskError(
        f"{label} has no header, and its numbers are not open, high, low and close. "
        "Add a first line that names the columns, such as date,close,volume."
    )


def are_tickers(names: Sequence[str], columns: Sequence[Floats]) -> bool:
    """False for one ticker's bars, or its close and volume, under names that Glassdesk does not know."""
    if len(names) >= 8 or all(re.fullmatch(r"[^a-z\x80-\uffff]+|[a-z]{1,4}", name) for name in names):
        return True
    samples = [column[:200] for column in columns]
    return not any(map(_is_erratic, samples)) and not any(_is_bar(*four) for four in permutations(samples, 4))


def _bar_names(first: Floats, _high: Floats, _low: Floats, last: Floats, *rest: Floats) -> list[str]:
    # An open lies nearer to the close before it than a close does to the open before it.
    swapped = 2 * np.nansum(np.abs(last[1:] - first[:-1])) < np.nansum(np.abs(first[1:] - last[:-1]))
    names = ["close", "high", "low", "open"] if swapped and len(last) > 20 else [*RANGE, "close"]
    adjusted = len(rest) > 1 and not _is_erratic(rest[0]) and np.mean(rest[0] <= last) > 0.8
    return [*names, "adj_close", "volume"] if adjusted and not _is_count(rest[0]) else [*names, "volume"]


def _is_bar(first: Floats, high: Floats, low: Floats, last: Floats) -> bool:
    """Whether two columns keep within a narrow range that two others set."""
    inside = (low <= np.minimum(first, last)) & (np.maximum(first, last) <= high) & (high < 1.5 * low)
    return bool(inside.sum() > 0.8 * np.isfinite(last).sum())


def _is_count(values: Floats) -> bool:
    return bool((np.nan_to_num(values) % 1 == 0).all())


def _is_erratic(values: Floats) -> bool:
    """Volumes and changes swing from day to day as no price does."""
    known = values[np.isfinite(values)]
    return bool(2 * np.sum(np.abs(np.diff(known)) > 0.1 * np.abs(known[1:])) > max(len(known), 4))
