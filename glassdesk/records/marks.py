"""What the user adds to a session: choices, notes, flags and ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

SCALES = ("clarity", "trust", "transparency", "usefulness", "actionability")
"""Portelli's (2026), each from 1 to 5."""
PREFERENCES = ("bars", "words", "both")


@dataclass(frozen=True)
class Pick:
    """A choice for the user's own account, which stands until the next. With neither field, it is to hold."""

    date: date
    follow: str | None = None
    weights: Mapping[str, float] | None = None
    """Shares of the account, traded to once."""


@dataclass(frozen=True)
class Mark:
    """On one agent's decision."""

    flagged: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rating:
    scores: Mapping[str, int | None]
    preferred: str | None = None
