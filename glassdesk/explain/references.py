"""What today is compared with, laid out over today's tickers."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.state import State


def training_days(agent: Agent, background: State, today: State, tickers: Sequence[str]) -> State:
    """Days from the agent's training. A ticker that it lacked on one of them borrows a stand-in from that day."""
    if agent.card.flat:  # Its tickers are fixed, and it has a way of its own to see a missing one.
        return background
    rows = np.arange(len(background.holding))[:, None]
    available = background.available
    known = {ticker: column for column, ticker in enumerate(agent.card.tickers)}
    own = np.array([known.get(ticker, -1) for ticker in tickers])
    # The choice depends on the ticker's name alone, so that no other listing can change it.
    draw = np.array([zlib.crc32(ticker.encode()) for ticker in tickers]) + 7919 * rows
    stand_in = np.argsort(~available, axis=1, kind="stable")[rows, draw % available.sum(axis=1, keepdims=True)]
    columns = np.where((own >= 0) & available[:, own], own, stand_in)
    holding = background.holding[rows, columns] * today.available
    invested = (background.holding * available).sum(axis=1, keepdims=True)
    holding *= invested * (1 - today.holding[~today.available].sum()) / holding.sum(axis=1, keepdims=True).clip(1e-12)
    ticker = background.ticker[rows, columns]
    if agent.card.mix:  # A ticker's static weight is the same on every day, so it never borrows a stand-in's.
        ticker[..., -1] = today.ticker[..., -1]
    return _masked_like(today, State(ticker, background.market, holding, background.cash))


def earlier_day(agent: Agent, then: State, today: State) -> State:
    """One earlier state. A ticker that was masked then counts as unchanged."""
    if agent.card.flat:
        return then
    ticker = np.where(then.available[..., None], then.ticker, today.ticker)
    return _masked_like(today, replace(then, ticker=ticker))


def _masked_like(today: State, reference: State) -> State:
    """What cannot be traded today is no player: it stays as it is in every comparison."""
    ticker = np.where(today.available[..., None], reference.ticker, np.float32("nan"))
    return replace(reference, ticker=ticker, holding=np.where(today.available, reference.holding, today.holding))
