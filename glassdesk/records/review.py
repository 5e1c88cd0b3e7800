"""A look back at one account over some days. Amounts are in whole cents, and net of fees."""

from dataclasses import dataclass

from glassdesk.records.arrays import Floats


@dataclass(frozen=True)
class Swing:
    """A large gain or loss in one ticker."""

    ticker: str
    profit: float
    day: int
    """On which most of it came."""
    opened: int | None
    """The decision that opened the position. None for one that the account started with."""
    traded: int | None
    """The last decision that changed the position before that day."""


@dataclass(frozen=True)
class Review:
    account: str
    days: range
    profit: float
    fees: float
    baseline: float
    """What equal weight's return would have made on the same starting value."""
    by_ticker: dict[str, float]
    by_day: Floats
    gap_by_ticker: dict[str, float]
    swings: tuple[Swing, ...]

    @property
    def gap(self) -> float:
        return round(self.profit - self.baseline, 2)


@dataclass(frozen=True)
class Lead:
    """A decision to look at, and why."""

    kind: str
    agent: str
    day: int
    detail: str
    ticker: str | None = None
