"""Adding bars to stored ones without splicing two scales."""

import numpy as np

from glassdesk.engine.prices.history import History, rounding, stacked
from glassdesk.engine.prices.jumps import Jump, find_jumps, settle_jumps, split_ratio
from glassdesk.engine.prices.notes import Notes
from glassdesk.engine.prices.options import Options
from glassdesk.errors import GlassdeskError
from glassdesk.formats import price
from glassdesk.records.arrays import Ints

_SAME = 1e-4
"""Downloads of one price differ by less than this share."""


def join(stored: dict[str, History], added: dict[str, History], options: Options, notes: Notes) -> dict[str, History]:
    joined = stored | added
    jumps: list[Jump] = []
    for ticker in sorted(stored.keys() & added.keys()):
        # Vendors restate the past, so the part that ends later sets the scale.
        earlier, later = sorted((stored[ticker], added[ticker]), key=lambda history: history.dates[-1])
        _rescale(earlier, later, notes)
        both = stacked([later, earlier])
        dates, firsts, days = np.unique(both.dates, return_index=True, return_inverse=True)
        joined[ticker] = history = both.select(firsts)
        for name, values in both.columns.items():
            gaps = np.isnan(history[name][days]) & ~np.isnan(values)
            history[name][days[gaps]] = values[gaps]
        within = [np.isin(dates, part.dates) for part in (earlier, later)]
        seams = ~np.any([inside[1:] & inside[:-1] for inside in within], axis=0)
        jumps += find_jumps(history, seams)
    settle_jumps(jumps, options, notes)
    return joined


def _rescale(earlier: History, later: History, notes: Notes) -> None:
    _, ours, theirs = np.intersect1d(earlier.dates, later.dates, return_indices=True)
    # New prices are already divided by the splits among them.
    splits = float(np.nanprod(later["split"][later.dates > earlier.dates[-1]]))
    if len(ours):
        shares, adjusted = (_overlap_factor(earlier, later, ours, theirs, name) for name in ("close", "adj_close"))
    elif earlier.dates[-1] < later.dates[0]:
        shares, adjusted = _seam_factors(earlier, later, splits)
    else:
        return
    earlier.scale_shares(shares)
    earlier.scale(shares, "dividend")
    earlier.scale(adjusted, "adj_close")
    if shares != 1 and abs(shares * splits - 1) > 0.005:
        earlier.events_known = False
    if shares != 1 or adjusted != 1:
        notes.add("earlier prices were rescaled to match the later ones", earlier.ticker)


def _overlap_factor(earlier: History, later: History, ours: Ints, theirs: Ints, name: str) -> float:
    old, new = earlier[name][ours], later[name][theirs]
    allowed = _SAME + 2 * (rounding(old) + rounding(new))
    if (np.abs(new / old - 1) <= allowed).all():
        return 1.0
    factor = float(np.median(new / old))
    misfit = np.abs(new / old / factor - 1) - allowed
    # One day fits any factor, and may just be a corrected price. It takes a split or a second day to tell.
    agreeing = name == "adj_close" or len(old) > 1 or abs(split_ratio(factor) / factor - 1) < 0.002
    if agreeing and (misfit <= 0).all():
        return factor
    day = misfit.argmax()
    raise GlassdeskError(
        f"{earlier.at(ours[day])} closes at {price(old[day])} in one set of prices and {price(new[day])} "
        "in the other, and the days they share do not differ by one factor. "
        "Bring in the whole history with --replace."
    )


def _seam_factors(earlier: History, later: History, splits: float) -> tuple[float, float]:
    """With no day in common, only the listed events and the adjusted closes can link the two parts."""
    last_close = earlier["close"][-1]
    fall = np.log(last_close / later["close"][0])
    shares = 1 / splits if abs(fall - np.log(splits)) < abs(fall) else 1.0
    step = (later["adj_close"][0] / later["close"][0]) / (earlier["adj_close"][-1] / last_close)
    if not np.isnan(dividend := later["dividend"][0]) and later.events_known:
        step *= 1 - dividend / (last_close * shares)
    elif 1 < step < 1.03 and not np.array_equal(later["adj_close"], later["close"]):
        step = 1  # Both parts were cut from one history, at a dividend.
    return shares, shares * (step if abs(step - 1) > _SAME + 2 * rounding(later["adj_close"])[0] else 1)
