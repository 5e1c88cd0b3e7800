"""Which part of an audit is being looked at, and for whom."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from glassdesk.formats import count
from glassdesk.narrate.vocabulary import name_of, term
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.audit import Audit, Findings, mean
from glassdesk.records.explanation import METHODS, SHAPLEY, input_name
from glassdesk.records.features import MARKET_REGIME, REGIMES
from glassdesk.records.motifs import membership
from glassdesk.records.session import Session

GROUPINGS = ("indicator", "motif", "feature", "ticker")


@dataclass(frozen=True)
class Importance:
    """The mean size of each group's bars on each day. The most important group comes first."""

    names: list[str]
    days: Ints
    sizes: Floats

    @property
    def overall(self) -> Floats:
        return mean(self.sizes, axis=0)


@dataclass(frozen=True)
class Lens:
    session: Session
    audits: Mapping[str, Audit]
    agent: str
    day: int
    ticker: str
    expert: bool = False
    method: str = SHAPLEY
    grouping: str = GROUPINGS[0]
    on_preference: bool = False
    feature: str | None = None
    """For a dependence plot. By default, the most important."""

    @property
    def audit(self) -> Audit:
        return self.audits[self.agent]

    @property
    def findings(self) -> Findings:
        return self.audit.methods[self.method]

    @property
    def label(self) -> str:
        return self.session.card.label(self.agent)

    @property
    def is_flat(self) -> bool:
        return self.session.card.agent(self.agent).flat is not None

    @property
    def subject(self) -> str:
        return "its stay-or-switch call" if self.on_preference else "its orders" if self.is_flat else "its proposals"

    @property
    def unit(self) -> str:
        return "bp" if self.on_preference else "shares" if self.is_flat else "points of weight"

    @property
    def by_ticker(self) -> bool:
        """The preference's players span all tickers."""
        return self.grouping in ("feature", "ticker") and not self.on_preference

    def say(self, novice: str, expert: str) -> str:
        return expert if self.expert else novice

    def name(self, player: str) -> str:
        return name_of(player, self.expert)

    def basis(self, days: Ints) -> str:
        """The method, and the size of its sample."""
        every = len(days) == len(self.audit.days) and self.method == SHAPLEY
        return f"{METHODS[self.method]}, {'all ' * every}{count(len(days), 'day' if every else 'sampled day')}"

    def regimes(self, days: Ints) -> Iterator[tuple[str, Mask]]:
        """Each market regime that occurs on these days, and which of them it covers."""
        regime = self.session.features.market[MARKET_REGIME][days]
        return ((name, regime == code) for code, name in REGIMES.items() if (regime == code).any())

    def importance(self) -> Importance:
        findings, players = self.findings, self.audit.players
        if self.by_ticker:
            names, days, sizes = self._by_input()
        else:
            motifs = self.grouping == "motif"
            names, members = membership([term(p).motif.capitalize() if motifs else self.name(p) for p in players])
            effects = findings.effects[..., -1:] if self.on_preference else findings.effects[..., :-1]
            days, sizes = findings.days, mean(np.abs(members @ effects), axis=-1)
        overall = mean(sizes, axis=0)
        order = np.argsort(-overall, kind="stable")[: np.isfinite(overall).sum()]
        return Importance([names[position] for position in order], days, sizes[:, order])

    def _by_input(self) -> tuple[list[str], Ints, Floats]:
        """A shared network reads a ticker's features for that ticker alone, so its own bars stand for them."""
        findings, tickers = self.findings, self.session.card.tickers
        own = self.session.card.agent(self.agent).ticker_features
        if findings.inputs is None:
            days, sizes = findings.days, np.abs(findings.effects[:, : len(own), :-1])
        else:
            days, sizes = self.audit.sample, findings.inputs[:, : len(own)]
        if self.grouping == "ticker":
            return list(tickers), days, sizes.sum(axis=1)
        names = [self.name(input_name(ticker, feature)) for feature in own for ticker in tickers]
        return names, days, sizes.reshape(len(days), -1)
