"""A wealth goal (Lek, 2023), and the years that may lie ahead."""

from collections.abc import Mapping
from dataclasses import dataclass

from glassdesk.errors import GlassdeskError
from glassdesk.records.arrays import Floats, Mask

ASSETS = ("WORLD", "EMERGING", "BONDS", "HIGH-YIELD", "CASH", "PROPERTY", "HEDGE")
LAST_RETURN, WEALTH, YEARS_LEFT, INFLATION = "last_return", "wealth", "years_left", "inflation"
MIX_SHARE = "mix_share"
GOAL_AGENTS = ("static", "ppo", "td3", "lazy", "regime")
RUIN = 0.5
"""Wealth below this shows as nothing."""
MOST_MONEY, MOST_YEARS = 1e12, 100


@dataclass(frozen=True)
class Goal:
    """Money is after inflation. The defaults are Lek's."""

    wealth: float = 100_000.0
    target: float = 400_000.0
    years: int = 40
    flow: float = 0.0
    """Paid in at the end of each year, or taken out if negative."""

    def __str__(self) -> str:
        flow = f", {'adding' if self.flow > 0 else 'drawing'} {abs(self.flow):,.0f} a year" * bool(self.flow)
        return f"{self.wealth:,.0f} to {self.target:,.0f} in {self.years} years{flow}"

    def checked(self) -> "Goal":
        if not (1 <= self.wealth <= MOST_MONEY and 1 <= self.target <= MOST_MONEY and abs(self.flow) <= MOST_MONEY):
            raise GlassdeskError(f"Wealth and goal must be from 1 to {MOST_MONEY:,.0f}, and yearly amounts no larger.")
        if not 2 <= self.years <= MOST_YEARS:
            raise GlassdeskError(f"A plan lasts from 2 to {MOST_YEARS} years, not {self.years}.")
        return Goal(float(self.wealth), float(self.target), self.years, float(self.flow))


@dataclass(frozen=True)
class Scenarios:
    """Row 0 of each is the year before the plan starts."""

    assets: tuple[str, ...]
    returns: Floats
    """(S, years + 1, N) before inflation, as fractions."""
    inflation: Floats
    """(S, years + 1)."""

    @property
    def growth(self) -> Floats:
        """What 1 becomes in each year, after inflation."""
        return (1 + self.returns) / (1 + self.inflation[..., None])

    def only(self, rows: slice) -> "Scenarios":
        return Scenarios(self.assets, self.returns[rows], self.inflation[rows])


@dataclass(frozen=True)
class Yearly:
    """Returns from a file. A year that an asset lacks is NaN."""

    years: tuple[int, ...]
    assets: tuple[str, ...]
    returns: Floats
    inflation: Floats | None


@dataclass(frozen=True)
class Result:
    """Over many scenarios."""

    goal_share: float
    error: float
    """The standard error of `goal_share`."""
    stay_share: float | None

    @classmethod
    def of(cls, reached: Mask, stay_share: float | None) -> "Result":
        return cls(float(reached.mean()), float(reached.std() / len(reached) ** 0.5), stay_share)


@dataclass(frozen=True)
class Comparison:
    goal: Goal
    scenarios: int
    agents: Mapping[str, Result]
    source: str
    optimum: float | None = None
    optimal_policy: Result | None = None
    """The dynamic programme's choices, on the same scenarios as the agents."""


@dataclass(frozen=True)
class Importance:
    scenario: int
    importance: float
    """The share of its years in which the agent switches."""
    wealth: float
    """At the end."""
