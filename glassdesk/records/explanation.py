"""Why an agent did what it did: the question, the bars and the words."""

from dataclasses import dataclass

TYPICAL, LAST_SWITCH = "typical", "last-switch"
REFERENCES = (TYPICAL, LAST_SWITCH)
METHODS = ("shapley",)

HOLDING, HOLDINGS, OTHER_STOCKS, SHARES_HELD, CASH = "holding", "holdings", "other_stocks", "shares_held", "cash"
"""Players that are not features."""


@dataclass(frozen=True)
class Question:
    agent: str
    day: int
    ticker: str | None = None
    """None asks about the preference."""
    reference: str = TYPICAL
    method: str = "shapley"


@dataclass(frozen=True)
class Bar:
    """One player's part of the output. Readings are in the feature's natural unit."""

    feature: str
    value: float
    error: float
    """The standard error of `value`."""
    reading: float | None = None
    reference_reading: float | None = None


@dataclass(frozen=True)
class Attribution:
    """The base value and the bars add up to the output, which is in the unit that the session's card names."""

    output: float
    base_value: float
    bars: tuple[Bar, ...]
    """Largest first."""
    seed: int
    samples: int


@dataclass(frozen=True)
class Narrative:
    writer: str
    novice: str
    expert: str


@dataclass(frozen=True)
class Explanation:
    question: Question
    attribution: Attribution
    narrative: Narrative
