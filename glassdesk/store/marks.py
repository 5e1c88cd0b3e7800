"""Stored choices, notes, flags and ratings."""

import json
from datetime import date
from typing import Any

import numpy as np

from glassdesk.records.arrays import Dates
from glassdesk.records.marks import PREFERENCES, SCALES, Mark, Pick, Rating
from glassdesk.store.database import NOW, Connection

Decision = tuple[str, str, date]
"""The session, the agent and the day."""
_IS_DECISION = "session = ? AND agent = ? AND date = ?"


def load_marks(connection: Connection, session: str, dates: Dates) -> dict[tuple[str, int], Mark]:
    rows = connection.execute(
        """SELECT agent, date, bool_or(text IS NULL), list(text ORDER BY written) FILTER (text IS NOT NULL)
           FROM (FROM notes UNION ALL BY NAME FROM flags) WHERE session = ? GROUP BY ALL ORDER BY date, agent""",
        [session],
    ).fetchall()
    return {
        (agent, int(np.searchsorted(dates, np.datetime64(day)))): Mark(flagged, tuple(notes or ()))
        for agent, day, flagged, notes in rows
    }


def add_note(connection: Connection, decision: Decision, text: str) -> None:
    connection.execute(f"INSERT INTO notes VALUES (?, ?, ?, ?, {NOW})", [*decision, text])


def delete_note(connection: Connection, decision: Decision, text: str) -> None:
    first = f"SELECT min(rowid) FROM notes WHERE {_IS_DECISION} AND text = ?"
    connection.execute(f"DELETE FROM notes WHERE rowid = ({first})", [*decision, text])


def set_flag(connection: Connection, decision: Decision, flagged: bool) -> None:
    query = "INSERT OR IGNORE INTO flags VALUES (?, ?, ?)" if flagged else f"DELETE FROM flags WHERE {_IS_DECISION}"
    connection.execute(query, decision)


def load_picks(connection: Connection, session: str) -> tuple[Pick, ...]:
    rows = connection.execute("SELECT date, follow, weights FROM picks WHERE session = ? ORDER BY date", [session])
    return tuple(Pick(day, follow, json.loads(weights or "null")) for day, follow, weights in rows.fetchall())


def save_pick(connection: Connection, session: str, pick: Pick) -> None:
    row = [session, pick.date, pick.follow, None if pick.weights is None else json.dumps(pick.weights)]
    connection.execute(f"INSERT OR REPLACE INTO picks VALUES (?, ?, ?, ?, {NOW})", row)


def save_rating(connection: Connection, decision: Decision, text: tuple[str, str, str], rating: Rating) -> None:
    """`text` names what was rated: the ticker or an empty string, the audience and the writer."""
    row = [*decision, *text, *map(rating.scores.get, SCALES), rating.preferred]
    connection.execute(f"INSERT OR REPLACE INTO ratings VALUES ({', '.join('?' * len(row))})", row)


def rating_summary(connection: Connection, session: str | None) -> list[dict[str, Any]]:
    """Mean scores and votes for each format, by audience and writer."""
    figures = [f"avg({scale}) AS {scale}" for scale in SCALES]
    figures += [f"count(*) FILTER (preferred = '{name}') AS prefer_{name}" for name in PREFERENCES]
    result = connection.execute(
        f"""SELECT audience, writer, count(*) AS ratings, {", ".join(figures)}
            FROM ratings WHERE session = coalesce(?, session) GROUP BY ALL ORDER BY ALL""",
        [session],
    )
    return [dict(zip([name for name, *_ in result.description], row, strict=True)) for row in result.fetchall()]
