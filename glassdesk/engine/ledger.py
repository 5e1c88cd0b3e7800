"""Where an account's profit came from, by day and ticker."""

from dataclasses import dataclass

import numpy as np

from glassdesk.engine.quotes import Quotes
from glassdesk.errors import DamagedError
from glassdesk.records.arrays import Floats
from glassdesk.records.track import Track


@dataclass(frozen=True)
class Leg:
    """A stretch of each day through which the holdings stand still. Row d lies between closes d − 1 and d."""

    profit: Floats
    returns: Floats
    """(T, N) each."""
    capital: Floats
    """(T,) the account's value at its start."""
    lag: int
    """How many days earlier the decision that governs it was made."""


@dataclass(frozen=True)
class Ledger:
    legs: tuple[Leg, ...]
    fees: Floats

    @property
    def profit(self) -> Floats:
        """(T, N), net of fees. Each row sums to that day's change in value."""
        return sum((leg.profit for leg in self.legs), -self.fees)


def ledger(track: Track, quotes: Quotes, fills_at_once: bool) -> Ledger:
    """Weight orders split a day in two: overnight up to the fill, with splits and dividends, and from there on."""
    log, fees = track.orders, np.zeros((len(track.value) + 1, quotes.close.shape[1]))
    np.add.at(fees, (log.day + 1, log.column), log.fee)
    before, after, capital = quotes.close[:-1], quotes.close[1:], track.value[:-1]
    if fills_at_once:
        return Ledger((_leg(track.shares[1:], before, after, capital, 1),), fees[:-1])
    night = _leg(track.shares[:-1], before, quotes.carry[:-1], capital, 2)
    fill = np.where(np.isnan(quotes.fill[1:]), after, quotes.fill[1:])
    capital = capital + (night.profit - fees[:-1]).sum(axis=1)[1:]
    return Ledger((night, _leg(track.shares[1:], fill, after, capital, 1)), fees[:-1])


def _leg(shares: Floats, start: Floats, end: Floats, capital: Floats, lag: int) -> Leg:
    returns = np.divide(end, start, out=np.ones_like(end), where=start > 0) - 1
    profit, returns = (np.pad(table, ((1, 0), (0, 0))) for table in (shares * (end - start), returns))
    return Leg(profit, returns, np.pad(capital, (1, 0)), lag)


def in_cents(parts: Floats, total: float) -> Floats:
    """Rounded so that they sum to the rounded total. Those nearest to rounding the other way make up the gap."""
    if not abs(parts.sum() - total) < 0.006 + 1e-9 * abs(parts).sum():
        raise DamagedError(f"holdings and prices give a profit of {parts.sum():.2f}, but the values give {total:.2f}")
    cents = np.rint(100 * parts)
    spare = round(100 * round(total, 2) - cents.sum())
    cents[np.argsort(np.sign(spare) * (cents - 100 * parts), kind="stable")[: abs(spare)]] += np.sign(spare)
    return cents / 100 + 0.0
