"""The bars for one question about one recorded decision."""

import zlib

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import Fees
from glassdesk.engine.state import State
from glassdesk.explain import references, shapley
from glassdesk.explain.games import Game, preference_game, ticker_game
from glassdesk.records.explanation import TYPICAL, Attribution, Bar, Question
from glassdesk.records.session import Session

ORDERS = 64
"""Pairs of orders to sample. With the usual 64 background days, each day gets one."""
STATES = 2 * ORDERS * 12
"""About how many states one attribution evaluates."""


def attribute(agent: Agent, session: Session, question: Question) -> Attribution:
    """Uses nothing later than the question's day, and gives the same answer every time."""
    subject = question.agent, str(session.date_of(question.day)), question.ticker or "", question.reference
    seed = zlib.crc32("|".join(subject).encode())
    game = game_of(agent, session, question)
    if game is None:
        held = session.held(question.agent, question.day)[session.column(question.ticker or "")]
        unchanged = 0.0 if agent.card.flat else 100 * float(held)
        return Attribution(unchanged, unchanged, (), seed, 0)
    output = float(game.output(game.today)[0])
    rows = np.arange(ORDERS) % len(game.background.holding)
    found = shapley.estimate(game.payoff, len(game.players), rows, output, np.random.default_rng(seed))
    usual = np.ma.masked_invalid(game.readings(game.background)).mean(axis=0).filled(np.nan)
    readings = np.vstack([game.readings(game.today), usual]).T
    bars = [
        Bar(
            player,
            float(value),
            float(error),
            *(None if np.isnan(number) else float(number) for number in reading),
        )
        for player, value, error, reading in zip(game.players, found.values, found.errors, readings, strict=True)
    ]
    return Attribution(output, found.base_value, tuple(sorted(bars, key=lambda bar: -abs(bar.value))), seed, 2 * ORDERS)


def game_of(agent: Agent, session: Session, question: Question) -> Game | None:
    """None when the ticker was masked that day, so that the agent had no say in it."""
    whole = recorded_state(agent, session, question.day)
    live = agent.proposer.columns(whole, session.card.tickers)
    today, tickers = whole.columns(live), [session.card.tickers[column] for column in live]
    if question.ticker and not (question.ticker in tickers and whole.available[0, session.column(question.ticker)]):
        return None
    track = session.tracks[question.agent]
    if question.reference == TYPICAL:
        background = references.typical_days(agent, today, tickers)
    else:
        then = recorded_state(agent, session, track.last_adoption(before=question.day) or 0)
        background = references.earlier_day(agent, then.columns(live), today)
    if question.ticker:
        return ticker_game(agent, today, background, tickers.index(question.ticker))
    fees = Fees.of(session.card.terms, track.value[[question.day]], session.close[None, question.day, live])
    return preference_game(agent, today, background, fees)


def recorded_state(agent: Agent, session: Session, day: int) -> State:
    track, days = session.tracks[agent.card.name], slice(day, day + 1)
    ticker, market = session.features.on(days).stacked(agent.card.ticker_features, agent.card.market_features)
    return agent.proposer.state(
        ticker, market, track.shares[days], track.cash[days], session.close[days], track.value[days]
    )
