"""Everything that a narrative may say about a decision. All of it was known at that day's close."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from glassdesk.narrate.claims import DECISION, PROPOSAL
from glassdesk.records.explanation import SHAPLEY, TYPICAL, Attribution, Bar, Question, RewardDriver
from glassdesk.records.features import TURBULENCE
from glassdesk.records.orders import Order
from glassdesk.records.session import Session
from glassdesk.records.track import CHOICES, Action


@dataclass(frozen=True)
class Move:
    """A ticker's share of the account now and in the proposal, and the evening's estimate of its order."""

    ticker: str
    held: float
    wanted: float
    shares: float


@dataclass(frozen=True)
class Standing:
    """On the way to a wealth goal."""

    wealth: float
    target: float
    years_left: int
    chance: float
    """In percent."""


@dataclass(frozen=True)
class Facts:
    agent: str
    action: Action
    gain: float
    cost: float
    eta: float
    preference: float
    invested: float
    days_held: int | None
    """Since the proposal was last adopted."""
    moves: tuple[Move, ...]
    """The orders sent tonight, largest first."""
    fill_time: str
    fills: tuple[Order, ...]
    """The orders that reached the market today."""
    turbulence: float
    in_sample: bool
    subject: Move | None
    """The ticker that the bars explain. None when they explain the preference."""
    attribution: Attribution
    reference_date: date | None
    """The last switch, or None when the bars compare with a typical training day."""
    method: str = SHAPLEY
    reward: RewardDriver | None = None
    advising: bool = False
    """A flat agent: it orders shares and always sends them, and its controller only advises."""
    frozen: bool = False
    """It asks for the same thing whatever it sees."""
    stranded: tuple[str, ...] = ()
    """What a stop cannot sell, for lack of a price."""
    delisted: bool = False
    """The subject is."""
    static: bool = False
    """Its proposal is always the static mix."""
    lazy: bool = False
    """Staying means going back to the static mix."""
    standing: Standing | None = None

    @property
    def direction(self) -> float:
        """The way that the reasons must point: how the ticker moved from its base, or the side that was chosen."""
        return self.shift if self.subject else 1 if self.preference >= 0 else -1

    @property
    def controller_decided(self) -> bool:
        return self.action in CHOICES and not self.advising

    def explained_by(self, bar: Bar) -> tuple[str, ...]:
        """The kinds of claim that a bar is a cause of: none, if it points the other way."""
        if bar.value * self.direction <= 0:
            return ()
        return (PROPOSAL,) if self.subject else (DECISION, "verdict") * self.controller_decided

    @property
    def shortfalls(self) -> list[Order]:
        """The subject's comes first."""
        subject = self.subject.ticker if self.subject else None
        return sorted((order for order in self.fills if order.fell_short), key=lambda order: order.ticker != subject)

    @property
    def shift(self) -> float:
        return self.attribution.output - self.attribution.base_value

    def drivers(self, sign: float) -> list[Bar]:
        """The bars that push one way, largest first, without those too small or too uncertain to mention."""
        bars = self.attribution.bars
        least = max(0.2 * abs(bars[0].value), 0.005) if bars else 0
        return [bar for bar in bars if bar.value * np.sign(sign) > max(least, bar.error)]


def gather(session: Session, question: Question, attribution: Attribution, reward: RewardDriver | None) -> Facts:
    name, day = question.agent, question.day
    track, card = session.tracks[name], session.card.agent(name)
    held, estimates = session.held(name, day), session.estimates(name, day)
    unsold = (track.action[day] == Action.STOP) & (held > 0) & (estimates == 0)
    adopted = track.last_adoption(before=day)

    def move(column: int) -> Move:
        return Move(session.card.tickers[column], held[column], track.proposal[day, column], estimates[column])

    standing = None
    if card.goal and track.chance is not None:
        standing = Standing(track.value[day], card.goal.target, card.goal.years - day, track.chance[day])
    is_frozen = track.is_frozen(day) or (card.ignores_inputs and not track.novelty[day] > 0.02)
    return Facts(
        agent=session.card.label(name),
        action=Action(track.action[day]),
        gain=track.gain[day],
        cost=track.cost[day],
        eta=card.eta,
        preference=track.preference[day],
        invested=held.sum(),
        days_held=None if adopted is None else day - adopted,
        moves=tuple(move(column) for column in session.ranked(name, day) if estimates[column]),
        fill_time=session.card.fill_time(name),
        fills=tuple(session.fills(name, day)),
        turbulence=np.nan if standing else float(session.features.market[TURBULENCE][day]),
        in_sample=card.is_in_sample(session.date_of(day)),
        subject=move(session.column(question.ticker)) if question.ticker else None,
        attribution=attribution,
        reference_date=None if question.reference == TYPICAL else session.date_of(adopted or 0),
        stranded=tuple(session.card.tickers[column] for column in np.flatnonzero(unsold)),
        reward=reward,
        method=question.method,
        advising=card.flat is not None,
        frozen=is_frozen and not card.is_static,
        delisted=session.card.delistings.get(question.ticker or "", date.max) <= session.date_of(day),
        static=card.is_static,
        lazy=card.falls_back,
        standing=standing,
    )
