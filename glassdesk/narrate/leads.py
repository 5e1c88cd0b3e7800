"""The decisions that most deserve a look, and those that match a search."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from glassdesk.formats import count, number, percent, shares, signed
from glassdesk.records.arrays import Floats
from glassdesk.records.review import Lead
from glassdesk.records.session import Session
from glassdesk.records.track import Action

EACH, CLOSE_BP = 3, 1


def worth_a_look(session: Session, agents: Sequence[str], days: range) -> list[Lead]:
    tracks = [session.tracks[agent] for agent in agents]
    action, preference = (
        np.array([getattr(track, part)[days] for track in tracks]) for part in ("action", "preference")
    )
    value = np.array([track.value for track in tracks])
    returns = (value / np.column_stack([value[:, 0], value[:, :-1]]) - 1)[:, days]
    invested = np.array([1 - track.cash[days] / track.value[days] for track in tracks])
    contested = (action <= Action.SWITCH) & np.array([track.cost[days] > 0 for track in tracks])

    def top(scores: Floats, eligible: np.ndarray) -> Iterator[tuple[str, int, tuple[int, int]]]:
        for place in np.argsort(-np.where(eligible, scores, -np.inf), axis=None, kind="stable")[:EACH]:
            if eligible[cell := divmod(int(place), len(days))]:
                yield agents[cell[0]], days[cell[1]], cell

    return [
        *(
            Lead("strong switch", agent, day, f"by {number(-preference[cell], 2)} bp")
            for agent, day, cell in top(-preference, action == Action.SWITCH)
        ),
        *(
            Lead("close call", agent, day, f"{Action(action[cell]).name.lower()}, at {signed(preference[cell], 3)} bp")
            for agent, day, cell in top(-abs(preference), contested & (abs(preference) < CLOSE_BP))
        ),
        *_disagreements(session, agents, days),
        *(
            Lead("forced sale", agent, day, f"the stop sold {percent(invested[cell], 0)} of the account")
            for agent, day, cell in top(invested, (action == Action.STOP) & (invested > 1e-9))
        ),
        *(
            Lead("large loss", agent, day - 1, f"{percent(returns[cell], 2)} the next day")
            for agent, day, cell in top(-returns, returns < 0)
        ),
    ]


def _disagreements(session: Session, agents: Sequence[str], days: range) -> Iterator[Lead]:
    """One agent buys a ticker on the evening that another sells it. The smaller of the two trades counts."""
    tickers = session.card.tickers
    trades = np.zeros((len(agents), len(session.dates), len(tickers)), np.float32)
    for table, track in zip(trades, map(session.tracks.__getitem__, agents), strict=True):
        log = track.orders
        table[log.day, log.column] = log.estimate * session.close[log.day, log.column] / track.value[log.day]
    clash = np.minimum(trades.max(axis=0), -trades.min(axis=0))[days]
    for row in np.argsort(-clash.max(axis=1), kind="stable")[:EACH]:
        day, column = days[row], int(clash[row].argmax())
        if clash[row, column] > 0:
            buyer, seller = (agents[int(side.argmax())] for side in (trades[:, day, column], -trades[:, day, column]))
            detail = f"bought {tickers[column]} as {session.card.label(seller)} sold"
            yield Lead("disagreement", buyer, day, detail, tickers[column])


def marked(session: Session, days: range) -> list[Lead]:
    return [
        Lead("flagged" if mark.flagged else "note", agent, day, " / ".join(" ".join(n.split()) for n in mark.notes))
        for (agent, day), mark in session.marks.items()
        if day in days
    ]


def search(session: Session, text: str, days: range) -> list[Lead]:
    """Notes that hold the text, orders for it as a ticker, and decisions whose date starts with it."""
    text, agents = text.strip(), [card.name for card in session.card.agents]
    found = [lead for lead in marked(session, days) if text.casefold() in lead.detail.casefold()]
    if (ticker := text.upper()) in session.card.tickers:
        for agent in agents:
            log = session.tracks[agent].orders
            rows = np.flatnonzero((log.column == session.column(ticker)) & (log.estimate != 0) & np.isin(log.day, days))
            found += [
                Lead("order", agent, day, f"{'buy' if amount > 0 else 'sell'} {shares(amount)} {ticker}", ticker)
                for day, amount in zip(log.day[rows].tolist(), log.estimate[rows].tolist(), strict=True)
            ]
    if re.fullmatch(r"\d{4}([-/. ]\d\d?){0,2}", text):
        start = "-".join(part.zfill(2) for part in re.findall(r"\d+", text))
        for day in (day for day in days if str(session.dates[day]).startswith(start)):
            for agent in agents:
                track = session.tracks[agent]
                detail = f"{signed(track.preference[day], 2)} bp, {count(len(track.orders.rows(day)), 'order')}"
                found.append(Lead(Action(track.action[day]).name.lower(), agent, day, detail))
    return sorted(found, key=lambda lead: (lead.kind not in ("flagged", "note"), lead.day))
