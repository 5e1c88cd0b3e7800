"""Where agents practise: random stretches of the training days, on the real simulator."""

import numpy as np

from glassdesk.engine.rollout import View
from glassdesk.engine.simulator import Accounts
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.orders import Terms

MOST_TICKERS = 32
"""A practice account trades a random sample of a larger universe, so training costs the same for any size."""
RISK_AVERSION = 2.0


class Practice:
    """Starts accounts on days whose whole outcome lies within `days`."""

    def __init__(self, view: View, days: range, fee_bp: float, rng: np.random.Generator) -> None:
        self.view = view
        self.rng = rng
        self.aversion = RISK_AVERSION
        self.terms = Terms(fee_bp=fee_bp, fractional=not view.in_shares, stop=view.in_shares)
        # A decision fills a day later and is credited until the fill after that.
        self.last_day = days.stop - 3
        self.width = len(view.market.tickers) if view.in_shares else min(len(view.market.tickers), MOST_TICKERS)
        self._starts = days.start + np.flatnonzero(view.available[days.start : self.last_day + 1].any(axis=1))
        quotes = view.market.quotes
        bought, sold = (quotes.close[:-1], quotes.close[1:]) if view.in_shares else (quotes.fill[1:], quotes.carry[1:])
        self._returns = np.divide(sold, bought, out=np.ones_like(sold), where=bought > 0) - 1

    def open(self, count: int, lasting: int = 1) -> Accounts:
        """Accounts in cash, each with room for `lasting` decisions."""
        days = self.rng.choice(self._starts[: max(len(self._starts) - lasting + 1, 1)], count)
        return Accounts(self.view.market.quotes, self.terms, days, self._sample(days))

    def restart(self, accounts: Accounts, rows: Ints) -> None:
        fresh = self.open(len(rows))
        accounts.days[rows], accounts.cash[rows], accounts.shares[rows] = fresh.days, fresh.cash, 0
        if accounts.columns is not None and fresh.columns is not None:
            accounts.columns[rows] = fresh.columns

    def step(self, accounts: Accounts, instruction: Floats) -> Floats:
        """Fill the orders and return each reward: the risk-penalised return less equal weight's."""
        available = accounts.today(self.view.available)
        equal_weight = (accounts.today(self._returns) * available).sum(axis=1) / available.sum(axis=1).clip(1)
        at_fill = accounts.value if self.view.in_shares else accounts.value_at_next_fill
        before = at_fill()
        accounts.advance(np.where(available, instruction, np.nan), self.view.in_shares)
        return self._utility(at_fill() / before - 1) - self._utility(equal_weight)

    def _sample(self, days: Ints) -> Ints | None:
        if self.width == len(self.view.market.tickers):
            return None
        priority = self.rng.random((len(days), len(self.view.market.tickers))) - self.view.available[days]
        return np.argpartition(priority, self.width, axis=1)[:, : self.width]

    def _utility(self, returns: Floats) -> Floats:
        return returns - self.aversion / 2 * returns**2
