"""A review as tables, charts and a plain summary."""

from collections.abc import Sequence

import numpy as np

from glassdesk.formats import count, number, percent, signed
from glassdesk.records.review import Lead, Review, Swing
from glassdesk.records.session import Session
from glassdesk.records.track import from_close_before
from glassdesk.records.views import Bars, Link, Table, View

MOST_LEADS = 500


def summary(session: Session, review: Review) -> str:
    days, value = review.days, session.tracks[review.account].value
    who = session.card.label(review.account)
    first, last = session.ends(days)
    sentences = [
        f"{f'On {first}' if first == last else f'From {first} to {last}'}, {'you' if who == 'You' else who} "
        f"{_earned(review.profit)} ({percent(review.profit / value[from_close_before(days).start], 2)}) after "
        f"{number(review.fees, 0)} in fees.",
        f"That is {number(abs(review.gap), 0)} {'better' if review.gap >= 0 else 'worse'} than buying everything "
        "equally and holding it.",
    ]
    for word, sign in (("gain", 1), ("loss", -1)):
        if swings := sorted((s for s in review.swings if s.profit * sign > 0), key=lambda swing: -abs(swing.profit)):
            sentences.append(f"The largest {word} was in {swings[0].ticker}, which {_earned(swings[0].profit)}.")
    if len(days) > 1 and review.by_day.min() < 0:
        worst = session.date_of(days[int(review.by_day.argmin())])
        sentences.append(f"The worst day was {worst}, which {_earned(review.by_day.min())}.")
    return " ".join(sentences)


def swings_view(session: Session, review: Review) -> View:
    def decided(day: int | None) -> str:
        return "at the start" if day is None else str(session.date_of(day))

    def link(swing: Swing) -> Link:
        return Link(review.account, swing.opened or 0, swing.ticker)

    totals = ["Equal weight's return", "Ahead of or behind it", "Profit", "Of which fees"]
    chart = Bars("", totals, [review.baseline, review.gap, review.profit, -review.fees])
    rows = [
        [s.ticker, signed(s.profit, 2), decided(s.day), decided(s.opened), decided(s.traded)] for s in review.swings
    ]
    table = Table("The largest gains and losses", [["", "profit", "biggest day", "opened", "last trade before"], *rows])
    title = f"{session.card.label(review.account)}: what happened"
    return View(title, [chart, table], summary(session, review), [link(swing) for swing in review.swings])


def tickers_view(session: Session, review: Review) -> View:
    held = {ticker: profit for ticker, profit in review.by_ticker.items() if profit or review.gap_by_ticker[ticker]}
    gaps = [f"{signed(review.gap_by_ticker[ticker], 2)} vs equal weight" for ticker in held]
    chart = Bars(f"Net of fees. They sum to {signed(review.profit, 2)}", list(held), list(held.values()), 2, gaps)
    return View(f"{session.card.label(review.account)}: profit by ticker", [chart], summary(session, review))


def days_view(session: Session, review: Review) -> View:
    dates = np.datetime_as_string(session.dates[review.days]).tolist()
    chart = Bars(f"Net of fees. They sum to {signed(review.profit, 2)}", dates, review.by_day.tolist())
    return View(f"{session.card.label(review.account)}: profit by day", [chart], summary(session, review))


def leads_view(session: Session, title: str, leads: Sequence[Lead], reading: str) -> View:
    shown = leads[:MOST_LEADS]
    rows = [[str(session.date_of(lead.day)), session.card.label(lead.agent), lead.kind, lead.detail] for lead in shown]
    caption = f"The first {len(shown)} of {count(len(leads), 'decision')}" * (len(shown) < len(leads))
    table = Table(caption, [["decided", "agent", "what", ""], *rows], 4)
    return View(title, [table] * bool(leads), reading, [Link(lead.agent, lead.day, lead.ticker) for lead in shown])


def _earned(amount: float) -> str:
    return f"{'made' if amount >= 0 else 'lost'} {number(abs(amount), 0 if abs(amount) >= 100 else 2)}"
