"""What is known about an agent without loading its weights."""

from dataclasses import dataclass, replace
from datetime import date

from glassdesk.records.goal import Goal

STATIC, LAZY, REGIME = "static", "lazy", "regime"
PLAIN_ALGORITHMS = ("a2c", "ppo", "ddpg", "td3")
"""Their proposers learn alone, and get a controller afterwards."""
JOINT_ALGORITHMS = (REGIME, LAZY)
"""TD3 and a controller that learn together."""
LINE_UP = (*PLAIN_ALGORITHMS, REGIME)
ALGORITHMS = (*LINE_UP, LAZY, STATIC)
ALL_ACTOR = "+all-actor"
"""After an agent's name: the same agent, ignoring its controller."""
DEFAULT, THESIS, IMPORTED = "default", "thesis", "imported"
PRESETS = (DEFAULT, THESIS)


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
class FlatDesign:
    """An agent in FinRL's form: one flat input vector, share orders, and fills at the close just seen."""

    hmax: int = 100
    """The most shares that one order may ask for."""
    stop_feature: str | None = None
    stop_level: float = 0.0
    activation: str = "Tanh"
    """As torch names it."""
    squashing: str = "clip"
    """How the network's output is brought between −1 and 1: `clip` or `tanh`."""


@dataclass(frozen=True)
class Shaping:
    """How scores become weights. A higher temperature spreads them more evenly."""

    function: str = "sparsemax"
    temperature: float = 1.0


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
    origin: str = DEFAULT
    flat: FlatDesign | None = None
    """None for the shared network. A flat agent trades as it proposes, and its controller only advises."""
    training_known: bool = True
    """False for an import with no stated end to its training. `split` then covers only its controller."""
    steps: int = 0
    seconds: float = 0.0
    checkpoints: tuple[Checkpoint, ...] = ()
    eta: float = 0.0
    """The penalty for a switch, in basis points."""
    stay_share: float = 0.0
    """On the validation days."""
    responsiveness: float = 1.0
    """The share of its outputs that change when a background day is given another's features."""
    shaping: Shaping = Shaping()
    mix: tuple[float, ...] = ()
    """The best single allocation over its tickers, where it uses one."""
    all_actor: bool = False
    """It adopts every proposal, whatever its controller prefers."""
    goal: Goal | None = None
    """Set for an agent that plans for a wealth goal. Its η is in points of the chance of reaching it."""
    job: str = ""
    """A planner's training job as a digest, so that the same request finds it again."""

    @property
    def stored_name(self) -> str:
        return self.name.removesuffix(ALL_ACTOR)

    @property
    def falls_back(self) -> bool:
        """Whether staying means going back to the static mix."""
        return self.algorithm == LAZY

    def is_in_sample(self, day: date) -> bool:
        """Earlier days count too: what the agent knows came from their future."""
        return day <= self.split.last

    @property
    def ignores_inputs(self) -> bool:
        return self.responsiveness < 0.02 and not self.is_static

    @property
    def is_static(self) -> bool:
        return self.algorithm == STATIC

    @property
    def unit(self) -> str:
        """Of its preference and its η."""
        return "points" if self.goal else "bp"

    def as_all_actor(self) -> "AgentCard":
        return replace(self, name=self.stored_name + ALL_ACTOR, all_actor=True)
