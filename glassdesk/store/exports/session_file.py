"""One session as a store of its own."""

import json
from pathlib import Path

from glassdesk.records.session import SessionCard
from glassdesk.store.database import Database
from glassdesk.store.exports.records import Record
from glassdesk.store.sessions import session_tables

_PERSONAL = ("notes", "ratings")


def write_session_file(source: Database, card: SessionCard, path: Path, provenance: Record, notes: bool) -> None:
    with source.reading() as connection:
        queries: dict[str, tuple[str, object]] = {
            table: (f"FROM {table} WHERE session = ?", card.name)
            for table in session_tables(connection)
            if notes or table not in _PERSONAL
        }
        queries["tellings"] = f"FROM tellings WHERE session = ? AND ({notes} OR asked = '')", card.name
        queries |= {table: (f"FROM {table} WHERE snapshot = ?", card.snapshot) for table in ("prices", "indicators")}
        queries["snapshots"] = "SELECT * REPLACE (false AS is_current) FROM snapshots WHERE snapshot = ?", card.snapshot
        queries["sessions"] = "SELECT * REPLACE (NULL::JSON AS place) FROM sessions WHERE name = ?", card.name
        queries["agents"] = "FROM agents WHERE list_contains(?, name)", [agent.stored_name for agent in card.agents]
        tables = {
            table: connection.sql(query, params=[key]).to_arrow_table() for table, (query, key) in queries.items()
        }
    with Database(path).writing() as connection:
        for table, rows in tables.items():
            connection.register("copied", rows)
            connection.execute(f"INSERT INTO {table} FROM copied")
        # Should the file become a home's store, new snapshots must not take this one's number.
        connection.execute("SELECT max(nextval('snapshot_ids')) FROM range(?)", [card.snapshot])
        connection.execute("CREATE TABLE provenance AS SELECT ?::JSON AS provenance", [json.dumps(provenance)])
