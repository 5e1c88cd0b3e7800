"""Stored sessions."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from glassdesk.errors import DamagedError, GlassdeskError
from glassdesk.records.arrays import Dates
from glassdesk.records.features import Features
from glassdesk.records.orders import OrderLog, Result
from glassdesk.records.session import Place, Session, SessionCard
from glassdesk.records.track import Action, Carry, Track
from glassdesk.store import marks
from glassdesk.store.cards import from_json, to_json
from glassdesk.store.database import Connection, append, fetch_columns, words

# Codes are stored as words, for whoever queries the file.
_ACTIONS = [action.name.lower() for action in Action]
_RESULTS = [result.name.lower() for result in Result]
_SCALARS = ("gain", "cost", "preference", "saturation", "novelty", "cash", "value")
_AMOUNTS = ("estimate", "requested", "filled", "price", "fee")


def list_sessions(connection: Connection) -> dict[str, SessionCard]:
    """The one most recently made or opened comes first."""
    rows = connection.execute("SELECT name, card FROM sessions ORDER BY opened DESC").fetchall()
    return {name: from_json(SessionCard, card) for name, card in rows}


def current_card(connection: Connection, card: SessionCard) -> SessionCard:
    """The stored card of a session that was opened earlier, which must not have been deleted since."""
    rows = connection.execute("SELECT card FROM sessions WHERE name = ?", [card.name]).fetchall()
    if not rows or (stored := from_json(SessionCard, rows[0][0])).token != card.token:
        raise GlassdeskError(f"{card.name} has been deleted, so nothing more can be stored in it.")
    return stored


def session_tables(connection: Connection) -> list[str]:
    """Those whose rows each belong to a session."""
    query = """SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() USING (database_name, table_name)
               WHERE column_name = 'session' AND database_name = current_database()"""
    return [table for (table,) in connection.execute(query).fetchall()]


def save_session(connection: Connection, session: Session) -> None:
    card = session.card
    connection.execute(
        "INSERT INTO sessions VALUES (?, ?, ?, NULL, now(), 0)", [card.name, card.snapshot, to_json(card)]
    )
    _append(connection, session, 0)


def extend_session(connection: Connection, later: Session) -> None:
    """`later` starts on the last stored day. Of that day only the orders change, from pending to filled."""
    name = later.card.name
    for agent in later.tracks:
        query = "DELETE FROM orders WHERE session = ? AND agent = ? AND date = ?"
        connection.execute(query, [name, agent, later.date_of(0)])
    connection.execute("DELETE FROM carries WHERE session = ?", [name])
    save_card(connection, later.card)
    _append(connection, later, 1)


def save_card(connection: Connection, card: SessionCard) -> None:
    connection.execute(
        "UPDATE sessions SET snapshot = ?, card = ? WHERE name = ?", [card.snapshot, to_json(card), card.name]
    )


def replace_track(connection: Connection, session: Session, name: str, track: Track) -> None:
    for table in ("decisions", "orders"):
        connection.execute(f"DELETE FROM {table} WHERE session = ? AND agent = ?", [session.card.name, name])
    _append_track(connection, session, name, track, 0)


def delete_session(connection: Connection, name: str) -> None:
    for table in session_tables(connection):
        connection.execute(f"DELETE FROM {table} WHERE session = ?", [name])
    connection.execute("DELETE FROM sessions WHERE name = ?", [name])


def load_session(connection: Connection, card: SessionCard) -> Session:
    lists = "close", "ticker_features", "market_features"
    days = _rows(connection, "days WHERE session = ?", [card.name], "caught_up", lists)
    dates, names = days["date"], [*(agent.name for agent in card.agents), *card.baselines]
    if not len(dates) or (dates[0].item(), dates[-1].item()) != (card.first_date, card.last_date):
        raise DamagedError(f"{card.name} should run from {card.first_date} to {card.last_date}, but its days do not")
    ticker = days["ticker_features"].reshape(len(dates), -1, len(card.tickers))
    features = Features(
        dict(zip(card.ticker_features, ticker.swapaxes(0, 1), strict=True)),
        dict(zip(card.market_features, days["market_features"].T, strict=True)),
    )
    carries = dict(connection.execute("SELECT agent, carry FROM carries WHERE session = ?", [card.name]).fetchall())
    tracks = {name: _load_track(connection, card, name, dates, carries.get(name)) for name in names}
    added = marks.load_marks(connection, card.name, dates), marks.load_picks(connection, card.name)
    return Session(card, dates, days["close"], features, tracks, frozenset(np.flatnonzero(days["caught_up"])), *added)


def load_place(connection: Connection, name: str) -> Place:
    [(place, seen)] = connection.execute("SELECT place, seen FROM sessions WHERE name = ?", [name]).fetchall()
    return from_json(Place, place or "{}").having_seen(seen)


def save_place(connection: Connection, name: str, place: Place) -> None:
    connection.execute("UPDATE sessions SET place = ?, opened = now() WHERE name = ?", [to_json(place), name])
    mark_seen(connection, name, place.seen)


def mark_seen(connection: Connection, name: str, day: int) -> None:
    connection.execute("UPDATE sessions SET seen = greatest(seen, ?) WHERE name = ?", [day, name])


def _append(connection: Connection, session: Session, first: int) -> None:
    card, features = session.card, session.features
    days: Mapping[str, Any] = {
        "date": session.dates,
        "close": session.close,
        "ticker_features": np.stack([features.ticker[name] for name in card.ticker_features], axis=1),
        "market_features": np.stack([features.market[name] for name in card.market_features], axis=1),
        "caught_up": np.isin(np.arange(len(session.dates)), [*session.caught_up]),
    }
    append(connection, "days", {name: column[first:] for name, column in days.items()}, session=card.name)
    for name, track in session.tracks.items():
        _append_track(connection, session, name, track, first)
        if card.is_paper and track.carry:
            connection.execute("INSERT INTO carries VALUES (?, ?, ?)", [card.name, name, to_json(track.carry)])


def _append_track(connection: Connection, session: Session, name: str, track: Track, first: int) -> None:
    card, log = session.card, track.orders
    decisions = {field: getattr(track, field)[first:] for field in (*_scalars(card), "shares", "proposal")}
    decisions |= {"date": session.dates[first:], "action": words(track.action[first:], _ACTIONS)}
    append(connection, "decisions", decisions, session=card.name, agent=name)
    orders = {field: getattr(log, field) for field in _AMOUNTS} | {"date": session.dates[log.day]}
    orders |= {"ticker": words(log.column, card.tickers), "result": words(log.result, _RESULTS)}
    append(connection, "orders", orders, session=card.name, agent=name)


def _load_track(connection: Connection, card: SessionCard, agent: str, dates: Dates, carry: str | None) -> Track:
    whose, scalars = "WHERE session = $1 AND agent = $2", f"{', '.join(_scalars(card))}, {_coded('action', _ACTIONS)}"
    stages = _rows(connection, f"decisions {whose}", [card.name, agent], scalars, ("shares", "proposal"))
    if not np.array_equal(found := stages.pop("date"), dates):
        odd = next(iter(np.setxor1d(found, dates)), "some day")
        raise DamagedError(f"{agent} in {card.name} does not have exactly one decision for {odd}")
    query = f"""SELECT date, position, {", ".join(_AMOUNTS)}, {_coded("result", _RESULTS)}
                FROM orders
                JOIN (SELECT unnest($3) AS ticker, generate_subscripts($3, 1) - 1 AS position) USING (ticker)
                {whose} ORDER BY date, position"""
    orders = fetch_columns(connection, query, card.name, agent, list(card.tickers))
    orders |= {"day": np.searchsorted(dates, orders["date"].astype("datetime64[D]")), "column": orders["position"]}
    if (stages["action"] < 0).any() or (orders["result"] < 0).any():
        raise DamagedError(f"{agent} in {card.name} has an action or an order's result that means nothing")
    log = OrderLog(*(orders[field.name] for field in fields(OrderLog)))
    return Track(**stages, orders=log, carry=None if carry is None else from_json(Carry, carry))


def _scalars(card: SessionCard) -> tuple[str, ...]:
    return (*_SCALARS, "chance") if card.goal else _SCALARS


def _coded(column: str, vocabulary: list[str]) -> str:
    return f"coalesce(list_position({vocabulary}, {column}), 0) - 1 AS {column}"


def _rows(connection: Connection, source: str, keys: list[str], scalars: str, lists: tuple[str, ...]) -> dict[str, Any]:
    """By date. Rows are nearly always stored in that order, and having DuckDB sort long lists would be slow."""
    rows = fetch_columns(connection, f"SELECT date::DATE AS date, {scalars} FROM {source}", *keys)
    dates = rows["date"] = rows["date"].astype("datetime64[D]")
    for name in lists if len(dates) else ():
        values = fetch_columns(connection, f"SELECT unnest({name}) AS value FROM {source}", *keys)["value"]
        if len(values) % len(dates):
            raise DamagedError(f"the lists of {name} in {keys[0]} differ in length")
        rows[name] = values.reshape(len(dates), -1)
    order = slice(None) if (dates[1:] > dates[:-1]).all() else np.argsort(dates)
    return {name: column[order] for name, column in rows.items()}
