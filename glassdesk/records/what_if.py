"""A recorded decision, run again on changed inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

from glassdesk.records.arrays import Floats
from glassdesk.records.track import Action


@dataclass(frozen=True)
class Dial:
    """One input, in its natural unit. It is realistic from `low` to `high`."""

    feature: str
    ticker: str | None
    """None for a market feature."""
    value: float
    low: float
    high: float
    deviation: float
    digits: int
    """The decimals that a setting has."""


Settings = Mapping[Dial, float]


@dataclass(frozen=True)
class Outcome:
    """Arrays run over the session's tickers."""

    action: Action
    preference: float
    proposal: Floats
    trades: Floats
    """The shares that the proposal comes to, whether or not it is adopted."""
    orders: Floats


@dataclass(frozen=True)
class Flip:
    """A setting that reverses a call, and what the agent did when it was run on it."""

    dial: Dial
    value: float
    outcome: Outcome
