"""What an agent would have done had an input been different. The session is never touched."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from glassdesk.engine.agent import Agent, Verdict
from glassdesk.engine.quotes import Quotes
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.state import State
from glassdesk.explain.attribution import Scene
from glassdesk.explain.games import CELLS_AT_ONCE
from glassdesk.records.arrays import Floats, Mask
from glassdesk.records.features import MARKET_REGIME, STATIC_WEIGHT
from glassdesk.records.session import Session
from glassdesk.records.track import CHOICES, Action
from glassdesk.records.what_if import Dial, Flip, Outcome, Settings

REALISTIC = 1, 99
"""Percentiles of a feature over the training days."""
MOST_TICKERS = 30
"""A search for the preference's flip covers the market, and the tickers with the largest changes."""
PASSES, STEPS = 3, 10


class WhatIf:
    def __init__(self, agent: Agent, session: Session, day: int) -> None:
        self._agent, self._session, self._day = agent, session, day
        self._scene, self._track = Scene.of(agent, session, day), session.tracks[agent.card.name]
        history = agent.history
        # A flat agent's features are price levels, so each ticker has a range of its own.
        pooled = history.ticker if agent.card.flat else history.ticker[history.available][:200_000, None]
        self._own, self._market = _ranges(pooled), _ranges(history.market)
        self.recorded = self.run({})

    def dials(self, ticker: str | None) -> list[Dial]:
        """The ticker's features, then the market's. A flat agent's price is left out, as it also values the account."""
        card, today, dials = self._agent.card, self._scene.today, []
        if ticker and self._scene.has_say(ticker):
            column = self._scene.tickers.index(ticker)
            ranges = self._own[column if card.flat else 0]
            own = zip(card.ticker_features, today.ticker[0, column], ranges, strict=True)
            dials = [_dial(name, ticker, value, *span) for name, value, span in own][bool(card.flat) :]
        market = zip(card.market_features, today.market[0], self._market, strict=True)
        dials += [_dial(name, None, value, *span) for name, value, span in market]
        return [dial for dial in dials if dial.deviation > 0 and dial.feature != STATIC_WEIGHT]

    def run(self, settings: Settings) -> Outcome:
        """A rule that decided the day still does."""
        session, day, columns = self._session, self._day, self._scene.columns
        verdict = self._agent.judge(self._states([settings]), self._scene.fees)
        preference, action = float(verdict.preference(self._agent.card.eta)[0]), Action(self._track.action[day])
        if action in CHOICES:
            action = Action.SWITCH if preference < 0 else Action.STAY
        proposal, sent = np.zeros(len(session.card.tickers)), np.full((2, len(session.card.tickers)), np.nan)
        proposal[columns] = verdict.proposal.wanted[0]
        sent[:, columns] = verdict.proposal.instruction[0], verdict.proposal.staying[0]
        if not self._agent.card.flat:
            close = session.close[[day]]
            account = Accounts(Quotes.of(close, close, 1 + 0 * close, 0 * close), session.card.terms, np.zeros(2, int))
            sent = account.holding(self._track.cash[[day]], self._track.shares[[day]]).estimate(sent)
        trades, staying = np.nan_to_num(sent)
        orders = trades
        if action == Action.STOP:
            orders = session.estimates(self._agent.card.name, day)
        elif action == Action.STAY and not self._agent.card.flat:
            orders = staying
        return Outcome(action, preference, proposal, trades, orders)

    def flip_preference(self, ticker: str | None = None) -> Flip | None:
        """The smallest realistic change in one input that turns stay into switch, or switch into stay."""
        session, staying = self._session, self.recorded.preference >= 0
        leading = [session.card.tickers[c] for c in session.ranked(self._agent.card.name, self._day)[:MOST_TICKERS]]
        return self._search(
            list(dict.fromkeys(dial for name in [ticker, *leading] for dial in self.dials(name))),
            lambda verdict: (verdict.preference(self._agent.card.eta) >= 0) != staying,
            lambda outcome: (outcome.preference >= 0) != staying,
        )

    def flip_side(self, ticker: str) -> Flip | None:
        """The same for turning a wish to buy the ticker into a wish to sell it, or the reverse."""
        place = self._session.column(ticker)
        if not (side := np.sign(self.recorded.trades[place])) or not self._scene.has_say(ticker):
            return None

        def reverses(verdict: Verdict) -> Mask:
            proposal = verdict.proposal
            change = self._scene.fees.reachable(proposal.held, proposal.wanted) - proposal.held
            return side * (proposal.instruction if self._agent.card.flat else change)[:, column] < 0

        column = self._scene.tickers.index(ticker)
        return self._search(self.dials(ticker), reverses, lambda outcome: side * outcome.trades[place] < 0)

    def _search(
        self, dials: Sequence[Dial], flips: Callable[[Verdict], Mask], confirms: Callable[[Outcome], bool]
    ) -> Flip | None:
        """Each pass lays a finer grid over every input, no further out than the best flip so far."""
        best, reach = None, np.inf
        size = max(CELLS_AT_ONCE // len(self._scene.columns), 1)
        for _ in range(PASSES):
            trials = sorted(((dial, value) for dial in dials for value in _grid(dial, reach)), key=_distance)
            for start in range(0, len(trials), size):
                part = trials[start : start + size]
                verdict = self._agent.judge(self._states([{dial: value} for dial, value in part]), self._scene.fees)
                runs = (Flip(*part[row], self.run(dict([part[row]]))) for row in np.flatnonzero(flips(verdict)))
                if found := next((flip for flip in runs if confirms(flip.outcome)), None):
                    best, reach = found, _distance((found.dial, found.value))
                    break
            if best is None:
                break
        return best

    def _states(self, variants: Sequence[Settings]) -> State:
        card, state = self._agent.card, self._scene.today.rows(np.zeros(len(variants), int))
        columns = {ticker: column for column, ticker in enumerate(self._scene.tickers)}
        for row, settings in enumerate(variants):
            for dial, value in settings.items():
                if dial.ticker:
                    state.ticker[row, columns[dial.ticker], card.ticker_features.index(dial.feature)] = value
                else:
                    state.market[row, card.market_features.index(dial.feature)] = value
        return state


def _ranges(values: Floats) -> Floats:
    """(…, 3) lows, highs and deviations along the first axis. Zeros where nothing is known."""
    known = np.where(np.isnan(values).all(axis=0), 0, values)
    spans = np.nanpercentile(known, REALISTIC, axis=0).reshape(2, *known.shape[1:]) if known.size else known[:2]
    return np.stack([*spans, np.nanstd(known, axis=0)], axis=-1)


def _dial(feature: str, ticker: str | None, value: float, low: float, high: float, deviation: float) -> Dial:
    digits = max(1 - math.floor(math.log10(deviation / 2 or 1)), 0)
    dial = Dial(
        feature, ticker, float(value), float(min(low, value)), float(max(high, value)), float(deviation), digits
    )
    return replace(dial, low=-1.0, high=1.0, digits=0) if feature == MARKET_REGIME else dial


def _grid(dial: Dial, reach: float) -> list[float]:
    ends = np.clip(dial.value + reach * dial.deviation * np.array([-1, 1]), dial.low, dial.high)
    values = np.unique(np.linspace(dial.value, ends, STEPS + 1)[1:].round(dial.digits))
    return [v for v in values.tolist() if dial.low <= v <= dial.high and 0 < _distance((dial, v)) <= reach]


def _distance(setting: tuple[Dial, float]) -> float:
    dial, value = setting
    return abs(value - dial.value) / dial.deviation
