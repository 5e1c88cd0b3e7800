"""One account's days: every stage of each of its decisions."""

from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from glassdesk.records.arrays import Floats, Ints, Stored
from glassdesk.records.orders import OrderLog

FROZEN_DAYS = 10


class Action(IntEnum):
    """What happened to the proposal. The controller stays or switches; the others are rules that overrode it."""

    STAY = 0
    SWITCH = 1
    STOP = 2
    """The turbulence stop sells everything."""
    RESUME = 3
    """The first clear day after a stop adopts the proposal."""
    OPEN = 4
    """A new account that holds only cash adopts the proposal."""
    RETRY = 5
    """An order found no price, so the day that its ticker trades again adopts the proposal."""
    ALWAYS = 6
    """An all-actor agent adopts every proposal."""
    END = 7
    """A wealth goal's time is up, so there is nothing left to decide."""


CHOICES = (Action.STAY, Action.SWITCH)
SWITCHES = (Action.SWITCH, Action.ALWAYS)
ADOPTING = (*SWITCHES, Action.RESUME, Action.OPEN, Action.RETRY)


def from_close_before(days: range) -> range:
    """The closes that a result over these days runs between. The first day of all starts from its own."""
    return range(max(days.start - 1, 0), days.stop)


def worst_fall(value: Floats) -> float:
    """From a peak, as a share of it."""
    return (1 - value / np.maximum.accumulate(value)).max()


@dataclass(frozen=True)
class Carry:
    """What an account needs, beyond its last decision, to go on the next morning. `Choice` describes the fields."""

    instruction: Stored
    in_shares: bool
    request: Stored | None
    missed: Stored


@dataclass(frozen=True)
class Track:
    """One account, day by day. Cash, value and shares are at the close, before that day's orders."""

    action: Ints
    gain: Floats
    """What the controller expects from the proposal over the holdings, in basis points. NaN for a baseline."""
    cost: Floats
    preference: Floats
    """Cost plus η less gain, so positive means stay."""
    saturation: Floats
    """The share of the network's outputs that are at their limits."""
    novelty: Floats
    """The share of tickers for which it asks something other than yesterday."""
    cash: Floats
    value: Floats
    shares: Floats
    """(T, N)."""
    proposal: Floats
    """(T, N) shares of the account's value."""
    orders: OrderLog
    carry: Carry | None = None
    chance: Floats | None = None
    """Of reaching a wealth goal, in percent, as the agent reckons it."""

    @cached_property
    def adoptions(self) -> Ints:
        """The days on which the proposal was adopted."""
        return np.flatnonzero(np.isin(self.action, ADOPTING))

    def last_adoption(self, before: int) -> int | None:
        count = np.searchsorted(self.adoptions, before)
        return int(self.adoptions[count - 1]) if count else None

    def profit(self, days: range) -> float:
        """From the close before the first of the days to the close of the last."""
        return float(self.value[days[-1]] - self.value[from_close_before(days).start])

    def until(self, days: int) -> "Track":
        log, parts = self.orders, {part.name: getattr(self, part.name) for part in fields(self)}
        orders = OrderLog(*(column[: np.searchsorted(log.day, days)] for column in vars(log).values()))
        daily: dict[str, Any] = {name: part[:days] for name, part in parts.items() if isinstance(part, np.ndarray)}
        return Track(**daily, orders=orders)

    def is_frozen(self, day: int) -> bool:
        """Whether the proposer has asked for all but the same thing on each of the last days."""
        recent = self.novelty[max(day - FROZEN_DAYS + 1, 1) : day + 1]
        return len(recent) >= FROZEN_DAYS // 2 and bool(recent.mean() < 0.05)
