"""One account's profit over some days, split by ticker and by day."""

import numpy as np

from glassdesk.engine.ledger import in_cents, ledger
from glassdesk.engine.quotes import Quotes
from glassdesk.records.arrays import Floats
from glassdesk.records.review import Review, Swing
from glassdesk.records.session import EQUAL_WEIGHT, Session
from glassdesk.records.track import from_close_before

SWINGS = 3
"""Of each sign."""


def review(session: Session, quotes: Quotes, account: str, days: range) -> Review:
    track, yardstick, tickers = session.tracks[account], session.tracks[EQUAL_WEIGHT], session.card.tickers
    books, theirs = (ledger(session.tracks[n], quotes, session.card.fills_at_once(n)) for n in (account, EQUAL_WEIGHT))
    profits, before = books.profit[days], from_close_before(days).start
    scale = track.value[before] / yardstick.value[before]
    profit, baseline = round(track.profit(days), 2), round(scale * yardstick.profit(days), 2)
    by_ticker = in_cents(profits.sum(axis=0), profit)
    gaps = by_ticker - in_cents(scale * theirs.profit[days].sum(axis=0), baseline)
    order = np.argsort(-by_ticker, kind="stable")
    large = [*(c for c in order[:SWINGS] if by_ticker[c] > 0), *(c for c in order[-SWINGS:] if by_ticker[c] < 0)]
    return Review(
        account,
        days,
        profit,
        round(float(books.fees[days].sum()), 2),
        float(baseline),
        {tickers[column]: float(by_ticker[column]) for column in order},
        in_cents(profits.sum(axis=1), profit),
        {tickers[column]: round(float(gaps[column]), 2) for column in order},
        tuple(_swing(session, account, column, days, profits[:, column], by_ticker[column]) for column in large),
    )


def _swing(session: Session, account: str, column: int, days: range, daily: Floats, profit: float) -> Swing:
    track, day = session.tracks[account], days[int((daily * np.sign(profit)).argmax())]
    log = track.orders
    trades = log.day[(log.column == column) & (log.filled != 0) & (log.day < day)]
    openings = trades[track.shares[trades, column] == 0]
    opened, traded = (int(found[-1]) if len(found) else None for found in (openings, trades))
    return Swing(session.card.tickers[column], float(profit), day, opened, traded)
