"""One agent to train, described without torch."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.records.agent import AgentCard
from glassdesk.records.progress import Report, silent


@dataclass(frozen=True)
class Watcher:
    report: Report = silent
    hurried: Callable[[], bool] = lambda: False
    """Once this is true, the proposer stops learning."""
    keep: Callable[[Agent], object] = lambda draft: None
    """Is given a draft after each stage. Training that goes on from one ends with the same agent."""


@dataclass(frozen=True)
class Job:
    card: AgentCard
    """Name, algorithm, features, days, fee and seed. Training fills in the rest."""
    steps: int
    eta: float | None = None
    """None chooses it on the validation days, for `stay_share`."""
    stay_share: float = 0.85
    device: str = "auto"
    controller_updates: int = 600
    risk_penalty: float = 0.0
    """For a wealth goal: what holding the riskiest asset throughout costs, as a share of reaching the goal."""
    recipe: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the algorithm's default settings."""

    def of(self, algorithm: str, name: str) -> "Job":
        card = replace(self.card, algorithm=algorithm, name=name)
        if card.flat and algorithm in ("ddpg", "td3"):  # As Stable-Baselines3 builds their actors.
            card = replace(card, flat=replace(card.flat, activation="ReLU", squashing="tanh"))
        return replace(self, card=card)

    @property
    def digest(self) -> str:
        """The same for every job that would give the same agent, whatever its name."""
        essence = replace(self, card=replace(self.card, name=""))
        return hashlib.sha256(repr(essence).encode()).hexdigest()

    def periods(self, market: Market) -> tuple[range, range]:
        """The days to learn from and the days to validate on."""
        split = self.card.split
        first, middle = np.searchsorted(market.dates, np.array([split.first, split.validation], "M8[D]"))
        return range(first, middle), range(middle, np.searchsorted(market.dates, np.datetime64(split.last), "right"))
