"""Whether the controller's expected gains came true."""

import warnings
from collections.abc import Callable

import numpy as np
from scipy.stats import rankdata

from glassdesk.engine.agent import Agent
from glassdesk.engine.backtest import following, run_backtest
from glassdesk.engine.controller import GAMMA
from glassdesk.engine.market import Market
from glassdesk.engine.metrics import block_resamples
from glassdesk.engine.rollout import View, decide
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.training.practice import Practice
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.audit import Interval, TrackRecord, defined, mean
from glassdesk.records.orders import Terms
from glassdesk.records.track import CHOICES, Action, Track, from_close_before

HORIZON = 30
"""Days. What lies beyond is discounted to 4% or less."""
LEAST_CALLS, LEAST_SWITCHES = 2 * HORIZON, 8
CELLS_AT_ONCE = 16_384


def track_record(agent: Agent, market: Market, terms: Terms, track: Track, days: range) -> TrackRecord:
    calls = np.array([d for d in days if d + HORIZON + 1 < len(track.value) and track.action[d] in CHOICES], int)
    view, size = View(market, agent.card), max(CELLS_AT_ONCE // len(market.tickers) // 2, 1)
    chunks = (realised_gains(agent, view, terms, track, calls[s : s + size]) for s in range(0, len(calls), size))
    predicted, realised = track.gain[calls], np.concatenate([np.zeros(0), *chunks])
    switched = track.action[calls] == Action.SWITCH

    def correlation(rows: Ints) -> Floats:
        first, second = (rankdata(values[rows], axis=-1) - (len(calls) + 1) / 2 for values in (predicted, realised))
        return (first * second).sum(-1) / np.sqrt(np.square(first).sum(-1) * np.square(second).sum(-1))

    def switching_gain(rows: Ints) -> Floats:
        return (realised * switched)[rows].sum(-1) / switched[rows].sum(-1)

    all_actor = None
    if not agent.card.flat:
        always, early = agent.amended(all_actor=True), market.cut(slice(days.stop))
        all_actor = run_backtest(agent.card.name, following(always, early), early, terms).value[from_close_before(days)]
    return TrackRecord(
        predicted,
        realised,
        _interval(correlation, len(calls)),
        _interval(switching_gain, len(calls)) if switched.sum() >= LEAST_SWITCHES else None,
        int(switched.sum()),
        defined(mean(predicted[switched])),
        all_actor,
    )


def realised_gains(agent: Agent, view: View, terms: Terms, track: Track, days: Ints) -> Floats:
    """In basis points, what the controller is trained to predict.

    From each day one account stays and one switches, and the controller runs both from there. Later switches pay
    their fees and η. The first pays neither, since the preference counts those apart from the gain.
    """
    practice = Practice(view, range(len(track.value)), terms.fee_bp, np.random.default_rng(0))
    rows, switching = days.repeat(2), np.tile([False, True], len(days))
    accounts = Accounts(view.market.quotes, terms, rows).holding(track.cash[rows], track.shares[rows])
    previous, total = np.full(len(rows), Action.STAY), np.zeros(len(rows))
    for step in range(HORIZON):
        evening = decide(agent, view, accounts, agent.card.eta, previous)
        action, instruction = evening.action, evening.instruction
        if step == 0:
            action, toll = np.where(switching, Action.SWITCH, Action.STAY), -evening.verdict.cost * switching
            instruction[:, evening.columns] = evening.verdict.proposal.instruction
        else:
            toll = agent.card.eta * (action == Action.SWITCH)
        # An advising controller is judged as if its advice were taken.
        instruction[action == Action.STAY] = evening.staying[action == Action.STAY]
        total += GAMMA**step * (10_000 * practice.step(accounts, instruction) - toll)
        previous = action
    return np.diff(total.reshape(-1, 2))[:, 0]


def _interval(statistic: Callable[[Ints], Floats], calls: int) -> Interval | None:
    if calls < LEAST_CALLS:
        return None
    with warnings.catch_warnings(action="ignore"):  # A constant series has no correlation.
        value = statistic(np.arange(calls))
        low, high = np.nanpercentile(statistic(block_resamples(calls, HORIZON // 2)), [2.5, 97.5])
    return Interval(float(value), float(low), float(high)) if np.isfinite(value + low + high) else None
