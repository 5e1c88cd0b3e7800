"""Stored audits."""

import json
from typing import Any

from glassdesk.records.audit import Audit
from glassdesk.records.session import Session
from glassdesk.store.cards import from_json, to_json
from glassdesk.store.database import Connection


def save_audit(connection: Connection, session: Session, audit: Audit, summary: dict[str, Any]) -> None:
    """It replaces one of the same agent and days."""
    key = [session.card.name, audit.agent, session.date_of(audit.first), session.date_of(audit.last)]
    row = [*key, json.dumps(summary), to_json(audit)]
    connection.execute("INSERT OR REPLACE INTO audits VALUES (?, ?, ?, ?, ?, ?)", row)


def load_audits(connection: Connection, session: Session, days: range) -> dict[str, Audit]:
    rows = connection.execute(
        "SELECT agent, findings FROM audits WHERE session = ? AND first_date = ? AND last_date = ?",
        [session.card.name, session.date_of(days[0]), session.date_of(days[-1])],
    ).fetchall()
    return {agent: from_json(Audit, findings) for agent, findings in rows}
