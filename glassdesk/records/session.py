"""A run of agents over days, and where the user is in it."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import cached_property

import numpy as np

from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.agent import ALL_ACTOR, IMPORTED, AgentCard
from glassdesk.records.arrays import Dates, Floats, Ints
from glassdesk.records.explanation import SHAPLEY, TYPICAL, Question
from glassdesk.records.features import Features
from glassdesk.records.goal import RUIN, Goal
from glassdesk.records.marks import Mark, Pick
from glassdesk.records.orders import Order, Result, Terms
from glassdesk.records.telling import ZERO_SHOT
from glassdesk.records.track import Action, Track

EQUAL_WEIGHT = "equal weight"
MINIMUM_VARIANCE = "minimum variance"
INDEX = "index"
YOU = "your account"
BACKTEST, PAPER, GOAL = "backtest", "paper", "goal"
PUBLISHING = timedelta(minutes=30)
"""How long after a close its prices may take to appear."""


@dataclass(frozen=True)
class SessionCard:
    name: str
    dataset: str
    source: str
    snapshot: int
    tickers: tuple[str, ...]
    first_date: date
    last_date: date
    agents: tuple[AgentCard, ...]
    baselines: tuple[str, ...]
    terms: Terms
    as_traded: bool
    """The prices of the day were traded, with splits and dividends. Otherwise adjusted prices were."""
    has_opens: bool
    currency: str | None
    days_per_year: int
    ticker_features: tuple[str, ...]
    market_features: tuple[str, ...]
    index: str | None = None
    kind: str = BACKTEST
    token: str = ""
    """Tells this session from a deleted one of the same name."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Of the packages that it was made with."""
    next_close: datetime | None = None
    """For a paper account, when the day after its last is over."""
    delistings: Mapping[str, date] = field(default_factory=dict)
    """The first day without each ticker that the user has confirmed as gone."""
    scales: Mapping[str, float] = field(default_factory=dict)
    """What the data set's prices are multiplied by to continue the account's, where they have been restated."""
    remarks: tuple[str, ...] = ()
    """On the gaps in a wealth goal's history, and what fills them."""

    @property
    def is_paper(self) -> bool:
        return self.kind == PAPER

    @property
    def goal(self) -> Goal | None:
        return self.agents[0].goal

    @property
    def usual_method(self) -> str:
        """A goal's inputs depend on each other: a mix sums to one, and wealth follows the returns."""
        return "conditional-aicc" if self.goal else SHAPLEY

    def check_trading(self, feature: str) -> None:
        if self.goal:
            raise GlassdeskError(f"{feature} is for backtests and paper accounts, and {self.name} is a wealth goal.")

    @property
    def is_stale(self) -> bool:
        """Whether a trading day has ended that the account has not seen."""
        return self.next_close is not None and datetime.now(UTC) > self.next_close + PUBLISHING

    def agent(self, name: str) -> AgentCard:
        """The agent with this name, or with this label in any letter case."""
        for agent in self.agents:
            if name == agent.name or name.casefold().replace(ALL_ACTOR, "+all") == self.label(agent.name).casefold():
                return agent
        raise UnknownNameError(f"agent in {self.name}", name, (agent.name for agent in self.agents))

    @property
    def players(self) -> list[str]:
        """The agents, and the user if they play along."""
        return [*(agent.name for agent in self.agents), *[YOU] * (YOU in self.baselines)]

    def player(self, name: str) -> str:
        return YOU if YOU in self.baselines and name.casefold() in ("you", "me", YOU) else self.agent(name).name

    def label(self, name: str) -> str:
        """`PPO` where that is enough to tell the agent from the session's others."""
        return self._labels.get(name, name)

    @cached_property
    def _labels(self) -> dict[str, str]:
        trained = [agent for agent in self.agents if agent.origin != IMPORTED]  # An import goes by its owner's name.
        short = {agent.name: agent.algorithm.upper() + "+ALL" * (agent.name != agent.stored_name) for agent in trained}
        labels = {name: label for name, label in short.items() if list(short.values()).count(label) == 1}
        return labels | {INDEX: self.index or INDEX, YOU: "You"}

    @property
    def caveats(self) -> list[str]:
        applies = {
            "sample data": self.source == "sample",
            "adjusted prices": not self.as_traded,
            "same-close fills": any(agent.flat for agent in self.agents),
        }
        return [caveat for caveat in applies if applies[caveat]]

    def unit(self, question: Question) -> str:
        """Of the output that a question is about."""
        agent = self.agent(question.agent)
        return agent.unit if question.ticker is None else "shares" if agent.flat else "percent"

    def fills_at_once(self, name: str) -> bool:
        """Flat agents fill at the close just seen. So do the baselines, when every agent does."""
        agents = self.agents if name in self.baselines else [self.agent(name)]
        return name != YOU and all(agent.flat for agent in agents)

    def fill_time(self, name: str) -> str:
        return "today's close" if self.fills_at_once(name) else "the next open" if self.has_opens else "the next close"


@dataclass(frozen=True)
class Place:
    """Where the user left off."""

    day: int = 0
    agent: str | None = None
    ticker: str | None = None
    on_preference: bool = False
    audience: str | None = None
    reference: str = TYPICAL
    method: str = SHAPLEY
    mode: str = ZERO_SHOT
    seen: int = 0
    """The furthest day that they have looked at. Their choices for earlier days are locked."""

    def having_seen(self, day: int) -> "Place":
        return replace(self, seen=max(self.seen, day))


@dataclass(frozen=True)
class Session:
    """Days are positions in `dates`, and columns are positions in the card's tickers."""

    card: SessionCard
    dates: Dates
    close: Floats
    """(T, N) last known closes, and 0 before a ticker lists."""
    features: Features
    tracks: Mapping[str, Track]
    caught_up: frozenset[int] = frozenset()
    """The days that a paper step decided late, together with a later one."""
    marks: Mapping[tuple[str, int], Mark] = field(default_factory=dict)
    """By agent and day."""
    picks: tuple[Pick, ...] = ()

    def mark(self, agent: str, day: int) -> Mark:
        return self.marks.get((agent, day), Mark())

    @cached_property
    def picks_by_day(self) -> dict[int, Pick]:
        """A choice for a day that has yet to come is under the position after the last."""
        return {int(np.searchsorted(self.dates, np.datetime64(pick.date))): pick for pick in self.picks}

    def standing_pick(self, day: int) -> Pick | None:
        count = bisect_right(self.picks, self.date_of(day), key=lambda pick: pick.date)
        return self.picks[count - 1] if count else None

    def until(self, day: int) -> "Session":
        """As far as this day."""
        days, card = slice(day + 1), replace(self.card, last_date=self.date_of(day))
        tracks = {name: track.until(day + 1) for name, track in self.tracks.items()}
        shorter = {"dates": self.dates[days], "close": self.close[days], "features": self.features.on(days)}
        return replace(self, card=card, tracks=tracks, **shorter)  # type: ignore[arg-type]

    def without_spoilers(self, seen: int) -> "Session":
        """While the user plays along in a backtest, views with hindsight stop at the furthest day they have seen."""
        return self.until(seen) if self.picks and not self.card.is_paper else self

    def date_of(self, day: int) -> date:
        return self.dates[day].item()

    def ends(self, days: range) -> tuple[str, str]:
        """The first and the last date, as text."""
        return str(self.date_of(days[0])), str(self.date_of(days[-1]))

    def day_of(self, wanted: date) -> int:
        position = int(np.searchsorted(self.dates, np.datetime64(wanted)))
        if not self.card.first_date <= wanted <= self.card.last_date:
            raise GlassdeskError(
                f"{self.card.name} has no {wanted}. It runs from {self.card.first_date} to {self.card.last_date}."
            )
        if self.date_of(position) != wanted:
            raise GlassdeskError(
                f"No prices for {wanted}, a {wanted:%A}. The nearest trading days are "
                f"{self.date_of(position - 1)} and {self.date_of(position)}."
            )
        return position

    def days_between(self, first: date | None, last: date | None) -> range:
        """The days from one date to another, both included. Neither need be a trading day."""
        start = np.searchsorted(self.dates, np.datetime64(first or date.min))
        days = range(start, np.searchsorted(self.dates, np.datetime64(last or date.max), side="right"))
        if not days:
            raise GlassdeskError(
                f"{self.card.name} has no days from {first or 'its start'} to {last or 'its end'}. "
                f"It runs from {self.card.first_date} to {self.card.last_date}."
            )
        return days

    def column(self, ticker: str) -> int:
        if ticker.upper() not in self.card.tickers:
            raise UnknownNameError(f"ticker in {self.card.name}", ticker.upper(), self.card.tickers)
        return self.card.tickers.index(ticker.upper())

    def held(self, name: str, day: int) -> Floats:
        """Each ticker's share of the account's value at the close."""
        track = self.tracks[name]
        return track.shares[day] * self.close[day] / track.value[day]

    def estimates(self, name: str, day: int) -> Floats:
        """The shares of each ticker that a day's orders come to at that day's close."""
        return self.tracks[name].orders.table("estimate", day, len(self.card.tickers))

    def falls_back(self, name: str, day: int) -> bool:
        """Whether the day's orders go to the static mix, and not to the proposal."""
        is_lazy = name not in self.card.baselines and self.card.agent(name).falls_back
        return is_lazy and not self.card.goal and bool(self.tracks[name].action[day] == Action.STAY)

    def aim(self, name: str, day: int) -> Floats:
        """The proposal or, for an agent that falls back, the weights that its orders lead to."""
        track = self.tracks[name]
        if not self.falls_back(name, day):
            return track.proposal[day]
        return (self.held(name, day) + self.estimates(name, day) * self.close[day] / track.value[day]).clip(min=0)

    def is_over(self, name: str, day: int) -> bool:
        """Whether a wealth goal's time or money has run out."""
        track = self.tracks[name]
        return track.chance is not None and bool(track.action[day] == Action.END or track.value[day] < RUIN)

    def ranked(self, name: str, day: int) -> Ints:
        """The listed tickers' columns: those with orders first, each group by the size of the change."""
        track, held = self.tracks[name], self.held(name, day)
        change = held if track.action[day] == Action.STOP else np.abs(self.aim(name, day) - held)
        order = np.lexsort((-change, self.estimates(name, day) == 0))
        return order[self.close[day, order] > 0]

    def orders(self, name: str, day: int) -> list[Order]:
        """The orders decided on a day. Their fills may lie in that day's future."""
        log = self.tracks[name].orders
        fill_day = day + (not self.card.fills_at_once(name))
        fill_date = self.date_of(fill_day) if fill_day < len(self.dates) else None
        return [
            Order(
                self.card.tickers[log.column[row]],
                fill_date,
                float(log.estimate[row]),
                float(log.requested[row]),
                float(log.filled[row]),
                None if np.isnan(log.price[row]) else float(log.price[row]),
                float(log.fee[row]),
                Result(log.result[row]),
            )
            for row in log.rows(day)
        ]

    def fills(self, name: str, day: int) -> list[Order]:
        """The orders that reached the market on a day."""
        decided = day - (not self.card.fills_at_once(name))
        return self.orders(name, decided) if decided >= 0 else []
