"""Stored sessions: listing and opening them."""

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import UnknownNameError
from glassdesk.records.session import Place, Session, SessionCard
from glassdesk.store import sessions
from glassdesk.store.database import Connection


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


def open_latest(workspace: Workspace) -> tuple[Session, Place] | None:
    with workspace.database.reading() as connection:
        return next((_load(connection, card) for card in sessions.list_sessions(connection).values()), None)


def _load(connection: Connection, card: SessionCard) -> tuple[Session, Place]:
    return sessions.load_session(connection, card), sessions.load_place(connection, card.name)
