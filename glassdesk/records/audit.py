"""What an audit found out about one agent over a range of a session's days.

Days are positions in the session. Q counts the players, N the session's tickers and S the sampled days.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glassdesk.records.arrays import Floats, Mask, Stored

WINDOW = 60
"""Days in a rolling window."""
LEAST_REGRESSION_DAYS = 150
MASKINGS = ("aim", "random", "aum")
LABELS = ("sell", "hold", "buy")
RELATIVE = ":relative"
"""Ends the name of a tree's feature that is a ticker's own value less the average ticker's."""


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """0 unless the whole interval lies on one side of zero."""
        return (self.low > 0) - (self.high < 0)


@dataclass(frozen=True)
class Regression:
    """Mean daily return in basis points over rolling windows, on each motif's min-max scaled importance."""

    slopes: dict[str, Interval]
    fitted_r2: float | None
    later_r2: float | None
    """Of a fit to the early windows, on windows that share no day with them."""
    windows: int


@dataclass(frozen=True)
class Findings:
    """One attribution method's."""

    days: Stored
    effects: Stored
    """(days, Q, N + 1) bars for each ticker's proposal and then the preference. NaN where not worked out."""
    base_values: Stored
    """(days, N + 1)."""
    inputs: Stored | None
    """(S, Q, N) for a flat agent: the mean size of each input's bars over the orders."""
    leftover: float | None
    """The size of what the bars leave unexplained, as a share of their own size."""
    zero_share: float
    """The share of the sampled proposals whose bars are all zero."""
    changes: Stored
    """(S, maskings, counts) how far masking moved the sampled tickers' proposals."""
    surrogate_hits: Stored
    """(days, maskings, counts) the logistic surrogate's accuracy under masking. NaN on days that are left out."""
    ris: Stored
    """(S,)."""
    regression: Regression | None

    def policy_curves(self, sampled: Mask | slice = slice(None)) -> Floats:
        """(maskings, counts), from 1 with nothing masked to 0 with everything. NaN if masking does nothing."""
        change = self.changes[sampled].sum(axis=0)
        return 1 - change / (change[0, -1] if change[0, -1] > 1e-6 else np.nan)

    def surrogate_curves(self, days: Mask | slice = slice(None)) -> Floats:
        return mean(self.surrogate_hits[days], axis=0)


@dataclass(frozen=True)
class Node:
    """A split sends values up to its threshold to `low`. A leaf has no feature."""

    feature: str | None
    threshold: float
    low: int
    high: int
    label: int
    share: float
    """Of the training rows that come here."""
    purity: float
    """The share of those that have this label."""


@dataclass(frozen=True)
class Rules:
    """A tree fitted to the training days, and how it does on the audited ones."""

    nodes: tuple[Node, ...]
    cuts: tuple[float, float]
    training_rows: int
    labels: Stored
    """(days, N), or (days, 1) for the portfolio: positions in `LABELS`, and −1 for a masked ticker."""
    leaves: Stored

    def leaf(self, features: Mapping[str, float], place: int = 0) -> int:
        node = self.nodes[place]
        if node.feature is None:
            return place
        return self.leaf(features, node.low if features[node.feature] <= node.threshold else node.high)

    def path(self, leaf: int) -> list[int]:
        """From the root."""
        parents = {child: place for place, node in enumerate(self.nodes) for child in (node.low, node.high)}
        return [*self.path(parents[leaf]), leaf] if leaf else [0]

    def scores(self, days: Mask) -> dict[str, float | None]:
        """The share of labels that the tree gets right, beside two ways of guessing."""
        counted = (self.labels >= 0) & days[:, None]
        labels, following = self.labels[counted], counted[1:] & (self.labels[:-1] >= 0)
        guesses = np.array([node.label for node in self.nodes])[self.leaves[counted]]
        return {
            "tree": defined(mean(guesses == labels)),
            "majority": defined(mean(labels == np.bincount(labels, minlength=1).argmax())),
            "yesterday": defined(mean((self.labels[1:] == self.labels[:-1])[following])),
        }


@dataclass(frozen=True)
class TrackRecord:
    """The controller's expected gains, in basis points, against what the two branches went on to earn."""

    predicted: Stored
    realised: Stored
    correlation: Interval | None
    """Spearman's."""
    switches: Interval | None
    """The mean realised gain on the days when it chose to switch."""
    switch_count: int
    promised: float | None
    """The mean predicted gain on those days."""
    all_actor: Stored | None
    """The value of the same agent always switching, from the close before the audited days. None if it does anyway."""


@dataclass(frozen=True)
class Audit:
    agent: str
    first: int
    last: int
    players: tuple[str, ...]
    sample: Stored
    later: Stored
    """Which of the days come after training. All of them count if none does."""
    methods: dict[str, Findings]
    agreement: Stored
    """Mean Kendall's τ between each two methods' rankings of the players."""
    slope_agreement: float | None
    """The same for their regressions' slopes, over all pairs of methods."""
    checkpoints: Stored
    """(stages, Q, 2) importance for the proposal and for the preference."""
    ticker_rules: Rules
    portfolio_rules: Rules
    profit: float
    account: dict[str, float]
    """The parts of the profit, in whole cents."""
    track_record: TrackRecord

    @property
    def days(self) -> range:
        return range(self.first, self.last + 1)


def mean(values: Floats | Mask, axis: int | tuple[int, ...] | None = None) -> Floats:
    """Of the values that are known, and NaN where none is."""
    with np.errstate(invalid="ignore"):
        return np.nansum(values, axis=axis) / np.isfinite(values).sum(axis=axis)


def defined(value: Floats | float) -> float | None:
    return float(value) if np.isfinite(value) else None


def areas(curves: Floats) -> dict[str, float | None]:
    """Under each masking's curve, over the share of the players that is masked."""
    return dict(zip(MASKINGS, map(defined, np.trapezoid(curves, dx=1 / (curves.shape[1] - 1))), strict=True))
