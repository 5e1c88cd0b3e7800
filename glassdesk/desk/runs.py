"""What backtests, paper steps and replays share: a session's market, and who trades in it."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from glassdesk.desk.agents import load_agents
from glassdesk.desk.workspace import Workspace
from glassdesk.engine import baselines
from glassdesk.engine.backtest import Strategy, following, run_backtest
from glassdesk.engine.market import Market, build_market, tradable
from glassdesk.records.prices import Prices
from glassdesk.records.progress import Report
from glassdesk.records.session import EQUAL_WEIGHT, INDEX, MINIMUM_VARIANCE, Session, SessionCard
from glassdesk.records.track import Track


@dataclass(frozen=True)
class Run:
    """Some of a session's days."""

    workspace: Workspace
    card: SessionCard
    prices: Prices
    market: Market

    @classmethod
    def of(cls, workspace: Workspace, card: SessionCard, prices: Prices, first: date, last: date) -> "Run":
        """Nothing after the last day reaches the features or the accounts."""
        market = build_market(tradable(prices), card.agents, np.datetime64(last))
        market = market.cut(slice(np.searchsorted(market.dates, np.datetime64(first)), None))
        return cls(workspace, card, prices, market.delisting(card.delistings))

    def strategies(self) -> dict[str, Strategy]:
        past = tradable(self.prices, self.market.dates[-1])
        least_variance = baselines.minimum_variance(past, len(past.dates) - len(self.market.dates))
        plans = {EQUAL_WEIGHT: baselines.equal_weight, MINIMUM_VARIANCE: least_variance}
        agents = load_agents(self.workspace, self.card.agents)
        return {agent.card.name: following(agent, self.market) for agent in agents} | {
            name: baselines.at_same_close(plan) if self.card.fills_at_once(name) else plan
            for name, plan in plans.items()
        }

    def index_track(self, opening_value: float) -> dict[str, Track]:
        if INDEX not in self.card.baselines:
            return {}
        return {INDEX: baselines.index_track(self.prices, self.market.dates, self.card.first_date, opening_value)}

    def session(self, report: Report, earlier: Session | None = None) -> Session:
        """Given `earlier`, the accounts carry on from its last day, which must be the market's first."""
        market, before = self.market, earlier.tracks if earlier else {}
        tracks = {
            name: run_backtest(name, strategy, market, self.card.terms, report, before.get(name))
            for name, strategy in self.strategies().items()
        }
        tracks |= self.index_track((before or tracks)[EQUAL_WEIGHT].value[0])
        card = replace(self.card, last_date=market.dates[-1].item())
        return Session(card, market.dates, market.quotes.close, market.features, tracks)
