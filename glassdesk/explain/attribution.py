"""The bars for one question about one recorded decision."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import Fees
from glassdesk.engine.state import State
from glassdesk.explain import masking, references
from glassdesk.explain.games import Game, goal_game, portfolio_game, ticker_game
from glassdesk.explain.methods import ORDERS, solve
from glassdesk.records.arrays import Ints
from glassdesk.records.explanation import BY_INPUT, SHAPLEY, TYPICAL, Attribution, Bar, Question, is_conditional
from glassdesk.records.session import Session

STATES = 2 * ORDERS * 12
"""About how many states one attribution evaluates."""


@dataclass(frozen=True)
class Scene:
    """What an agent saw on a recorded day, over the tickers that it worked on."""

    agent: Agent
    columns: Ints
    """Their positions in the session."""
    tickers: list[str]
    today: State
    fees: Fees

    @classmethod
    def of(cls, agent: Agent, session: Session, day: int) -> "Scene":
        whole, value = recorded_state(agent, session, day), session.tracks[agent.card.name].value[[day]]
        live = agent.proposer.columns(whole, session.card.tickers)
        fees = Fees.of(session.card.terms, value, session.close[None, day, live])
        return cls(agent, live, [session.card.tickers[column] for column in live], whole.columns(live), fees)

    def has_say(self, ticker: str) -> bool:
        return ticker in self.tickers and bool(self.today.available[0, self.tickers.index(ticker)])

    @property
    def layout(self) -> bytes:
        """The same on days with the same tickers."""
        return self.columns.tobytes() + self.today.available.tobytes()

    def beside(self, training: State) -> State:
        return references.training_days(self.agent, training, self.today, self.tickers)

    def portfolio(self) -> Game:
        return portfolio_game(self.agent, self.today, self.beside(self.agent.background), self.fees)


def seed_of(session: Session, question: Question) -> int:
    subject = question.agent, str(session.date_of(question.day)), question.ticker or "", question.reference
    return zlib.crc32("|".join(subject).encode())


def attribute(agent: Agent, session: Session, question: Question) -> Attribution:
    """Uses nothing later than the question's day, and gives the same answer every time."""
    seed, game = seed_of(session, question), game_of(agent, session, question)
    if game is None:
        unchanged = 0.0
        if question.ticker and not agent.card.flat:
            unchanged = 100 * float(session.held(question.agent, question.day)[session.column(question.ticker)])
        return Attribution(unchanged, unchanged, (), seed, 0)
    found, ordinary = solve(question.method, game, seed), np.full(len(game.players), np.nan)
    usual = np.ma.masked_invalid(game.readings(game.background)).mean(axis=0).filled(np.nan)
    if is_conditional(question.method):
        game = game_of(agent, session, replace(question, method=SHAPLEY)) or game
        ordinary = solve(SHAPLEY, game, seed).values
    details = np.vstack([game.readings(game.today), usual, ordinary]).T.tolist()
    bars = [
        Bar(player, value, error, *(None if np.isnan(number) else number for number in detail))
        for player, value, error, detail in zip(
            game.players, found.values.tolist(), found.errors.tolist(), details, strict=True
        )
    ]
    bars.sort(key=lambda bar: -abs(bar.value))
    trust = masking.trust(game, found.values)
    return Attribution(float(game.outcome), float(found.base_value), tuple(bars), seed, found.samples, *trust)


def game_of(agent: Agent, session: Session, question: Question) -> Game | None:
    """None when the agent had no say: the ticker was masked that day, or a goal's time or money has run out."""
    scene = Scene.of(agent, session, question.day)
    if session.is_over(question.agent, question.day) or (question.ticker and not scene.has_say(question.ticker)):
        return None
    if question.reference == TYPICAL:
        background = scene.beside(agent.history if is_conditional(question.method) else agent.background)
    else:
        then = recorded_state(agent, session, session.tracks[question.agent].last_adoption(before=question.day) or 0)
        background = references.earlier_day(agent, then.columns(scene.columns), scene.today)
    if agent.card.goal:
        column = scene.tickers.index(question.ticker) if question.ticker else -1
        return goal_game(agent, scene.today, background).only(column)
    if question.ticker is None:
        return portfolio_game(agent, scene.today, background, scene.fees).only(-1)
    if question.method == BY_INPUT:
        from glassdesk.explain.flat_inputs import input_game  # It needs torch.

        return input_game(agent, scene.today, background).only(scene.tickers.index(question.ticker))
    return ticker_game(agent, scene.today, background, scene.tickers.index(question.ticker))


def recorded_state(agent: Agent, session: Session, day: int) -> State:
    track, days = session.tracks[agent.card.name], slice(day, day + 1)
    ticker, market = session.features.on(days).read_by(agent.card, session.card.tickers)
    return agent.proposer.state(
        ticker, market, track.shares[days], track.cash[days], session.close[days], track.value[days]
    )
