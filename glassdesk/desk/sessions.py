"""Stored sessions: listing and opening them."""

from typing import TYPE_CHECKING

import numpy as np

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.formats import count
from glassdesk.records.prices import Prices
from glassdesk.records.session import Place, Session, SessionCard
from glassdesk.store import datasets, sessions
from glassdesk.store.database import Connection

if TYPE_CHECKING:
    from glassdesk.engine.market import Market


def list_sessions(workspace: Workspace) -> dict[str, SessionCard]:
    """The one most recently made or opened comes first."""
    with workspace.database.reading() as connection:
        return sessions.list_sessions(connection)


def open_session(workspace: Workspace, name: str) -> tuple[Session, Place]:
    with workspace.database.reading() as connection:
        known = sessions.list_sessions(connection)
        if name not in known:
            raise UnknownNameError("session", name, known, "`glassdesk backtest` makes one.")
        return _load(connection, known[name])


def open_paper(workspace: Workspace, name: str) -> Session:
    session, _ = open_session(workspace, name)
    if not session.card.is_paper:
        raise GlassdeskError(f"{name} is a backtest, not a paper account. `glassdesk paper start` opens one.")
    return session


def deletion_question(session: Session) -> str:
    notes = sum(len(mark.notes) for mark in session.marks.values())
    contents = f"{count(len(session.dates), 'day')} and {count(notes, 'note')}"
    return f"Delete the {session.card.kind} session {session.card.name}, with its {contents}? It cannot be undone."


def delete_session(workspace: Workspace, card: SessionCard) -> str:
    """With its notes, explanations and audits. Its agents and its data set stay."""
    with workspace.database.writing() as connection:
        sessions.current_card(connection, card)
        sessions.delete_session(connection, card.name)
        datasets.drop_unused_snapshots(connection)
    return f"Deleted {card.name}."


def mark_seen(workspace: Workspace, session: Session, day: int) -> bool:
    """Whether that locks any more of the user's choices."""
    with workspace.database.writing() as connection:
        before = sessions.load_place(connection, session.card.name).seen
        sessions.mark_seen(connection, session.card.name, day)
    return day > before and not session.card.is_paper


def open_latest(workspace: Workspace) -> tuple[Session, Place] | None:
    with workspace.database.reading() as connection:
        return next((_load(connection, card) for card in sessions.list_sessions(connection).values()), None)


def pinned_prices(workspace: Workspace, card: SessionCard) -> Prices:
    """The audit, the review, playing along and verifying all start from these."""
    card.check_trading("That")
    with workspace.database.reading() as connection:
        return datasets.load_prices(connection, datasets.find_snapshot(connection, card.snapshot))


def session_market(workspace: Workspace, session: Session) -> "Market":
    """The recorded closes and features, with the opens, splits and dividends that went with them."""
    from glassdesk.engine.market import Market, tradable
    from glassdesk.engine.quotes import Quotes, quotes_of

    prices = tradable(pinned_prices(workspace, session.card))
    quotes = quotes_of(prices, session.card.as_traded).cut(np.searchsorted(prices.dates, session.dates))
    scale = np.divide(session.close, quotes.close, out=np.ones_like(quotes.close), where=quotes.close > 0)
    quotes = Quotes.of(quotes.fill * scale, session.close, quotes.split, quotes.dividend * scale)
    return Market(session.dates, session.card.tickers, quotes, session.features).delisting(session.card.delistings)


def _load(connection: Connection, card: SessionCard) -> tuple[Session, Place]:
    return sessions.load_session(connection, card), sessions.load_place(connection, card.name)
