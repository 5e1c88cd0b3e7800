"""Why an agent did what it did: the question, the bars and the words."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

AUDIENCES, BUILT_IN = ("novice", "expert"), "built-in"
TYPICAL, LAST_SWITCH = "typical", "last-switch"
REFERENCES = (TYPICAL, LAST_SWITCH)
SHAPLEY, KERNEL_SHAP, BY_INPUT = "shapley", "kernel-shap", "inputs"
METHODS = {
    SHAPLEY: "Shapley",
    KERNEL_SHAP: "Kernel SHAP",
    "integrated-gradients": "Integrated Gradients",
    "gradient-shap": "GradientSHAP",
    "saliency": "Saliency",
    "conditional": "Conditional Shapley",
    "conditional-aicc": "Conditional Shapley (AICc)",
    "conditional-gaussian": "Conditional Shapley (Gaussian)",
    BY_INPUT: "Shapley by input",
}
TRUST_LEVELS = 0.4, 0.7
"""Bars are weak below the first, and firm from the second."""

HOLDING, HOLDINGS, OTHER_STOCKS, SHARES_HELD, CASH = "holding", "holdings", "other_stocks", "shares_held", "cash"
"""Players that are not features."""


def is_conditional(method: str) -> bool:
    return method.startswith("conditional")


def input_name(ticker: str, feature: str) -> str:
    """The player that is one feature of one ticker."""
    return f"{feature}@{ticker}"


def split_input(player: str) -> tuple[str, str]:
    """The feature, and the ticker or an empty string."""
    return player.partition("@")[::2]


@dataclass(frozen=True)
class Question:
    agent: str
    day: int
    ticker: str | None = None
    """None asks about the preference."""
    reference: str = TYPICAL
    method: str = SHAPLEY


@dataclass(frozen=True)
class Bar:
    """One player's part of the output. Readings are in the feature's natural unit."""

    feature: str
    value: float
    error: float
    """The standard error of `value`."""
    reading: float | None = None
    reference_reading: float | None = None
    ordinary: float | None = None
    """Beside a conditional value, the ordinary Shapley value."""


@dataclass(frozen=True)
class Attribution:
    """Base value, bars and residual add up to the output, which is in the unit that the session's card names."""

    output: float
    base_value: float
    bars: tuple[Bar, ...]
    """Largest first."""
    seed: int
    samples: int
    trust: float | None = None
    """The share of what masking the leading players does that the bars predict."""
    leaders_move: float | None = None
    others_move: float | None = None
    """How far the output moves when the two leading players are masked, and when all the others are."""

    @property
    def residual(self) -> float:
        """What the bars leave unexplained, if that is more than rounding."""
        rest = self.output - self.base_value - sum(bar.value for bar in self.bars)
        return rest if abs(rest) > 1e-4 * max(abs(self.output), abs(self.base_value), 0.01) else 0.0

    @property
    def has_no_gradient(self) -> bool:
        """The output is not the reference's, yet no small change in any input moves it."""
        return bool(self.residual) and all(abs(bar.value) < 1e-9 for bar in self.bars)

    @property
    def disagreements(self) -> list[Bar]:
        """The conditional bars that clearly differ from the ordinary ones, the widest gap first."""
        gaps = {bar: abs(bar.value - bar.ordinary) for bar in self.bars if bar.ordinary is not None}
        clear = [bar for bar, gap in gaps.items() if gap > max(3 * bar.error, 0.15 * abs(self.bars[0].value), 0.005)]
        return sorted(clear, key=lambda bar: -gaps[bar])


@dataclass(frozen=True)
class RewardDriver:
    """The motif whose tilt in an earlier proposal has since earned or lost the most, in basis points."""

    motif: str
    earned: float
    since: date


@dataclass(frozen=True)
class Sentence:
    text: str
    features: tuple[str, ...] = ()
    """The bars that it rests on."""


@dataclass(frozen=True)
class Narrative:
    """The built-in writer's, by audience."""

    sentences: Mapping[str, tuple[Sentence, ...]]

    @property
    def novice(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences["novice"])

    @property
    def expert(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences["expert"])


@dataclass(frozen=True)
class Explanation:
    question: Question
    attribution: Attribution
    narrative: Narrative
