"""What is known about an agent without loading its weights."""

from dataclasses import dataclass
from datetime import date

ALGORITHMS = ("a2c", "ppo", "ddpg", "td3")


@dataclass(frozen=True)
class Checkpoint:
    steps: int
    score: float
    """Mean daily reward on the validation days, in basis points."""


@dataclass(frozen=True)
class Split:
    """The days that made an agent: it learns from `first` and is judged from `validation` to `last`."""

    first: date
    validation: date
    last: date

    def __str__(self) -> str:
        return f"{self.first} to {self.last}, validating from {self.validation}"


@dataclass(frozen=True)
class AgentCard:
    name: str
    algorithm: str
    dataset: str
    snapshot: int
    split: Split
    tickers: tuple[str, ...]
    ticker_features: tuple[str, ...]
    market_features: tuple[str, ...]
    seed: int
    fee_bp: float
    steps: int = 0
    seconds: float = 0.0
    checkpoints: tuple[Checkpoint, ...] = ()
    eta: float = 0.0
    """The penalty for a switch, in basis points."""
    stay_share: float = 0.0
    """On the validation days."""

    def is_in_sample(self, day: date) -> bool:
        """Earlier days count too: what the agent knows came from their future."""
        return day <= self.split.last
